"""The rig, source and licence of the scenarios in a parquet file, which the file itself does not hold."""

import tomllib
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from annotator.driving.cameras import check_rig
from annotator.driving.kinematics import PAST_POINTS
from annotator.scenarios.kitscenes import side_files
from exporters import manifest
from store.errors import LongtailError
from store.tables import Source

_KITSCENES = Source(
    name="KITScenes LongTail",
    credit=(
        'R. Wagner et al., "LongTail Driving Scenarios with Reasoning Traces: '
        'The KITScenes LongTail Dataset", 2026 (arXiv 2603.23607).'
    ),
    licence="cc-by-nc-4.0",
    synthetic=False,
    unsettled_steps=8,  # its pose filter is still warming up
)


class Origin(NamedTuple):
    source: Source
    rig: dict[str, Any]


@cache
def kitscenes() -> Origin:
    return Origin(_KITSCENES, tomllib.loads((resources.files(__package__) / "rig.toml").read_text("utf-8")))


def release_of(parquet: Path) -> manifest.Manifest | None:
    """For a file inside one of our releases."""
    folder = parquet.absolute().parent
    path = folder.parent / manifest.FILE_NAME
    return side_files.once(_checked, path) if folder.name == "data" and path.exists() else None


def stated(release: manifest.Manifest | None) -> dict[str, Origin]:
    """By scenario id."""
    origins: dict[str, Origin] = {}
    for origin in release.origins if release else []:
        rig = origin.rig.model_dump(mode="json", exclude_none=True)
        origins |= dict.fromkeys(origin.scenario_ids, Origin(origin.source, rig))
    return origins


def _checked(path: Path) -> manifest.Manifest:
    release = manifest.require(path.parent)
    for origin in release.origins:
        try:
            check_rig(origin.rig.model_dump(exclude_none=True))
        except ValueError as error:
            raise LongtailError(f"{path}: {error}") from error
        if not 0 <= origin.source["unsettled_steps"] < PAST_POINTS:
            raise LongtailError(f"{path}: unsettled_steps is not between 0 and {PAST_POINTS - 1}")
    return release
