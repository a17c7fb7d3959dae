"""Changes a drive, and brings the scenarios that were cut from it along."""

from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from sqlmodel import Session

from annotator.driving.cameras import Lens
from annotator.project import Project
from annotator.scenarios.drives import footage
from annotator.scenarios.drives.recording import Recording
from annotator.work import cutting, drives, overlaps
from store import drives as stored_drives
from store import scenarios
from store.errors import LongtailError
from store.tables import Cut, Drive
from store.vocabulary import Camera

OnProgress = Callable[[int, int], object]


class _StaysError(Exception):
    """Rolls a scenario's new place back."""


def adjust(
    project: Project,
    name: str,
    offsets_s: Mapping[Camera, float],
    lens: Lens | None = None,
    rig: Path | None = None,
    on_progress: OnProgress = lambda done, total: None,
) -> str:
    """Calibration holds for every cut; offsets, for those without work. Says what happened."""
    with project.database.writing() as session:
        drive, recording = drives.load(session, name)
        drives.check_offsets(offsets_s, recording.footages)
        drives.calibrate(drive, recording.footages, lens, rig)
        drive.revision += 1
        for camera, reel in stored_drives.reels(session, name).items():
            reel.offset_s = offsets_s.get(camera, reel.offset_s)
        cuts = stored_drives.cuts(session, name)
        for _, scenario in cuts:
            scenario.rig = drive.rig
        former = _frame_names(session, name)

    recording, outcomes = recording.shifted(offsets_s), Counter[bool | None]()
    for done, (cut, _) in enumerate(cuts, start=1):
        outcomes[_recut(project, drive, cut, recording)] += 1
        on_progress(done, len(cuts))
    if outcomes[True]:
        cutting.remove_unused(project, former)
    kept = "Scenarios that keep their earlier timing, as they have work or could not be cut there now"
    counts = {"Scenarios cut again": outcomes[True], kept: outcomes[False]}
    return " ".join(["Saved.", *(f"{words}: {count:,}." for words, count in counts.items() if count)])


def replace_frames(
    project: Project,
    name: str,
    paths: Mapping[Camera, Path],
    on_progress: OnProgress = lambda done, total: None,
) -> int:
    """With the same frames blurred, or moved elsewhere. The project's copies of the old ones are deleted.

    Returns how many scenarios got new frames: all of the drive's, or none.
    """
    with project.database.reading() as session:
        drive, recording = drives.load(session, name)
        cuts = [cut for cut, _ in stored_drives.cuts(session, name)]
    if not paths:
        raise LongtailError("Name a video or a folder for at least one camera.")
    drives.check_cameras(paths, recording.footages)
    footages = {camera: footage.survey(path) for camera, path in paths.items()}
    for camera, new in footages.items():
        old = recording.footages[camera]
        if (new.count, new.size_px) != (old.count, old.size_px):
            ours, theirs = (
                f"{one.count:,} frames of {one.size_px[0]}×{one.size_px[1]}" for one in (old, new)
            )
            raise LongtailError(
                f"{new.path}: has {theirs}, but the {camera} camera has {ours}. They must match."
            )

    names_of = {}
    for done, cut in enumerate(cuts, start=1):
        indices = {camera: cut.indices[camera] for camera in footages}
        names_of[cut.scenario_id] = cutting.store_frames(project, footages, indices)
        on_progress(done, len(cuts))
    with project.database.writing() as session:
        if [cut.indices for cut, _ in stored_drives.cuts(session, name)] != [cut.indices for cut in cuts]:
            raise LongtailError(f"Drive {name} was cut meanwhile. Nothing was replaced; try again.")
        drive = cutting.check_unchanged(session, drive)
        drive.revision += 1
        # The word that they may be published was given for other frames.
        drive.is_cleared &= all(
            new.fingerprint == recording.footages[camera].fingerprint for camera, new in footages.items()
        )
        former = _frame_names(session, name)
        for camera, reel in stored_drives.reels(session, name).items():
            reel.footage = footages[camera].pack() if camera in footages else reel.footage
        for scenario_id, names in names_of.items():
            cutting.put_clips(session, project, scenario_id, names)
    cutting.remove_unused(project, former)
    return len(cuts)


def _recut(project: Project, drive: Drive, cut: Cut, recording: Recording) -> bool | None:
    """None if it lies as the offsets say already. Its main camera's frames never change."""
    indices = {camera: recording.nearest_frames(camera, cut.at_s) for camera in recording.footages}
    moved = {camera: wanted for camera, wanted in indices.items() if wanted != cut.indices[camera]}
    if not moved and cut.pose_s == cut.at_s + recording.pose_lead_s:
        return None
    with project.database.reading() as session:
        if scenarios.has_work(session, cut.scenario_id) or recording.refusal(cut.at_s):
            return False
    try:
        with (
            cutting.storing_frames(project, recording.footages, moved) as names,
            project.database.writing() as session,
        ):
            cutting.check_unchanged(session, drive)
            if scenarios.has_work(session, cut.scenario_id):
                raise _StaysError
            scenario = scenarios.get(session, cut.scenario_id)
            cutting.place(session, project, scenario, session.get_one(Cut, scenario.id), recording)
            cutting.put_clips(session, project, scenario.id, names)
            chain = overlaps.chains(session).get(scenario.id, set())
            if any(scenarios.get(session, id_).split is not scenario.split for id_ in chain):
                raise _StaysError
    except _StaysError:
        return False
    return True


def _frame_names(session: Session, name: str) -> set[str]:
    every_clip = (
        c
        for cut, _ in stored_drives.cuts(session, name)
        for c in scenarios.clips(session, cut.scenario_id).values()
    )
    return {frame for clip in every_clip for frame in clip.past + clip.future}
