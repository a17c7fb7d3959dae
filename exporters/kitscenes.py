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

FILE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
POINTS = pa.list_(pa.list_(pa.float64()))
_TRACE = pa.struct([(field, pa.string()) for field in TRACE_FIELDS])
_COLUMNS = {
    "scenario_id": pa.string(),
    "driving_instruction": pa.string(),
    "scenario_type": pa.string(),
    **{column: pa.list_(FILE) for column in FRAME_COLUMNS.values()},
    "trajectory": pa.struct([(name, POINTS) for name in ("past", *map(str, Category))]),
    "reasoning": pa.struct([(field, _TRACE) for field in LANGUAGE_FIELDS.values()]),
    ALL_TYPES_COLUMN: pa.list_(pa.string()),
}


def with_features(columns: dict[str, pa.DataType], *, files: str) -> pa.Schema:
    """With the types as `datasets` describes them; without those, it would not decode images or audio."""

    def feature(arrow_type: pa.DataType) -> dict[str, Any]:
        if arrow_type == FILE:
            return {"_type": files}
        if pa.types.is_struct(arrow_type):
            return {field.name: feature(field.type) for field in arrow_type}
        if pa.types.is_list(arrow_type):
            return {"_type": "Sequence", "feature": feature(arrow_type.value_type)}
        return {"_type": "Value", "dtype": "float64" if pa.types.is_floating(arrow_type) else str(arrow_type)}

    return pa.schema(
        columns, {"huggingface": json.dumps({"info": {"features": feature(pa.struct(columns))}})}
    )


SCHEMA = with_features(_COLUMNS, files="Image")
