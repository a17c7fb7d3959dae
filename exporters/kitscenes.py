"""The KITScenes LongTail format. The importer reads it from here too."""

import json
from typing import Any

import pyarrow as pa

from store.vocabulary import Camera, Category, Language

MISSING = [[-100.0, -100.0]]
"""Stands for a trajectory that is absent or withheld."""

FRAME_COLUMNS = {camera: f"frames_camera_{camera}" for camera in Camera}
LANGUAGE_FIELDS = {Language.ENGLISH: "english", Language.SPANISH: "spanish", Language.CHINESE: "chinese"}
ACTION_FIELDS = {
    2: "acceleration_first_3s",
    3: "steering_first_3s",
    4: "acceleration_last_2s",
    5: "steering_last_2s",
}
TEXT_FIELDS = {1: "situational_awareness"} | {n: f"reason_{field}" for n, field in ACTION_FIELDS.items()}
TRACE_FIELDS = (
    TEXT_FIELDS[1],
    *(field for n in ACTION_FIELDS for field in (ACTION_FIELDS[n], TEXT_FIELDS[n])),
)
ALL_TYPES_COLUMN = "scenario_types"  # ours; upstream has only the first type

IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
_POINTS = pa.list_(pa.list_(pa.float64()))
_TRACE = pa.struct([(field, pa.string()) for field in TRACE_FIELDS])
_COLUMNS = {
    "scenario_id": pa.string(),
    "driving_instruction": pa.string(),
    "scenario_type": pa.string(),
    **{column: pa.list_(IMAGE) for column in FRAME_COLUMNS.values()},
    "trajectory": pa.struct([(name, _POINTS) for name in ("past", *map(str, Category))]),
    "reasoning": pa.struct([(field, _TRACE) for field in LANGUAGE_FIELDS.values()]),
    ALL_TYPES_COLUMN: pa.list_(pa.string()),
}


def _feature(arrow_type: pa.DataType) -> dict[str, Any]:
    """The type as `datasets` describes it; without this, it would not decode the images."""
    if arrow_type == IMAGE:
        return {"_type": "Image"}
    if pa.types.is_struct(arrow_type):
        return {field.name: _feature(field.type) for field in arrow_type}
    if pa.types.is_list(arrow_type):
        return {"_type": "Sequence", "feature": _feature(arrow_type.value_type)}
    return {"_type": "Value", "dtype": "float64" if pa.types.is_floating(arrow_type) else "string"}


SCHEMA = pa.schema(
    _COLUMNS, metadata={"huggingface": json.dumps({"info": {"features": _feature(pa.struct(_COLUMNS))}})}
)
