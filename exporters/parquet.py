"""Writes parquet files with their checksums, copying large values as seldom as Arrow allows."""

import hashlib
import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.json
import pyarrow.parquet as pq
from pydantic_core import to_json

from exporters import kitscenes
from store.disk import drop_from_cache

Readable = io.FileIO | io.BytesIO
_FLUSH_BYTES = 16 << 20


class _Sink:
    """Hashes what passes, which spares reading the file again."""

    closed = False

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.digest = file, hashlib.sha256()
        self._unflushed_bytes = 0

    def write(self, data: Any) -> int:
        self.digest.update(data)
        written = self._file.write(data)
        self._unflushed_bytes += written
        if self._unflushed_bytes > _FLUSH_BYTES:
            drop_from_cache(self._file)  # or the disk would start only at the sync
            self._unflushed_bytes = 0
        return written


class Writer:
    def __init__(self, writer: pq.ParquetWriter, sink: _Sink) -> None:
        self.write, self._sink = writer.write_table, sink

    @property
    def sha256(self) -> str:
        """Once the file is closed."""
        return self._sink.digest.hexdigest()


@contextmanager
def writing(path: Path, schema: pa.Schema, *, holds_media: bool) -> Iterator[Writer]:
    """Each write is a row group."""
    # Media gain nothing from compression, dictionaries or statistics, and each would be another pass.
    plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        sink = _Sink(file)
        with pq.ParquetWriter(pa.PythonFile(sink, "w"), schema, **plain if holds_media else {}) as writer:
            yield Writer(writer, sink)
        file.flush()
        os.fsync(file.fileno())  # the release that this one replaces is about to go


def table_of(records: Sequence[dict[str, Any]], schema: pa.Schema) -> pa.Table:
    """Through JSON, since pyarrow's own way from Python lists loads pandas, which takes half a second."""
    text = b"\n".join(map(to_json, records))
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(text) + 1)
    parsing = pyarrow.json.ParseOptions(schema, unexpected_field_behavior="ignore")
    return pyarrow.json.read_json(pa.BufferReader(text), reading, parsing)


def files_of(files: Sequence[Readable], names: Sequence[str]) -> pa.Array:
    """As `datasets` stores images and sounds. They are read straight into Arrow's memory."""
    encoded = [io.BytesIO(name.encode()) for name in names]
    columns = [_joined(pa.binary(), files), _joined(pa.string(), encoded)]
    return pa.StructArray.from_arrays(columns, fields=list(kitscenes.FILE))


def list_of(values: pa.Array) -> pa.Array:
    """One list."""
    return pa.Array.from_buffers(
        pa.list_(values.type), 1, [None, _offsets([0, len(values)])], children=[values]
    )


def _joined(kind: pa.DataType, parts: Sequence[Readable]) -> pa.Array:
    ends = [0, *accumulate(part.seek(0, os.SEEK_END) for part in parts)]
    content = pa.allocate_buffer(ends[-1])
    view = memoryview(content).cast("B") if ends[-1] else memoryview(bytearray())
    for part, start, end in zip(parts, ends[:-1], ends[1:], strict=True):
        part.seek(0)
        part.readinto(view[start:end])
    return pa.Array.from_buffers(kind, len(parts), [None, _offsets(ends), content])


def _offsets(ends: list[int]) -> pa.Buffer:
    return pa.py_buffer(np.array(ends, np.int32))
