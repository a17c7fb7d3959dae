"""Calibrated cameras. The road frame is the ego frame lowered to the road: x forward, y left, z up."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from annotator.driving.kinematics import T0_INDEX, Floats, Track
from store.vocabulary import Camera

_FARTHEST_M = 30  # the length of a lorry
_MOST_PX = 1_000_000
_SHORTEST_FOCAL = 0.01  # of the width: a field of view of 178°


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


class Lens(BaseModel):
    """A front camera that nobody has calibrated, in four figures."""

    fov_deg: Annotated[float, Field(ge=20, le=170)] = 80  # across the picture
    height_m: Annotated[float, Field(ge=0.2, le=5)] = 1.4
    pitch_deg: Annotated[float, Field(ge=-45, le=45)] = 0  # down is positive
    yaw_deg: Annotated[float, Field(ge=-45, le=45)] = 0  # left is positive

    def rig(self, size_px: tuple[int, int]) -> dict[str, Any]:
        (width_px, height_px), (pitch, yaw) = size_px, np.radians([self.pitch_deg, self.yaw_deg])
        focal_px = width_px / 2 / np.tan(np.radians(self.fov_deg / 2))
        forward = [np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), -np.sin(pitch)]
        right = [np.sin(yaw), -np.cos(yaw), 0]
        front = {
            "K": np.round([[focal_px, 0, width_px / 2], [0, focal_px, height_px / 2], [0, 0, 1]], 3).tolist(),
            "R": np.round([right, np.cross(forward, right), forward], 9).tolist(),
            "t": [0, 0, 0],
            "image_size": [width_px, height_px],
        }
        return {"height_m": self.height_m, "cameras": {str(Camera.FRONT): front}}


def check_rig(rig: Mapping[str, Any]) -> None:
    """Of one that has the right fields. The ValueError says what no camera on a car can have."""
    if abs(rig.get("height_m", 0)) > _FARTHEST_M:
        raise ValueError(f"height_m is more than {_FARTHEST_M} m; it must be in metres")
    for camera, entry in rig["cameras"].items():
        intrinsics_px, rotation = np.array(entry["K"]), np.array(entry["R"])
        is_pinhole = np.allclose(intrinsics_px[[1, 2, 2, 2], [0, 0, 1, 2]], [0, 0, 0, 1], atol=1e-6)
        if max(entry["image_size"]) > _MOST_PX:
            raise ValueError(f"image_size of {camera} is more than {_MOST_PX:,} pixels")
        is_in_pixels = intrinsics_px.diagonal()[:2].min() >= _SHORTEST_FOCAL * entry["image_size"][0]
        if not (is_pinhole and is_in_pixels and abs(intrinsics_px).max() <= _MOST_PX):
            raise ValueError(f"K of {camera} is not [[fx, 0, cx], [0, fy, cy], [0, 0, 1]] in pixels")
        is_rigid = abs(rotation).max() < 2 and np.allclose(rotation @ rotation.T, np.eye(3), atol=0.02)
        if not is_rigid or np.linalg.det(rotation) < 0:
            raise ValueError(f"R of {camera} is not a rotation")
        if max(map(abs, entry["t"])) > _FARTHEST_M:
            raise ValueError(f"t of {camera} is more than {_FARTHEST_M} m; it must be in metres")


def main_camera(cameras: Container[Camera]) -> Camera:
    """The one that pages show large: the front camera, where there is one."""
    return next((camera for camera in Camera if camera in cameras), Camera.FRONT)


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
