"""All that a page needs to play a scenario. The browser only draws it."""

from typing import Any

import numpy as np

from annotator.driving.cameras import Calibration, main_camera, on_ground
from annotator.driving.kinematics import KMH_PER_MPS, STEP_S, T0_INDEX, Track
from annotator.project import Project
from annotator.scenarios import previews
from store import scenarios
from store.tables import Clip, Scenario
from store.vocabulary import Camera, ScenarioType


def playback(project: Project, scenario_id: str) -> dict[str, Any]:
    """Lists run over the steps of the scenario's track."""
    with project.database.reading() as session:
        scenario = scenarios.get(session, scenario_id)
        clips = scenarios.clips(session, scenario_id)
    track = Track.through(scenario.past, scenario.future)
    main = main_camera(clips)
    unsettled_steps = scenario.source["unsettled_steps"]
    last_filmed = T0_INDEX + max((len(clip.future) for clip in clips.values()), default=0)
    return {
        "instruction": scenario.instruction,
        "types": [ScenarioType(name).name.lower() for name in scenario.types],
        "split": scenario.split,
        "is_synthetic": scenario.source["synthetic"],
        "step_s": STEP_S,
        "t0": T0_INDEX,
        "last_filmed": last_filmed,
        "xy_m": track.xy_m.tolist(),
        "heading_rad": track.facing_rad.round(4).tolist(),
        "curves": _curves(track, unsettled_steps),
        # Fitted apart, or the smoothing would let question 1 see the future coming.
        "past_curves": _curves(Track.through(scenario.past), unsettled_steps),
        "frames": {camera: frames_by_step(clip, len(track.xy_m)) for camera, clip in clips.items()},
        "widths_px": {camera: previews.LARGE_PX if camera is main else previews.SMALL_PX for camera in clips}
        | {"enlarged": previews.ENLARGED_PX},
        "main_camera": main,
        **_matrices(project, scenario, main, track, min(last_filmed, len(track.xy_m) - 1)),
    }


def _curves(track: Track, unsettled_steps: int) -> dict[str, list[float]]:
    settled = np.maximum(np.arange(len(track.xy_m)), unsettled_steps)
    return {
        "speed_kmh": (track.speed_mps[settled] * KMH_PER_MPS).round(1).tolist(),
        "yaw_rate_dps": track.yaw_rate_dps[settled].round(2).tolist(),
    }


def frames_by_step(clip: Clip, step_count: int) -> list[str]:
    """Counted from t0, since the past can have a frame more or less than the track has points."""
    names = clip.past + clip.future
    indices = np.clip(np.arange(step_count) - T0_INDEX + len(clip.past) - 1, 0, len(names) - 1)
    return [names[index] for index in indices]


def _matrices(
    project: Project, scenario: Scenario, camera: Camera, track: Track, last_filmed: int
) -> dict[str, Any]:
    """For each filmed step, from the road at t0 to the image, and back. None without calibration."""
    if camera not in scenario.rig["cameras"]:
        return {"image_from_road": None, "road_from_image": None}
    calibration = Calibration.in_rig(scenario.rig, camera, project.settings.rig_height_m)
    matrices = [calibration.image_from_road_at(track, step) for step in range(last_filmed + 1)]
    return {
        "image_from_road": np.round(matrices, 6).tolist(),
        "road_from_image": np.linalg.pinv(list(map(on_ground, matrices))).round(7).tolist(),
    }
