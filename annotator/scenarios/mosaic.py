"""Lays camera frames onto a flat ground, for a picture of the road from above."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from PIL import Image
from pydantic import BaseModel, Field

from annotator.driving.kinematics import Floats

_CELL_PX = 8  # one frame supplies each cell
_HIDDEN_CORNER_M = 1e9  # outweighs any distance

Pixels = Annotated[int, Field(gt=0, le=4096)]
Scale = Annotated[float, Field(ge=0.01, le=1000)]
Metres = Annotated[float, Field(ge=-100_000, le=100_000)]


class Area(BaseModel):
    """A picture's place on the road. Forward is up."""

    top_left_m: tuple[Metres, Metres]
    px_per_m: tuple[Scale, Scale]  # forward, sideways
    size_px: tuple[Pixels, Pixels]

    @property
    def road_from_picture(self) -> Floats:
        (x_m, y_m), (forward, sideways) = self.top_left_m, self.px_per_m
        return np.array([[0, -1 / forward, x_m], [-1 / sideways, 0, y_m], [0, 0, 1]])


@dataclass(frozen=True)
class View:
    image_from_ground: Floats  # (3, 3), to (u·depth, v·depth, depth) with u and v from 0 to 1
    load: Callable[[], Image.Image | None]  # called only if the picture needs it
    nearest_m: float = 0.5  # it shows nothing that is nearer
    handicap_m: float = 0.0  # the nearest view supplies a place, counting this too


def paint(views: Sequence[View], area: Area) -> Image.Image:
    """Black where no view shows the ground."""
    picture = Image.new("RGB", area.size_px)
    supplier = _suppliers(views, area)

    def project(index: int) -> tuple[Image.Image, tuple[int, int], Image.Image] | None:
        if (frame := views[index].load()) is None:
            return None
        rows, columns = np.nonzero(supplier == index)
        cells = Image.fromarray(
            supplier[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] == index
        )
        mask = cells.resize((cells.width * _CELL_PX, cells.height * _CELL_PX), Image.Resampling.NEAREST)
        corner = int(columns.min()) * _CELL_PX, int(rows.min()) * _CELL_PX
        picture_from_piece = np.array([[1, 0, corner[0]], [0, 1, corner[1]], [0, 0, 1]])
        frame_from_ground = np.diag([*frame.size, 1]) @ views[index].image_from_ground
        matrix = frame_from_ground @ area.road_from_picture @ picture_from_piece
        coefficients = (matrix / (matrix[2, 2] or 1e-9)).ravel()[:8].tolist()
        piece = frame.transform(
            mask.size, Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BILINEAR
        )
        return piece, corner, mask

    with ThreadPoolExecutor(4) as pool:  # Pillow releases the interpreter's lock
        for projected in filter(None, pool.map(project, np.unique(supplier[supplier >= 0]))):
            picture.paste(*projected)
    return picture


def _suppliers(views: Sequence[View], area: Area) -> np.ndarray:
    """For each cell, the index of the nearest of the views that show most of it, or -1."""
    columns, rows = np.meshgrid(*(np.arange(0, side + _CELL_PX, _CELL_PX) for side in area.size_px))
    corners_m = np.tensordot(area.road_from_picture, [columns, rows, np.ones_like(rows)], 1)
    supplier = np.full(rows[1:, 1:].shape, -1)
    least_m = np.full(supplier.shape, np.inf)
    for index, view in enumerate(views):
        u, v, depth_m = np.tensordot(view.image_from_ground, corners_m, 1)
        shown = (depth_m >= view.nearest_m) & (u >= 0) & (u <= depth_m) & (v >= 0) & (v <= depth_m)
        hidden_corners = 4 - (shown[1:, 1:].astype(int) + shown[1:, :-1] + shown[:-1, 1:] + shown[:-1, :-1])
        cost_m = depth_m[1:, 1:] + view.handicap_m + hidden_corners * _HIDDEN_CORNER_M
        is_best = (hidden_corners < 4) & (cost_m < least_m)
        supplier[is_best], least_m[is_best] = index, cost_m[is_best]
    return supplier
