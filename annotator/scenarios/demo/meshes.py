"""Coloured faces in space, the only thing that the demo's renderer draws. Metres; z is up."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotator.driving.kinematics import Floats

Colour = tuple[float, float, float]
Span = tuple[float, float]


class Kind(IntEnum):
    QUAD = 0  # seen from the side on which its corners run anticlockwise
    BALL = 1
    GLOW = 2  # a ball that fades out
    POOL = 3  # a level disc that fades out: a cloud, a shadow, a lamp's light


class Layer(IntEnum):
    """Painted in this order; within one, from far to near."""

    SKY = 0
    LAND = 1
    PAVEMENT = 2
    ASPHALT = 3
    WEAR = 4
    PAINT = 5
    SHADE = 6
    OBJECTS = 7


@dataclass(frozen=True)
class Mesh:
    corners_m: Floats  # (n, 4, 3); a round face has its centre in all four
    anchor_m: Floats  # (n, 3); faces with one anchor are painted in their own order
    colour: Floats  # (n, 3)
    kind: NDArray[Any]
    layer: NDArray[Any]
    radius_m: Floats
    opacity: Floats
    shines: NDArray[Any]
    range_m: Floats  # not drawn from farther away

    def __getitem__(self, index: NDArray[Any]) -> "Mesh":
        return Mesh(*(getattr(self, field.name)[index] for field in fields(self)))

    def placed(self, xy_m: ArrayLike, heading_rad: float = 0.0) -> "Mesh":
        cos, sin = np.cos(heading_rad), np.sin(heading_rad)
        turn, shift_m = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]), np.append(xy_m, 0.0)
        return replace(
            self, corners_m=self.corners_m @ turn + shift_m, anchor_m=self.anchor_m @ turn + shift_m
        )


def join(meshes: Iterable[Mesh]) -> Mesh:
    parts = list(meshes)
    return Mesh(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Mesh)))


def solid(*meshes: Mesh) -> Mesh:
    """One object standing at the origin, painted in the order given."""
    whole = join(meshes)
    return replace(whole, anchor_m=np.zeros_like(whole.anchor_m))


def quads(
    corners_m: ArrayLike,
    colour: ArrayLike,
    layer: Layer = Layer.OBJECTS,
    *,
    shines: bool = False,
    range_m: float = 330,
) -> Mesh:
    corners = np.asarray(corners_m, dtype=float).reshape(-1, 4, 3)
    count = len(corners)
    colours = np.broadcast_to(np.asarray(colour, dtype=float), (count, 3))
    constants = (np.full(count, value) for value in (Kind.QUAD, layer, 0.0, 1.0, shines, range_m))
    return Mesh(corners, corners.mean(axis=1), colours, *constants)


def rounds(
    kind: Kind,
    centres_m: ArrayLike,
    radius_m: ArrayLike,
    colour: ArrayLike,
    opacity: float = 1,
    **options: Any,
) -> Mesh:
    mesh = quads(np.repeat(np.reshape(centres_m, (-1, 1, 3)), 4, axis=1), colour, **options)
    return _rounded(mesh, kind, radius_m, opacity)


def glow(lamp: Mesh, radius_m: float) -> Mesh:
    """The halo of a face, seen only from that face's side."""
    return _rounded(lamp, Kind.GLOW, radius_m, 0.75)


def box(
    x: Span,
    y: Span,
    z: Span,
    colour: Colour,
    *,
    top_x: Span | None = None,
    top_y: Span | None = None,
    top_colour: Colour | None = None,
    **options: Any,
) -> Mesh:
    """Four walls and a top, which may be smaller than the base."""
    low, high = _ring(x, y, z[0]), _ring(top_x or x, top_y or y, z[1])
    walls = [[low[i - 1], low[i], high[i], high[i - 1]] for i in range(4)]
    return quads([*walls, high], [colour] * 4 + [top_colour or colour], **options)


def patch(x: Span, y: Span, colour: Colour, layer: Layer, **options: Any) -> Mesh:
    """Flat on the ground."""
    return quads(_ring(x, y, 0), colour, layer, **options)


def end_panel(x: float, y: Span, z: Span, colour: Colour, **options: Any) -> Mesh:
    """Upright, facing away from the origin along x."""
    left, right = sorted(y, reverse=x < 0)
    return quads([[x, left, z[0]], [x, right, z[0]], [x, right, z[1]], [x, left, z[1]]], colour, **options)


def end_disc(x: float, y: float, z: float, radius_m: float, colour: Colour, **options: Any) -> Mesh:
    """A round end panel, of five quads; the third is its middle."""
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False) + np.pi / 12
    across_m, up_m = np.sign(x) * radius_m * np.cos(angles), radius_m * np.sin(angles)
    rim_m = np.column_stack([np.full(12, x), y + across_m, z + up_m])
    return quads(rim_m[[[i, i + 1, 10 - i, 11 - i] for i in range(5)]], colour, **options)


def side_panel(x: Span, y: float, z: Span, colour: Colour, **options: Any) -> Mesh:
    """Upright, facing away from the origin along y."""
    return end_panel(y, (-x[0], -x[1]), z, colour, **options).placed((0, 0), np.pi / 2)


def _ring(x: Span, y: Span, z: float) -> list[list[float]]:
    return [[x[0], y[0], z], [x[1], y[0], z], [x[1], y[1], z], [x[0], y[1], z]]


def _rounded(mesh: Mesh, kind: Kind, radius_m: ArrayLike, opacity: float) -> Mesh:
    kinds, radii_m, opacities = (np.full(len(mesh.kind), value) for value in (kind, radius_m, opacity))
    return replace(mesh, kind=kinds, radius_m=radii_m, opacity=opacities)
