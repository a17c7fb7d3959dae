"""Synthetic recordings: a pose log, and footage whose frames show their own time."""

import numpy as np

from annotator.work import drive_intake
from store import scenarios
from store.vocabulary import Camera
from tests.support.footage import write_video


def write_poses(path, seconds=40, turns_at_s=(), without_s=(0, 0), epoch_s=0):
    """At 8 m/s and 10 Hz, far from the origin. Each turn is 90° to the left, over 4 s."""
    times_s = np.arange(10 * seconds + 1) / 10
    heading_rad = (
        0.7 + sum(np.pi / 2 * ((times_s - at_s) / 4).clip(0, 1) for at_s in turns_at_s) + 0 * times_s
    )
    places = 623_422 + 4_848_820j + (0.8 * np.exp(1j * heading_rad)).cumsum()
    rows = np.column_stack([times_s + epoch_s, places.real, places.imag])
    kept = (times_s <= without_s[0]) | (times_s >= without_s[1])
    np.savetxt(path, rows[kept], "%.4f", ",", header="time,easting,northing", comments="")
    return path


def add_drive(project, name="drive", times_s=None, cameras=(Camera.FRONT,), poses=None, **options):
    folder = project.folder.parent / "recordings" / name
    times_s = np.arange(401) / 10 if times_s is None else times_s
    paths = {camera: write_video(folder / f"{camera}.mp4", times_s) for camera in cameras}
    request = drive_intake.Request(name, write_poses(folder / "poses.csv", **poses or {}), paths, **options)
    drive_intake.store(project, drive_intake.read(request))
    return request


def frames_of(project, scenario_id, camera=Camera.FRONT):
    with project.database.reading() as session:
        clip = scenarios.clips(session, scenario_id)[camera]
    return [project.frames.path(name).read_bytes() for name in clip.past + clip.future]
