"""Describes, calibrates, clears and removes a project's own drives."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError
from sqlmodel import Session

from annotator.driving import moments
from annotator.driving.cameras import Lens
from annotator.driving.kinematics import KMH_PER_MPS
from annotator.project import Project
from annotator.scenarios.drives import rigs
from annotator.scenarios.drives.footage import Footage
from annotator.scenarios.drives.recording import Recording, gaps_between
from store import drives
from store.errors import LongtailError, first_cause
from store.tables import Drive
from store.vocabulary import Camera

_MAX_OFFSET_S = 24 * 3600
_SAME_MOMENT_S = 1.0
_NAMED_GAPS = 3


def load(session: Session, name: str) -> tuple[Drive, Recording]:
    drive = drives.get(session, name)
    return drive, Recording.of(drive, drives.reels(session, name))


def names(project: Project) -> list[str]:
    with project.database.reading() as session:
        return list(drives.names(session))


def describe(project: Project, name: str) -> dict[str, Any]:
    with project.database.reading() as session:
        (drive, recording), cut_count = load(session, name), len(drives.cuts(session, name))
    route, speeds_kmh = recording.route, recording.route.speed_mps * KMH_PER_MPS
    return {
        "name": name,
        "poses": drive.poses,
        "duration_s": route.duration_s,
        "distance_m": route.distance_m,
        "speed_kmh": [float(np.nanmin(speeds_kmh)), float(np.nanmax(speeds_kmh))],
        "gaps_s": gaps_between(recording.pose_spans_s()),
        "cameras": {
            camera: {
                "path": str(found.path),
                "frames": found.count,
                "size_px": found.size_px,
                "duration_s": recording.duration_s(camera),
                "rate_hz": (found.count - 1) / float(recording.times_s[camera][-1]),
                "offset_s": recording.offsets_s[camera],
                "gaps_s": gaps_between(recording.frame_spans_s(camera)),
                "is_calibrated": camera in drive.rig["cameras"],
            }
            for camera, found in recording.footages.items()
        },
        "lens": drive.lens,
        "allowed_s": recording.tidy_allowed_s(),
        "advice": recording.advice(),
        "scenarios": cut_count,
        "is_cleared": drive.is_cleared,
    }


def in_words(description: Mapping[str, Any]) -> list[str]:
    def gaps(spans: list[tuple[float, float]]) -> str:
        longest = sorted(spans, key=lambda span: span[0] - span[1])[:_NAMED_GAPS]
        named = ", ".join(f"{end - start:.1f} s at {start:.1f} s" for start, end in longest)
        return f"gaps: {len(spans)}, the longest {named}" if spans else "no gaps"

    slowest, fastest = description["speed_kmh"]
    return [
        f"poses: {description['poses']}",
        f"route: {description['duration_s']:,.1f} s, {description['distance_m']:,.0f} m, "
        f"{slowest:.0f} to {fastest:.0f} km/h; {gaps(description['gaps_s'])}",
        *(
            f"{camera}: {one['frames']:,} frames of {one['size_px'][0]}×{one['size_px'][1]}, "
            f"{one['duration_s']:,.2f} s at {one['rate_hz']:.4g} Hz, offset {one['offset_s']:.6g} s; "
            f"{'' if one['is_calibrated'] else 'not '}calibrated; {gaps(one['gaps_s'])}"
            for camera, one in description["cameras"].items()
        ),
        description["advice"],
    ]


def suggest(project: Project, name: str) -> list[dict[str, Any]]:
    """Moments that can be cut, each with the scenario that has been cut there, if any."""
    with project.database.reading() as session:
        recording = load(session, name)[1]
        cut_at_s = {cut.scenario_id: cut.at_s for cut, _ in drives.cuts(session, name)}
    return suggestions_in(recording, cut_at_s)


def suggestions_in(recording: Recording, cut_at_s: Mapping[str, float]) -> list[dict[str, Any]]:
    lead_s, allowed_s = recording.pose_lead_s, recording.tidy_allowed_s()
    suggestions = []
    for moment in moments.find(
        recording.route, [(first + lead_s, last + lead_s) for first, last in allowed_s]
    ):
        # Rounding on our clock must not take it out of its range.
        wanted_s = round(moment.at_s - lead_s, 1)
        at_s = min(
            (min(max(wanted_s, first), last) for first, last in allowed_s), key=lambda s: abs(s - wanted_s)
        )
        cut_id = next((id_ for id_, time_s in cut_at_s.items() if abs(time_s - at_s) < _SAME_MOMENT_S), None)
        suggestions.append(
            {
                "at": at_s,
                "instruction": moment.instruction,
                "what": moment.what,
                "type": moment.type,
                "scenario_id": cut_id,
            }
        )
    return suggestions


def calibrate(drive: Drive, footages: Mapping[Camera, Footage], lens: Lens | None, rig: Path | None) -> None:
    if lens and rig:
        raise LongtailError("Give either a rig file, or a field of view, height, pitch and yaw.")
    if rig:
        sizes_px = {camera: found.size_px for camera, found in footages.items()}
        drive.lens, drive.rig = None, rigs.read(rig, sizes_px)
    elif lens:
        if Camera.FRONT not in footages:
            raise LongtailError(
                "Field of view, height, pitch and yaw are a front camera's, and this drive has none."
            )
        drive.lens, drive.rig = lens.model_dump(), lens.rig(footages[Camera.FRONT].size_px)


def lens(earlier: Mapping[str, float], *figures: float | None) -> Lens | None:
    """From those of field of view, height, pitch and yaw that are given; None if none is."""
    given = {name: value for name, value in zip(Lens.model_fields, figures, strict=True) if value is not None}
    try:
        return Lens(**{**earlier, **given}) if given else None
    except ValidationError as error:
        raise LongtailError(f"The front camera's {first_cause(error)}.") from error


def check_cameras(named: Collection[Camera], cameras: Collection[Camera]) -> None:
    if absent := set(named) - set(cameras):
        raise LongtailError(f"This drive has no {min(absent)} camera, only {', '.join(cameras)}.")


def check_offsets(offsets_s: Mapping[Camera, float], cameras: Collection[Camera]) -> None:
    check_cameras(offsets_s, cameras)
    for offset_s in offsets_s.values():
        if not abs(offset_s) <= _MAX_OFFSET_S:
            raise LongtailError(f"An offset is in seconds, and at most a day: not {offset_s:g}.")


def clear(project: Project, name: str, *, is_cleared: bool) -> None:
    """Records someone's word that the frames may be published."""
    with project.database.writing() as session:
        drives.get(session, name).is_cleared = is_cleared


def remove(project: Project, name: str) -> None:
    """Its own files are left alone."""
    with project.database.writing() as session:
        drive = drives.get(session, name)
        if drives.cuts(session, name):
            raise LongtailError(f"Scenarios have been cut from {name!r}, so it stays. Exclude those instead.")
        for reel in drives.reels(session, name).values():
            session.delete(reel)
        session.flush()
        session.delete(drive)
