"""Finds KITScenes parquet files, checks their columns, and streams their rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from exporters import configs, kitscenes
from store.errors import LongtailError
from store.vocabulary import Split

_SPLIT_WORDS = {"test": Split.TEST, "val": Split.VAL, "validation": Split.VAL, "train": Split.TRAIN}
# Upstream shards that repeat the scenarios' ids with other frames.
_VARIANTS = {"raw": "uncorrected frames, which the rig does not fit", "future": "frames from after t0"}
_READ_BUFFER_BYTES = 1 << 20


def files_in(folder: Path) -> list[Path]:
    """Leaves out hidden ones, such as a download's cache, and the other configs of our releases."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() == ".parquet" and path.is_file())
    found = (path for path in found if path.parent == folder or path.parent.name not in configs.FIELDS)
    return sorted(p for p in found if not any(part.startswith(".") for part in p.relative_to(folder).parts))


def variant(path: Path) -> str | None:
    """What the file holds instead of the scenarios' own frames, if its name says so."""
    words = _words(path)
    return next((held for word, held in _VARIANTS.items() if word in words), None) if split_of(path) else None


def split_of(path: Path) -> Split | None:
    words = _words(path)
    return next((split for word, split in _SPLIT_WORDS.items() if word in words), None)


def _words(path: Path) -> list[str]:
    """Of the file's name, and of its folder's where that is named like a split: val/0000.parquet."""
    words = re.findall(r"[a-z]+", path.stem.lower())
    folder = path.absolute().parent.name.lower().split("_")
    names_split = folder[0] in _SPLIT_WORDS and set(folder[1:]) <= set(_VARIANTS)
    return words + folder if names_split and not set(words) & set(_SPLIT_WORDS) else words


@dataclass(frozen=True)
class Shard:
    path: Path
    metadata: pq.FileMetaData
    columns: list[str]

    @classmethod
    def open(cls, path: Path) -> "Shard":
        if not path.exists():
            raise LongtailError("no such file or folder")
        if held := variant(path):
            raise LongtailError(f"holds {held}; import the split's plain files instead")
        try:
            with pq.ParquetFile(path) as file:
                metadata, schema = file.metadata, file.schema_arrow
        except (pa.ArrowException, OSError) as error:
            raise LongtailError(f"truncated, unreadable or not a parquet file ({_brief(error)})") from error
        _check_columns(schema)
        return cls(path, metadata, [name for name in kitscenes.SCHEMA.names if name in schema.names])

    @cached_property
    def ids(self) -> list[Any]:
        try:
            with pq.ParquetFile(self.path, metadata=self.metadata) as file:
                return list(file.read(["scenario_id"])["scenario_id"].to_pylist())
        except (pa.ArrowException, OSError, ValueError):
            return [None] * int(self.metadata.num_rows)  # rows() will name the damage

    def rows(self) -> Iterator[dict[str, Any] | LongtailError]:
        """One at a time, however the file groups them. A row that cannot be read comes as its error."""
        # Unbuffered, pyarrow would read a whole row group, which can be many gigabytes.
        options = {"metadata": self.metadata, "buffer_size": _READ_BUFFER_BYTES, "pre_buffer": False}
        with pq.ParquetFile(self.path, **options) as file:
            for group in range(self.metadata.num_row_groups):
                unread = self.metadata.row_group(group).num_rows
                try:
                    for batch in file.iter_batches(1, [group], self.columns):
                        row = batch.to_pylist()[0]
                        unread -= 1
                        yield row
                except (pa.ArrowException, OSError, ValueError) as error:
                    yield from [LongtailError(f"the file is damaged here ({_brief(error)})")] * unread


def _check_columns(schema: pa.Schema) -> None:
    required = [field for field in kitscenes.SCHEMA if field.name != kitscenes.ALL_TYPES_COLUMN]
    if missing := [field.name for field in required if field.name not in schema.names]:
        raise LongtailError(f"not in the KITScenes format: it lacks the columns {', '.join(missing)}")


def _brief(error: Exception) -> str:
    return str(error).partition("\n")[0].partition(". ")[0].rstrip(".")
