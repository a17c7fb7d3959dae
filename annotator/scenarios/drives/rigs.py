"""Reads a rig file: the calibration of a drive's cameras."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, FiniteFloat, PositiveInt, ValidationError

from annotator.driving.cameras import check_rig
from annotator.scenarios import json_files
from exporters.manifest import Rig, RigCamera
from store.errors import LongtailError, first_cause
from store.vocabulary import Camera

_SAME_SHAPE = 0.01


class _FileCamera(RigCamera):
    image_size: tuple[PositiveInt, PositiveInt] | None = None  # type: ignore[assignment]


class _File(BaseModel):
    cameras: dict[Camera, _FileCamera]
    image_size: tuple[PositiveInt, PositiveInt] | None = None
    height_m: FiniteFloat | None = None


def read(path: Path, sizes_px: Mapping[Camera, tuple[int, int]]) -> dict[str, Any]:
    """For the cameras that there are, and scaled to their frames."""
    try:
        file = _File.model_validate(json_files.read(path))
    except ValidationError as error:
        raise LongtailError(f"{path}: not a rig file ({first_cause(error)}).") from error
    if not file.cameras.keys() & sizes_px.keys():
        raise LongtailError(f"{path}: has none of this drive's cameras ({', '.join(sizes_px)}).")

    cameras = {
        camera: RigCamera(K=one.K, R=one.R, t=one.t, image_size=one.image_size or file.image_size or size_px)
        for camera, one in file.cameras.items()
        if (size_px := sizes_px.get(camera))
    }
    rig = Rig(cameras=cameras, height_m=file.height_m).model_dump(mode="json", exclude_none=True)
    try:
        check_rig(rig)
    except ValueError as error:
        raise LongtailError(f"{path}: {error}.") from error
    for camera, entry in rig["cameras"].items():
        size_px, stated_px = sizes_px[camera], entry["image_size"]
        across, down = np.divide(size_px, stated_px)
        if abs(across / down - 1) > _SAME_SHAPE:
            raise LongtailError(
                f"{path}: calibrates {camera} for {stated_px[0]}×{stated_px[1]}, "
                f"but its frames have another shape, {size_px[0]}×{size_px[1]}."
            )
        entry.update(K=(np.diag([across, down, 1]) @ entry["K"]).tolist(), image_size=list(size_px))
    return rig
