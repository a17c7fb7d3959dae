"""What the page of a drive shows: its route, and any moment of it with the path laid onto the picture."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from annotator.driving.cameras import Calibration, Lens
from annotator.driving.kinematics import KMH_PER_MPS, T0_INDEX, Floats
from annotator.driving.questions import locale
from annotator.driving.routes import ROUTE_STEP_S
from annotator.project import Project
from annotator.scenarios import previews
from annotator.scenarios.drives import footage
from annotator.work import drives
from store import drives as stored_drives
from store.errors import LongtailError
from store.vocabulary import Camera, Language, ScenarioType, Split

_ROUTE_POINTS = 3000


def overview(project: Project, name: str) -> dict[str, Any]:
    with project.database.reading() as session:
        drive, recording = drives.load(session, name)
        cuts: list[dict[str, Any]] = [
            {
                "at": cut.at_s,
                "scenario_id": scenario.id,
                "instruction": scenario.instruction,
                "split": scenario.split,
            }
            for cut, scenario in stored_drives.cuts(session, name)
        ]
    route = recording.route
    stride = len(route.xy_m) // _ROUTE_POINTS + 1
    times_s = np.arange(len(route.xy_m)) * ROUTE_STEP_S - recording.pose_lead_s
    samples = np.column_stack([times_s, _north_up(route.xy_m), route.speed_mps * KMH_PER_MPS]).round(2)
    stretches = (samples[round(a / ROUTE_STEP_S) : round(b / ROUTE_STEP_S) + 1] for a, b in route.spans_s)
    suggestions = drives.suggestions_in(recording, {cut["scenario_id"]: cut["at"] for cut in cuts})
    can_have_lens = Camera.FRONT in recording.footages and (drive.lens or not drive.rig["cameras"])
    return {
        "duration_s": float(recording.times_s[recording.main][-1]),
        "stretches": [np.vstack([rows[:-1:stride], rows[-1:]]).tolist() for rows in stretches],
        "allowed_s": recording.tidy_allowed_s(),
        "suggestions": [one for one in suggestions if one["scenario_id"] is None],
        "cuts": cuts,
        "offsets_s": recording.offsets_s,
        "lens": (drive.lens or Lens().model_dump()) if can_have_lens else None,
        "is_calibrated": bool(drive.rig["cameras"]),
        "choices": {
            "instructions": list(locale(Language.SPANISH)["instructions"]),  # those that have translations
            "types": list(ScenarioType),
            "splits": list(Split),
        },
    }


def moment(
    project: Project,
    name: str,
    camera: Camera,
    at_s: float,
    offsets_s: Mapping[Camera, float],
    lens: Lens | None,
) -> dict[str, Any]:
    """With offsets and a lens that are being tried, and are not stored."""
    with project.database.reading() as session:
        drive, recording = drives.load(session, name)
    drives.check_cameras([camera], recording.footages)
    drives.check_offsets(offsets_s, recording.footages)
    recording = recording.shifted(offsets_s)
    rig = lens.rig(recording.footages[camera].size_px) if lens and camera is Camera.FRONT else drive.rig
    route, pose_s = recording.route, at_s + recording.pose_lead_s
    track_m, sample = route.around(pose_s), round(pose_s / ROUTE_STEP_S)
    is_known = np.isfinite(track_m[:, 0])
    calibration = (
        Calibration.in_rig(rig, camera, project.settings.rig_height_m) if camera in rig["cameras"] else None
    )
    is_placed = is_known[T0_INDEX] and np.isfinite(route.speed_mps[sample])
    return {
        "frame": recording.nearest_frames(camera, at_s, np.zeros(1))[0],
        "matrix": calibration and calibration.image_from_road.tolist(),
        "past_m": track_m[T0_INDEX::-1][is_known[T0_INDEX::-1].cumprod() > 0].tolist(),
        "future_m": track_m[T0_INDEX:][is_known[T0_INDEX:].cumprod() > 0].tolist(),
        "place": _north_up(route.xy_m[sample]).tolist() if is_placed else None,
        "speed_kmh": route.speed_mps[sample] * KMH_PER_MPS if is_placed else None,
        "refusal": recording.refusal(at_s),
    }


def picture(project: Project, name: str, camera: Camera, index: int) -> bytes:
    with project.database.reading() as session:
        found = drives.load(session, name)[1].footages.get(camera)
    if found is None or index >= found.count:
        raise LongtailError(f"Drive {name} has no frame {index} of a {camera} camera.")
    return footage.pictures(found, [index], previews.LARGE_PX)[0]


def _north_up(xy_m: Floats) -> Floats:
    """As a top view takes its points: up, then left."""
    return np.asarray(xy_m[..., ::-1] * [1, -1])
