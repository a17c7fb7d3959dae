"""A scenario's road from above: its frames of t0, sharpened ahead by the future ones."""

import io
from functools import partial

from PIL import Image

from annotator.driving.cameras import Calibration, on_ground
from annotator.driving.kinematics import T0_INDEX, Track
from annotator.project import Project
from annotator.scenarios import mosaic, previews
from annotator.work.playback import frames_by_step
from store import scenarios
from store.errors import LongtailError
from store.vocabulary import Camera

_CLEAR_OF_BONNET_M = 7.0  # or each frame along the way would paint the car's own bonnet onto the road
_LATER_HANDICAP_M = 3.0  # near the car, other road users are shown where they are at t0
_ONLY_FOR_GAPS_M = 1e6
_SHADOWS_LIFTED = [round(255 * (level / 255) ** 0.75) for level in range(256)] * 3


def picture(project: Project, scenario_id: str, area: mosaic.Area) -> bytes:
    """A JPEG. What no calibrated camera shows is black."""
    with project.database.reading() as session:
        scenario = scenarios.get(session, scenario_id)
        clips = scenarios.clips(session, scenario_id)
    track, views = Track.through(scenario.past, scenario.future), []
    for camera in (camera for camera in clips if camera in scenario.rig["cameras"]):
        clip, calibration = (
            clips[camera],
            Calibration.in_rig(scenario.rig, camera, project.settings.rig_height_m),
        )
        names = frames_by_step(clip, len(track.xy_m))
        # The farther a camera has to see, the more pixels it needs.
        width_px = (
            previews.ENLARGED_PX if camera is Camera.FRONT and not clip.future else previews.width_px(camera)
        )
        load = partial(_load, project, names[T0_INDEX], width_px)
        views.append(mosaic.View(on_ground(calibration.image_from_road), load))
        if camera is Camera.FRONT:
            first = max(scenario.source["unsettled_steps"], T0_INDEX + 1 - len(clip.past))
            # The past fills in the road under the car, and behind it where no camera looks back.
            views += [
                mosaic.View(
                    on_ground(calibration.image_from_road_at(track, step)),
                    partial(_load, project, names[step], previews.LARGE_PX),
                    _CLEAR_OF_BONNET_M,
                    _LATER_HANDICAP_M if step > T0_INDEX else _ONLY_FOR_GAPS_M,
                )
                for step in range(first, min(T0_INDEX + 1 + len(clip.future), len(names)))
            ]
    encoded = io.BytesIO()
    mosaic.paint(views, area).point(_SHADOWS_LIFTED).save(encoded, "JPEG", quality=88)
    return encoded.getvalue()


def _load(project: Project, name: str, width_px: int) -> Image.Image | None:
    try:
        with Image.open(previews.path(project, name, width_px)) as frame:
            return frame.convert("RGB")
    except LongtailError:
        return None  # the camera's own view says that its file is missing
