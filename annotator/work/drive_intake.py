"""Reads a pose log and its cameras' footage, and stores them as a drive."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from annotator.driving.cameras import Lens
from annotator.driving.kinematics import Floats
from annotator.project import Project
from annotator.scenarios.drives import clocks, footage, poses
from annotator.scenarios.drives.footage import Footage
from annotator.work import drives, wording
from store import scenarios
from store.errors import LongtailError
from store.tables import Drive, Reel, Source
from store.vocabulary import Camera

_EPOCH_S = 1e8  # a clock past this tells the date, and not the time since some start


@dataclass(frozen=True)
class Request:
    name: str
    poses: Path
    cameras: Mapping[Camera, Path]
    times: Path | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    fps: float | None = None  # of folders
    offsets_s: Mapping[Camera, float] = field(default_factory=dict)
    rig: Path | None = None
    lens: Lens | None = None
    credit: str = ""
    licence: str = "other"


@dataclass(frozen=True)
class Understood:
    drive: Drive
    reels: list[Reel]


def read(request: Request) -> Understood:
    """Needs no project, so that a mistake leaves none behind."""
    name = wording.line(request.name, "A drive's name", 80)
    if not request.cameras:
        raise LongtailError("A drive needs a camera: a video or a folder of images.")
    drives.check_offsets(request.offsets_s, request.cameras)
    log = poses.read(request.poses, request.times, request.columns)
    footages = {camera: footage.survey(path) for camera, path in request.cameras.items()}
    route = log.route.xy_m.astype("<f8").tobytes()
    longest_wait_s = np.diff(np.sort(log.times_s)).max()
    drive = Drive(
        name=name,
        route=route,
        fingerprint=hashlib.sha256(route).hexdigest(),
        poses=f"{log.kind}; {log.rate_hz:.3g} Hz, up to {longest_wait_s:.3g} s between poses",
        rig={"cameras": {}},
        source=Source(
            name="Own recordings",  # not the drive's name, which may tell where or when
            credit=request.credit and wording.line(request.credit, "A credit", 1000),
            licence=wording.line(request.licence, "A licence", 80),
            synthetic=False,
            unsettled_steps=0,
        ),
    )
    drives.calibrate(drive, footages, request.lens, request.rig)
    reels = []
    for camera, found in footages.items():
        times_s = _frame_times_s(found, request, log.times_s)
        lead_s = float(times_s[0] - log.times_s.min())
        shares_clock = (
            times_s[0] > _EPOCH_S and times_s[0] < log.times_s.max() and times_s[-1] > log.times_s.min()
        )
        reels.append(
            Reel(
                drive_name=name,
                camera=camera,
                footage=found.pack(),
                fingerprint=found.fingerprint,
                times=(times_s - times_s[0]).astype("<f8").tobytes(),
                offset_s=request.offsets_s.get(camera, lead_s if shares_clock else 0.0),
            )
        )
    return Understood(drive, reels)


def store(project: Project, understood: Understood) -> None:
    name = understood.drive.name
    with project.database.writing() as session:
        scenarios.refuse_mixing(session, is_synthetic_source=False)
        if session.get(Drive, name):
            raise LongtailError(
                f"This project has a drive {name!r} already. Choose another name, or remove that one."
            )
        session.add(understood.drive)
        session.flush()
        session.add_all(understood.reels)


def _frame_times_s(found: Footage, request: Request, pose_times_s: Floats) -> Floats:
    if found.times_s is not None:
        return found.times_s
    if request.fps is not None:
        if not 1 <= request.fps <= 1000:
            raise LongtailError(f"{request.fps:g} frames a second is not between 1 and 1000.")
        return np.arange(found.count) / request.fps
    listed_s = clocks.read_times(request.times) if request.times else None
    named_s = clocks.from_names([Path(name).stem for name in found.names])
    for times_s in (listed_s, named_s, None if request.times else pose_times_s):
        if times_s is not None and len(times_s) == found.count:
            if (np.diff(times_s) <= 0).any():
                name = found.names[int((np.diff(times_s) <= 0).argmax()) + 1]
                raise LongtailError(
                    f"{found.path}: the time of {name} is not after that of the image before."
                )
            return times_s
    counted = (
        f"{request.times} has {len(listed_s):,} times"
        if listed_s is not None
        else f"there are {len(pose_times_s):,} poses"
    )
    raise LongtailError(
        f"{found.path}: its {found.count:,} images have no times, as {counted}. "
        "Give a file with a time for each (--times), or their rate (--fps)."
    )
