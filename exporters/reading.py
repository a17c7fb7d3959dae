"""Reads a written release back."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from exporters import kitscenes
from exporters.manifest import Manifest
from store.errors import LongtailError
from store.truths import Truth
from store.vocabulary import Category, Split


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
    return {row["scenario_id"]: place for place, row in _rows(folder, written, ["scenario_id"])}


def scenario(folder: Path, name: str, index: int) -> dict[str, Any]:
    with pq.ParquetFile(folder / name) as file:
        return dict(file.read_row_group(index).to_pylist()[0])


def truths(folder: Path, written: Manifest) -> dict[str, Truth]:
    """What predictions are scored against, by id."""
    found = {}
    for (name, _), row in _rows(folder, written, ["scenario_id", kitscenes.ALL_TYPES_COLUMN, "trajectory"]):
        points = {
            key: np.array(value) for key, value in row["trajectory"].items() if value != kitscenes.MISSING
        }
        references_m = {category: points[category] for category in Category if category in points}
        found[row["scenario_id"]] = Truth(
            _split(name),
            row[kitscenes.ALL_TYPES_COLUMN],
            points["past"],
            references_m,
            Category.EXPERT_LIKE in points,
            False,
        )
    return dict(sorted(found.items()))


def _rows(
    folder: Path, written: Manifest, columns: list[str]
) -> Iterator[tuple[tuple[str, int], dict[str, Any]]]:
    for name in written.names_in("data"):
        try:
            with pq.ParquetFile(folder / name) as file:
                rows = file.read(columns).to_pylist()
        except (pa.ArrowException, OSError) as error:
            raise LongtailError(f"{folder / name}: missing or damaged. Export again.") from error
        yield from (((name, index), row) for index, row in enumerate(rows))


def _split(name: str) -> Split:
    return Split(Path(name).name.partition("-")[0])
