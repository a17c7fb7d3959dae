"""The demo car's six cameras, all at one point on its roof."""

from typing import Any

import numpy as np

from annotator.scenarios import previews
from store.vocabulary import Camera

HEIGHT_M = 1.7
_VIEW_DEG = 72
_YAWS_DEG = {
    Camera.FRONT: 0,
    Camera.FRONT_LEFT: 60,
    Camera.FRONT_RIGHT: -60,
    Camera.REAR: 180,
    Camera.REAR_LEFT: 120,
    Camera.REAR_RIGHT: -120,
}


def _camera(camera: Camera) -> dict[str, Any]:
    width_px = previews.width_px(camera)  # so that the frames are their own previews
    height_px = width_px * 568 // 876
    focal_px = round(width_px / 2 / float(np.tan(np.radians(_VIEW_DEG / 2))), 1)
    cos, sin = (round(float(f(np.radians(_YAWS_DEG[camera]))), 9) for f in (np.cos, np.sin))
    return {
        "K": [[focal_px, 0, width_px / 2], [0, focal_px, height_px / 2], [0, 0, 1]],
        "R": [[sin, -cos, 0], [0, 0, -1], [cos, sin, 0]],
        "t": [0, 0, 0],
        "image_size": [width_px, height_px],
    }


RIG: dict[str, Any] = {"height_m": HEIGHT_M, "cameras": {str(camera): _camera(camera) for camera in Camera}}
