"""Reads a written release back."""

from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from exporters.manifest import Manifest
from store.errors import LongtailError
from store.vocabulary import Split


def row_counts(folder: Path, written: Manifest) -> dict[str, Counter[Split]]:
    """By the folder of each config."""
    counts: dict[str, Counter[Split]] = {}
    for name in (name for name in written.files if name.endswith(".parquet")):
        counts.setdefault(name.partition("/")[0], Counter())[_split(name)] += pq.read_metadata(
            folder / name
        ).num_rows
    return counts


def ids(folder: Path, written: Manifest) -> dict[str, tuple[str, int]]:
    """Each scenario's file and row."""
    return {
        row["scenario_id"]: (name, index)
        for name in written.names_in("data")
        for index, row in enumerate(rows(folder / name, ["scenario_id"]))
    }


def rows(path: Path, columns: list[str]) -> list[dict[str, Any]]:
    try:
        with pq.ParquetFile(path) as file:
            return list(file.read(columns).to_pylist())
    except (pa.ArrowException, OSError, ValueError) as error:
        raise LongtailError(f"{path}: missing or damaged. Export again.") from error


def scenario(folder: Path, name: str, index: int) -> dict[str, Any]:
    with pq.ParquetFile(folder / name) as file:
        return dict(file.read_row_group(index).to_pylist()[0])


def _split(name: str) -> Split:
    return Split(Path(name).name.partition("-")[0])
