"""Calibrated cameras. The road frame is the ego frame lowered to the road: x forward, y left, z up."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotator.driving.kinematics import T0_INDEX, Floats, Track
from store.vocabulary import Camera


@dataclass(frozen=True)
class Calibration:
    """A pinhole camera: x right, y down, z forward."""

    intrinsics_px: Floats  # (3, 3)
    camera_from_road: Floats  # (3, 4)
    size_px: tuple[int, int]

    @classmethod
    def in_rig(cls, rig: Mapping[str, Any], camera: Camera, default_height_m: float) -> "Calibration":
        """default_height_m is that of the rig's origin above the road, for a rig that does not state it."""
        entry = rig["cameras"][camera]
        rotation, translation_m = np.array(entry["R"], float), np.array(entry["t"], float)
        lowered_m = translation_m - rotation[:, 2] * rig.get("height_m", default_height_m)
        width_px, height_px = entry["image_size"]
        return cls(np.array(entry["K"], float), np.column_stack([rotation, lowered_m]), (width_px, height_px))

    @property
    def image_from_road(self) -> Floats:
        """(3, 4), to (u·depth, v·depth, depth) with u and v from 0 to 1, so it fits previews of any size."""
        width_px, height_px = self.size_px
        return np.diag([1 / width_px, 1 / height_px, 1.0]) @ self.intrinsics_px @ self.camera_from_road

    def image_from_road_at(self, track: Track, step: int) -> Floats:
        """Likewise, from the road frame of t0 to the image that was taken at a step of the track."""
        # Cameras look along +x at t0 by definition, even where the car travels a little to one side.
        heading_rad = track.facing_rad[step] - track.facing_rad[T0_INDEX]
        return self.image_from_road @ car_from_world(track.xy_m[step], heading_rad)


def on_ground(image_from_road: Floats) -> Floats:
    """(3, 3), for (x, y, 1) on the road itself. Its inverse finds the place that a pixel shows."""
    return image_from_road[:, [0, 1, 3]]


def car_from_world(xy_m: Floats, heading_rad: float) -> Floats:
    """(4, 4), for a car at that place on level ground."""
    cos, sin = np.cos(heading_rad), np.sin(heading_rad)
    transform = np.eye(4)
    transform[:2, :2] = [[cos, sin], [-sin, cos]]
    transform[:2, 3] = -transform[:2, :2] @ xy_m
    return transform
