"""Writes rows as KITScenes parquet files, without ever decoding a frame."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from exporters import kitscenes
from exporters.rows import Row, Trace
from store.vocabulary import Camera, Category, Split

MAX_SHARD_BYTES = 500_000_000
MAX_SHARD_ROWS = 500  # a file's index is held in memory, and grows with each row group
_MAX_WRITERS = 4


def plan(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """The rows of each file, by its path in the release. An empty split gets none: it would fail to load."""
    files: dict[str, list[Row]] = {}
    for split in Split:
        shards: list[list[Row]] = []
        room_bytes = 0
        for row in (row for row in rows if row.split is split):
            if not shards or row.frame_bytes > room_bytes or len(shards[-1]) == MAX_SHARD_ROWS:
                shards.append([])
                room_bytes = MAX_SHARD_BYTES
            shards[-1].append(row)
            room_bytes -= row.frame_bytes
        files |= {f"data/{split}-{i:05}-of-{len(shards):05}.parquet": shard for i, shard in enumerate(shards)}
    return files


def write_all(
    folder: Path, files: Mapping[str, Sequence[Row]], on_progress: Callable[[int, int], None]
) -> None:
    """A few files at a time. on_progress runs in the caller's thread, and stops the job by raising."""
    total = sum(map(len, files.values()))
    written: SimpleQueue[Exception | None] = SimpleQueue()
    stopping = threading.Event()

    def reported(rows: Sequence[Row]) -> Iterator[Row]:
        for row in takewhile(lambda _: not stopping.is_set(), rows):
            yield row
            written.put(None)

    def write_file(name: str) -> None:
        try:
            write(folder / name, reported(files[name]))
        except Exception as error:
            written.put(error)  # or the caller would wait for rows that never come
            raise

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_WRITERS)) as pool:
        closed = pool.map(write_file, files)
        try:
            for done in range(1, total + 1):
                if error := written.get():
                    raise error
                on_progress(done, total)
            list(closed)
        finally:
            stopping.set()


def write(path: Path, rows: Iterable[Row]) -> None:
    # JPEGs gain nothing from compression, dictionaries or statistics, and each would be another pass.
    options = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    with pq.ParquetWriter(path, kitscenes.SCHEMA, **options) as writer:
        for row in rows:
            writer.write_table(_table(row))  # a row group each: public readers rely on it
    with path.open("r+b") as file:
        os.fsync(file.fileno())  # the release that this one replaces is about to go


def values(row: Row) -> dict[str, Any]:
    """Every column but the frames."""
    references = {str(category): row.references.get(category, kitscenes.MISSING) for category in Category}
    return {
        "scenario_id": row.scenario_id,
        "driving_instruction": row.instruction,
        "scenario_type": row.types[0],
        "trajectory": {"past": row.past} | references,
        "reasoning": {
            field: _trace(row.traces.get(language, {}))
            for language, field in kitscenes.LANGUAGE_FIELDS.items()
        },
        kitscenes.ALL_TYPES_COLUMN: row.types,
    }


def _trace(trace: Trace) -> dict[str, str]:
    fields = dict.fromkeys(kitscenes.TRACE_FIELDS, "")
    for number, reason in trace.items():
        fields[kitscenes.TEXT_FIELDS[number]] = reason.text
        if number in kitscenes.ACTION_FIELDS:
            fields[kitscenes.ACTION_FIELDS[number]] = reason.action_phrase
    return fields


def _table(row: Row) -> pa.Table:
    columns = {name: [value] for name, value in values(row).items()}
    for camera, name in kitscenes.FRAME_COLUMNS.items():
        columns[name] = _images(camera, row.frame_paths(camera))
    return pa.table(columns, schema=kitscenes.SCHEMA)


def _images(camera: Camera, paths: list[Path]) -> pa.Array:
    """Reads the files straight into Arrow's memory, which spares two copies."""
    offsets = np.cumsum([0, *(path.stat().st_size for path in paths)], dtype=np.int32)
    content = pa.allocate_buffer(int(offsets[-1]))
    for path, start, end in zip(paths, offsets[:-1], offsets[1:], strict=True):
        with path.open("rb") as file:
            file.readinto(memoryview(content)[start:end])
    images = pa.Array.from_buffers(pa.binary(), len(paths), [None, pa.py_buffer(offsets), content])
    names = pa.array([f"{camera}_{index:02}{path.suffix}" for index, path in enumerate(paths)], pa.string())
    structs = pa.StructArray.from_arrays([images, names], fields=list(kitscenes.IMAGE))
    return pa.ListArray.from_arrays([0, len(paths)], structs)
