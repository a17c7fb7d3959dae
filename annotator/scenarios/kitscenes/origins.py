"""The rig, source and licence of the scenarios in a parquet file, which the file itself does not hold."""

import tomllib
from functools import cache, lru_cache
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from exporters import manifest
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
    path = (
        parquet.absolute().parents[1] / manifest.FILE_NAME
        if parquet.absolute().parent.name == "data"
        else None
    )
    return _read(path, path.stat().st_mtime_ns) if path and path.exists() else None


@lru_cache(1)
def _read(path: Path, _changed_ns: int) -> manifest.Manifest:
    """Each of its shards asks."""
    return manifest.require(path.parent)


def stated(release: manifest.Manifest | None) -> dict[str, Origin]:
    """By scenario id."""
    origins: dict[str, Origin] = {}
    for origin in release.origins if release else []:
        rig = origin.rig.model_dump(mode="json", exclude_none=True)
        origins |= dict.fromkeys(origin.scenario_ids, Origin(origin.source, rig))
    return origins
