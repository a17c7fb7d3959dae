"""Paints a mesh through a calibrated camera, from far to near."""

import io
from dataclasses import replace
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from annotator.driving.cameras import Calibration
from annotator.driving.kinematics import Floats
from annotator.scenarios.demo.meshes import Kind, Layer, Mesh
from annotator.scenarios.demo.weather import Weather

_OVERSAMPLING = 2  # smooths the edges
_NEAR_M = 0.5
_SUN = np.array([-0.55, 0.35, 0.76])
_FADE_PX = 128


def seen_from(eye_m: Floats, mesh: Mesh, weather: Weather) -> Mesh:
    """The faces that look towards the eye, lit, hazed and in painting order."""
    mesh = mesh[np.linalg.norm(mesh.anchor_m - eye_m, axis=1) < mesh.range_m]
    first, second, third, fourth = mesh.corners_m.transpose(1, 0, 2)
    normals, rays_m = np.cross(third - first, fourth - second), (first + third) / 2 - eye_m
    is_round = mesh.kind != Kind.QUAD
    facing = np.einsum("nd,nd->n", normals, rays_m)
    visible = (facing < 0) | (is_round & (facing == 0))

    sunniness = normals @ _SUN / np.maximum(np.linalg.norm(normals, axis=1), 1e-9)
    shade = np.where(is_round, 1, 0.8 + 0.26 * sunniness)
    colour = np.where(mesh.shines[:, None], mesh.colour, mesh.colour * shade[:, None] * weather.light)
    distance_m = np.linalg.norm(rays_m, axis=1) * np.where(mesh.shines, 0.3, 1) * (mesh.layer != Layer.SKY)
    colour = _hazed(colour, distance_m, weather).clip(0, 255)

    order = np.lexsort((-np.linalg.norm((mesh.anchor_m - eye_m)[:, :2], axis=1), mesh.layer))
    return replace(mesh, colour=colour)[order[visible[order]]]


class Painter:
    """For a level camera."""

    def __init__(self, calibration: Calibration, height_m: float, weather: Weather) -> None:
        self._size_px = np.multiply(calibration.size_px, _OVERSAMPLING)
        self._pixels_from_road = np.diag([*self._size_px, 1]) @ calibration.image_from_road
        self._focal_px = calibration.intrinsics_px[0, 0] * _OVERSAMPLING

        rise = (self._size_px[1] / 2 - np.arange(self._size_px[1]) - 0.5) / self._focal_px
        sky = weather.haze + np.outer(
            np.abs(rise * 2.1).clip(0, 1) ** 0.7, np.subtract(weather.zenith, weather.haze)
        )
        land = _hazed(
            np.multiply(weather.land, weather.light), np.minimum(height_m / np.abs(rise), 300), weather
        )
        column = np.where(rise[:, None] > 0, sky, land).astype(np.uint8)[:, None]
        self._backdrop = Image.fromarray(column).resize(tuple(self._size_px), Image.Resampling.NEAREST)

    def jpeg(self, mesh: Mesh, road_from_world: Floats) -> bytes:
        matrix = self._pixels_from_road @ road_from_world
        corners = (mesh.corners_m.reshape(-1, 3) @ matrix[:, :3].T + matrix[:, 3]).reshape(-1, 4, 3)
        u, depth_m, reach = corners[..., 0], corners[..., 2], 2 * self._focal_px * mesh.radius_m[:, None]
        outside = (depth_m < _NEAR_M, u < -reach, u > self._size_px[0] * depth_m + reach)
        inside = ~np.any([side.all(axis=1) for side in outside], axis=0)
        mesh, corners = mesh[inside], corners[inside]
        outlines = (corners[..., :2] / np.maximum(corners[..., 2:], _NEAR_M)).reshape(-1, 8).tolist()
        is_cut = (corners[..., 2] < _NEAR_M).any(axis=1).tolist()

        image = self._backdrop.copy()
        draw = ImageDraw.Draw(image)
        inks = (mesh.colour.astype(int) @ (1, 1 << 8, 1 << 16)).tolist()
        for index, kind in enumerate(mesh.kind.tolist()):
            if kind == Kind.QUAD:
                draw.polygon(_cut(corners[index]) if is_cut[index] else outlines[index], inks[index])
                continue
            box = self._box(kind, corners[index, ::2].mean(axis=0), mesh.radius_m[index])
            if kind == Kind.BALL:
                draw.ellipse(box, inks[index])
            else:
                _fade(image, box, inks[index], mesh.opacity[index])
        encoded = io.BytesIO()
        image.reduce(_OVERSAMPLING).save(encoded, "JPEG", quality=88)
        return encoded.getvalue()

    def _box(self, kind: int, centre: Floats, radius_m: float) -> list[float]:
        depth_m = max(centre[2], _NEAR_M)
        u, v, radius_px = centre[0] / depth_m, centre[1] / depth_m, self._focal_px * radius_m / depth_m
        if kind != Kind.POOL:
            return [u - radius_px, v - radius_px, u + radius_px, v + radius_px]
        horizon = self._size_px[1] / 2
        edges_m = (max(depth_m - radius_m, depth_m / 2.5), depth_m + radius_m)
        top, bottom = sorted(horizon + (v - horizon) * depth_m / edge_m for edge_m in edges_m)
        return [u - radius_px, top, u + radius_px, bottom]


def _hazed(colour: Floats, distance_m: Floats, weather: Weather) -> Floats:
    return np.asarray(
        weather.haze + (colour - weather.haze) * np.exp(-distance_m / weather.visibility_m)[:, None]
    )


def _cut(corners: Floats) -> list[float]:
    """The outline in pixels of the part of a quad that is in front of the camera."""
    outline: list[float] = []
    points = corners.tolist()
    for (u0, v0, z0), (u1, v1, z1) in zip(points, points[1:] + points[:1], strict=True):
        if z0 >= _NEAR_M:
            outline += (u0 / z0, v0 / z0)
        if (z0 >= _NEAR_M) != (z1 >= _NEAR_M):
            share = (_NEAR_M - z0) / (z1 - z0)
            outline += ((u0 + share * (u1 - u0)) / _NEAR_M, (v0 + share * (v1 - v0)) / _NEAR_M)
    return outline


def _fade(image: Image.Image, box: list[float], ink: int, opacity: float) -> None:
    left, top, right, bottom = map(round, box)
    shown = (max(left, 0), max(top, 0), min(right, image.width), min(bottom, image.height))
    if shown[0] < shown[2] and shown[1] < shown[3]:
        part = np.subtract(shown, (left, top) * 2) * _FADE_PX / ((right - left, bottom - top) * 2)
        size_px = (shown[2] - shown[0], shown[3] - shown[1])
        image.paste(ink, shown, _fading_disc(opacity).resize(size_px, Image.Resampling.BILINEAR, tuple(part)))


@cache
def _fading_disc(opacity: float) -> Image.Image:
    axis = np.linspace(-1, 1, _FADE_PX)
    return Image.fromarray(
        (255 * opacity * (1 - axis**2 - axis[:, None] ** 2).clip(0) ** 2.5).astype(np.uint8)
    )
