"""A road's line, and places along it: s metres from its origin, and d metres to its left."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from annotator.driving.kinematics import Floats
from annotator.scenarios.demo.meshes import Colour, Layer, Mesh, Span, join, quads

_STEP_M = 0.1
_S_M = np.arange(-700, 800, _STEP_M)
_PIECE_M = 6.0  # short enough for curves, and for haze to thicken smoothly


class Road:
    def __init__(self, turns: Sequence[tuple[float, float]] = ((0, 0),), origin_m: Span = (0, 0)) -> None:
        """turns are (s, heading in degrees), with arcs between them. The road passes origin_m at s = 0."""
        at_m, degrees = np.transpose(turns)
        self._heading_rad = np.radians(np.interp(_S_M, at_m, degrees))
        line_m = _STEP_M * np.column_stack([np.cos(self._heading_rad), np.sin(self._heading_rad)]).cumsum(
            axis=0
        )
        self._line_m = line_m - line_m[np.abs(_S_M).argmin()] + origin_m

    def heading_rad(self, s_m: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(s_m, float), _S_M, self._heading_rad))

    def point_m(self, s_m: ArrayLike, d_m: ArrayLike) -> Floats:
        x_m, y_m = (np.interp(np.asarray(s_m, float), _S_M, axis) for axis in self._line_m.T)
        heading_rad = self.heading_rad(s_m)
        return np.stack([x_m - np.sin(heading_rad) * d_m, y_m + np.cos(heading_rad) * d_m], axis=-1)

    def put(self, mesh: Mesh, s_m: float, d_m: float, turned_deg: float = 0) -> Mesh:
        return mesh.placed(self.point_m(s_m, d_m), float(self.heading_rad(s_m)) + np.radians(turned_deg))

    def strip(self, s: Span, d: Span, colour: Colour, layer: Layer, **options: Any) -> Mesh:
        return quads(self._band(*_pieces(s), sorted(d), (0, 0)), colour, layer, **options)

    def line(self, s: Span, d_m: float, colour: Colour, dash: Span | None = None) -> Mesh:
        """dash is the length of a dash, and the distance from one to the next."""
        starts_m, ends_m = _pieces(s)
        if dash:
            starts_m = np.arange(s[0], s[1] - dash[0], dash[1])
            ends_m = starts_m + dash[0]
        band = self._band(starts_m, ends_m, (d_m - 0.08, d_m + 0.08), (0, 0))
        return quads(band, colour, Layer.PAINT, range_m=190)

    def wall(self, s: Span, d_m: float, z: Span, colour: Colour, layer: Layer = Layer.OBJECTS) -> Mesh:
        """Seen from both sides."""
        band = self._band(*_pieces(s), (d_m, d_m), z)
        return join(quads(corners, colour, layer, range_m=230) for corners in (band, band[:, ::-1]))

    def _band(self, starts_m: Floats, ends_m: Floats, d: Sequence[float], z: Span) -> Floats:
        corners = [(starts_m, 0), (ends_m, 0), (ends_m, 1), (starts_m, 1)]
        return np.stack([np.insert(self.point_m(s_m, d[i]), 2, z[i], axis=1) for s_m, i in corners], axis=1)


def _pieces(s: Span) -> tuple[Floats, Floats]:
    edges_m = np.linspace(*s, int(np.ceil((s[1] - s[0]) / _PIECE_M)) + 1)
    return edges_m[:-1], edges_m[1:]
