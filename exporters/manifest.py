"""release.json: marks a folder as a release, and holds what the KITScenes columns have no place for."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, FiniteFloat, PositiveInt, ValidationError

from exporters.rows import Row
from store.errors import LongtailError, first_cause
from store.tables import Source
from store.vocabulary import Camera

FILE_NAME = "release.json"

Vector = tuple[FiniteFloat, FiniteFloat, FiniteFloat]


class RigCamera(BaseModel):
    """pixel = K @ (R @ x_ego + t), in an image of that size."""

    K: tuple[Vector, Vector, Vector]
    R: tuple[Vector, Vector, Vector]
    t: Vector
    image_size: tuple[PositiveInt, PositiveInt]


class Rig(BaseModel):
    cameras: dict[Camera, RigCamera]
    height_m: FiniteFloat | None = None  # of the ego frame's origin above the road


class Origin(BaseModel):
    source: Source
    rig: Rig
    scenario_ids: list[str]


class Manifest(BaseModel):
    format: Literal["longtail-release"]
    shards: list[str]
    card_sha256: str  # tells a card that someone has edited
    origins: Annotated[list[Origin], Field(min_length=1)]


def write(folder: Path, rows: Sequence[Row], shards: Iterable[str], card_sha256: str) -> None:
    origins: dict[str, Origin] = {}
    for row in rows:
        key = json.dumps([row.source, row.rig])
        if key not in origins:
            origins[key] = Origin(source=row.source, rig=Rig(**row.rig), scenario_ids=[])
        origins[key].scenario_ids.append(row.scenario_id)
    manifest = Manifest(
        format="longtail-release", shards=[*shards], card_sha256=card_sha256, origins=[*origins.values()]
    )
    (folder / FILE_NAME).write_text(manifest.model_dump_json(indent=1, exclude_none=True), "utf-8")


def read(folder: Path) -> Manifest | None:
    """None for a folder that has none."""
    path = folder / FILE_NAME
    if not path.exists():
        return None
    try:
        return Manifest.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise LongtailError(f"{path}: not the manifest of a release ({first_cause(error)}).") from error
