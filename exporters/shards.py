"""Writes the large files of a release: the KITScenes shards, and the audio beside each."""

import hashlib
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyarrow as pa
from pydantic_core import to_json

from exporters import configs, kitscenes, parquet
from exporters.rows import Row, Stub, Trace
from store.frames import FrameFolder
from store.vocabulary import Camera, Category, Split

MAX_SHARD_BYTES = 500_000_000
MAX_SHARD_ROWS = 500  # a file's index is held in memory, and grows with each row group

_LIGHT_SCHEMA = pa.schema(
    field for field in kitscenes.SCHEMA if field.name not in kitscenes.FRAME_COLUMNS.values()
)
_AUDIO_SCHEMA = configs.schema(configs.AUDIO)
_SILENT_SCHEMA = pa.schema(field for field in _AUDIO_SCHEMA if field.type != kitscenes.FILE)

Shrink = Callable[[bytes], bytes | None]


def plan(stubs: Sequence[Stub]) -> dict[str, Sequence[Stub]]:
    """The rows of each file, by its name. An empty split gets none: it would fail to load."""
    files: dict[str, Sequence[Stub]] = {}
    for split in Split:
        shards = list(_divide([stub for stub in stubs if stub.split is split]))
        files |= {f"{split}-{i:05}-of-{len(shards):05}.parquet": shard for i, shard in enumerate(shards)}
    return files


def _divide(stubs: Sequence[Stub]) -> Iterator[Sequence[Stub]]:
    """Ids decide where to cut, not the sizes so far, or one more scenario would change all later shards."""
    fits = len(stubs) <= MAX_SHARD_ROWS and sum(stub.frame_bytes for stub in stubs) <= MAX_SHARD_BYTES
    if fits or len(stubs) == 1:
        yield from filter(None, [stubs])
        return
    cut = min(
        range(1, len(stubs)), key=lambda index: hashlib.sha256(stubs[index].scenario_id.encode()).digest()
    )
    yield from _divide(stubs[:cut])
    yield from _divide(stubs[cut:])


def key_of(*recipe: object) -> str:
    """The same for files that would come out the same."""
    return hashlib.sha256(to_json([pa.__version__, str(kitscenes.SCHEMA), recipe])).hexdigest()[:32]


def write(path: Path, rows: Sequence[Row], frames: FrameFolder, shrink: Shrink | None = None) -> str:
    """Without shrink, no frame is decoded. Returns the SHA-256."""
    light = parquet.table_of(list(map(values, rows)), _LIGHT_SCHEMA)
    with parquet.writing(path, kitscenes.SCHEMA, holds_media=True) as writer:
        for index, row in enumerate(rows):  # a row group each: public readers rely on it
            columns = dict(zip(light.column_names, light.slice(index, 1).columns, strict=True))
            for camera, name in kitscenes.FRAME_COLUMNS.items():
                columns[name] = _images(camera, row.frames.get(camera, []), frames, shrink)
            writer.write(
                pa.Table.from_arrays(
                    [columns[name] for name in kitscenes.SCHEMA.names], schema=kitscenes.SCHEMA
                )
            )
    return writer.sha256


def write_audio(path: Path, rows: Sequence[Row], sound_of: Callable[[str], bytes]) -> str:
    with parquet.writing(path, _AUDIO_SCHEMA, holds_media=True) as writer:
        for takes in (row.takes for row in rows if row.takes):
            names = [f"{one['language']}_{one['number']}.flac" for one in takes.values()]
            sounds = parquet.files_of([io.BytesIO(sound_of(take_id)) for take_id in takes], names)
            columns = parquet.table_of(list(takes.values()), _SILENT_SCHEMA).columns
            writer.write(pa.Table.from_arrays([*columns, sounds], schema=_AUDIO_SCHEMA))
    return writer.sha256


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


def _images(camera: Camera, names: list[str], frames: FrameFolder, shrink: Shrink | None) -> pa.Array:
    images: dict[str, parquet.Readable] = {}
    with ExitStack() as files:
        for index, name in enumerate(names):
            file = files.enter_context(frames.open(name))
            if smaller := shrink and shrink(file.read()):
                images[f"{camera}_{index:02}.jpg"] = io.BytesIO(smaller)
            else:
                images[f"{camera}_{index:02}.{name.rpartition('.')[2]}"] = file
        return parquet.list_of(parquet.files_of(list(images.values()), list(images)))
