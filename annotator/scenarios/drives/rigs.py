"""Reads a rig file: the calibration of a drive's cameras."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, FiniteFloat, PositiveInt, ValidationError

from exporters.manifest import Rig, RigCamera
from store.errors import LongtailError, first_cause
from store.vocabulary import Camera

_MAX_BYTES = 1_000_000
_SAME_SHAPE = 0.01


class _FileCamera(RigCamera):
    image_size: tuple[PositiveInt, PositiveInt] | None = None  # type: ignore[assignment]


class _File(BaseModel):
    cameras: dict[Camera, _FileCamera]
    image_size: tuple[PositiveInt, PositiveInt] | None = None
    height_m: FiniteFloat | None = None


def read(path: Path, sizes_px: Mapping[Camera, tuple[int, int]]) -> dict[str, Any]:
    """For the cameras that there are, and scaled to their frames."""
    if path.stat().st_size > _MAX_BYTES:
        raise LongtailError(f"{path}: larger than 1 MB, so not a rig file.")
    try:
        file = _File.model_validate(json.loads(path.read_bytes()))
    except ValidationError as error:
        raise LongtailError(f"{path}: not a rig file ({first_cause(error)}).") from error
    except (ValueError, RecursionError) as error:
        raise LongtailError(f"{path}: not valid JSON ({error}).") from error
    if not file.cameras.keys() & sizes_px.keys():
        raise LongtailError(f"{path}: has none of this drive's cameras ({', '.join(sizes_px)}).")

    cameras = {}
    for camera, entry in file.cameras.items():
        if size_px := sizes_px.get(camera):
            stated_px = entry.image_size or file.image_size or size_px
            across, down = np.divide(size_px, stated_px)
            if abs(across / down - 1) > _SAME_SHAPE:
                raise LongtailError(
                    f"{path}: calibrates {camera} for {stated_px[0]}×{stated_px[1]}, "
                    f"but its frames have another shape, {size_px[0]}×{size_px[1]}."
                )
            if (
                not np.allclose(np.cross(entry.R[0], entry.R[1]), entry.R[2], atol=0.01)
                or abs(np.linalg.det(entry.R) - 1) > 0.02
            ):
                raise LongtailError(f"{path}: R of {camera} is not a rotation.")
            intrinsics_px = (np.diag([across, down, 1]) @ entry.K).tolist()
            cameras[camera] = RigCamera(K=intrinsics_px, R=entry.R, t=entry.t, image_size=size_px)
    return Rig(cameras=cameras, height_m=file.height_m).model_dump(mode="json", exclude_none=True)
