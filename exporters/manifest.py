"""release.json: marks a folder as a release, and holds what no config has a place for."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, FiniteFloat, PositiveInt, ValidationError

from store.errors import LongtailError, first_cause
from store.tables import Source
from store.vocabulary import Camera

FILE_NAME = "release.json"
CHECKSUMS = "SHA256SUMS"

Vector = tuple[FiniteFloat, FiniteFloat, FiniteFloat]
# Never leads out of the release.
Name = Annotated[str, Field(pattern=r"^([a-z]+/)?\w[\w.-]*$")]
Version = Annotated[str, Field(pattern=r"^[0-9]{1,6}(\.[0-9]{1,6}){0,2}$")]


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


class File(BaseModel):
    sha256: str
    size: int
    key: str | None = None  # of what a shard was made from


class Entry(BaseModel):
    """Of the list of changes."""

    version: Version
    changes: list[str]


class Manifest(BaseModel):
    format: Literal["longtail-release", "longtail-truth"]
    version: Version
    licence: str
    thresholds: dict[str, float]
    files: dict[Name, File]
    card_sha256: str  # tells a card that someone has edited
    origins: Annotated[list[Origin], Field(min_length=1)]
    history: list[Entry]  # the newest first
    fingerprints: dict[str, str]  # by scenario, to tell the next release what has changed

    @property
    def is_truth(self) -> bool:
        return self.format == "longtail-truth"

    def names_in(self, folder: str) -> list[str]:
        return [name for name in self.files if name.startswith(f"{folder}/")]


def read(folder: Path) -> Manifest | None:
    """None for a folder that has none."""
    path = folder / FILE_NAME
    if not path.exists():
        return None
    try:
        return Manifest.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise LongtailError(f"{path}: not the manifest of a release ({first_cause(error)}).") from error


def require(folder: Path) -> Manifest:
    if found := read(folder):
        return found
    raise LongtailError(f"{folder}: not a release, as it has no {FILE_NAME}. `longtail export` writes one.")
