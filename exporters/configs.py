"""The configs beside the default one, field by field. The card and the importer read them from here."""

from typing import NamedTuple

import pyarrow as pa

from exporters import kitscenes

TRACES, REFERENCES, AUDIO = "traces", "references", "audio"
LIGHT = (TRACES, REFERENCES)


class Field(NamedTuple):
    name: str
    type: pa.DataType
    holds: str


_ID = Field("scenario_id", pa.string(), "as in the default config")
_AUTHOR = Field("author", pa.string(), "a pseudonym; null for what was imported or driven")
_REVIEW = Field("review", pa.string(), "`accepted` by a second look, or `unreviewed`")
_ANSWER = (
    _ID,
    Field("language", pa.string(), "`en`, `es` or `zh`"),
    _AUTHOR,
    Field("number", pa.int64(), "of the question, 1 to 5"),
)
FIELDS = {
    TRACES: (
        *_ANSWER,
        Field("question", pa.string(), "as it was asked"),
        Field(
            "action",
            pa.string(),
            "the code of the action asked about, such as `slight_left`; null for question 1",
        ),
        Field("action_phrase", pa.string(), "that action in the answer's language"),
        Field("text", pa.string(), "the answer"),
        Field("text_with_action", pa.string(), "the answer with the action in front"),
        Field("origin", pa.string(), "`spoken`, `typed` or `imported`"),
        Field("corrected", pa.bool_(), "whether a person changed the transcript"),
        Field("model", pa.string(), "that transcribed it; null unless spoken"),
        _REVIEW,
        Field("saw_future", pa.bool_(), "whether its author had seen what happens after t0"),
        Field("trace_is_complete", pa.bool_(), "whether all five answers of this author are here"),
        Field("in_default", pa.bool_(), "whether this trace is the default config's"),
    ),
    REFERENCES: (
        _ID,
        Field("category", pa.string(), "as in the MMS table"),
        Field("mms", pa.int64(), "the category's score without a comfort penalty"),
        Field(
            "origin",
            pa.string(),
            "`driven`, `drawn`, `proposed` (and accepted unchanged), `file` or `imported`",
        ),
        _AUTHOR,
        _REVIEW,
        Field("waypoints", kitscenes.POINTS, "25 of `[x, y]`, from t0 + 0.2 s"),
    ),
    AUDIO: (
        *_ANSWER,
        Field("text", pa.string(), "the answer, as in `traces`"),
        Field("audio", kitscenes.FILE, "the take, as FLAC: mono, 16 kHz"),
    ),
}


def schema(config: str) -> pa.Schema:
    return kitscenes.with_features({field.name: field.type for field in FIELDS[config]}, files="Audio")
