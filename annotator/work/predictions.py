"""Reads a model's predictions: JSON Lines, as in the public challenge."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import from_json

from annotator.driving.kinematics import FUTURE_POINTS, Floats, as_points
from exporters.kitscenes import ACTION_FIELDS, LANGUAGE_FIELDS, TEXT_FIELDS
from store.errors import LongtailError
from store.vocabulary import Language

MAX_FILE_MB = 200
MAX_LINES = 200_000
MAX_TEXT_CHARACTERS = 20_000
_LANGUAGES = {field: language for language, field in LANGUAGE_FIELDS.items()}

Reasoning = dict[Language, list[str]]
"""The texts that should name the actions of questions 2 to 5."""


class Prediction(NamedTuple):
    """One line. If it has a problem, the rest may be missing."""

    line: int
    scenario_id: str | None
    waypoints_m: Floats | None
    reasoning: Reasoning
    problem: str | None


def read(path: Path) -> list[Prediction]:
    with path.open("rb") as file:
        return parse(file.read(MAX_FILE_MB * 10**6 + 1), str(path))


def parse(content: bytes, name: str) -> list[Prediction]:
    if len(content) > MAX_FILE_MB * 10**6 or content.count(b"\n") > MAX_LINES:
        raise LongtailError(f"{name}: past the limit of {MAX_FILE_MB} MB or {MAX_LINES:,} lines.")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise LongtailError(f"{name}: not text in UTF-8 ({error.reason} at byte {error.start:,}).") from error
    if text.lstrip().startswith("["):
        raise LongtailError(f"{name}: is one JSON list. Write JSON Lines: one prediction on each line.")
    return list(_lines(text))


def of_records(records: Iterable[Mapping[str, Any]]) -> list[Prediction]:
    """Each counts as a line."""
    return [_prediction(line, record) for line, record in enumerate(records, start=1)]


def _lines(text: str) -> Iterator[Prediction]:
    for line, written in enumerate(io.StringIO(text, newline=None), start=1):
        if not written.isspace():
            try:
                yield _prediction(line, from_json(written.rstrip()))
            except ValueError as error:
                cause = str(error).replace("line 1 ", "")
                yield Prediction(line, None, None, {}, f"not valid JSON ({cause})")


def _prediction(line: int, record: object) -> Prediction:
    if not isinstance(record, Mapping) or "scenario_id" not in record:
        return Prediction(line, None, None, {}, "not an object with a scenario_id")
    scenario_id = record["scenario_id"]
    if not isinstance(scenario_id, str):
        problem = f"scenario_id {scenario_id!r:.40} must be a string, in quotes and with its leading zeros"
        return Prediction(line, None, None, {}, problem)
    try:
        return Prediction(line, scenario_id, _waypoints_m(record), _reasoning(record.get("reasoning")), None)
    except ValueError as error:
        return Prediction(line, scenario_id, None, {}, str(error))


def _waypoints_m(record: Mapping[str, Any]) -> Floats:
    if "future_trajectory" not in record:
        raise ValueError("future_trajectory is missing")
    try:
        return as_points(record["future_trajectory"], FUTURE_POINTS)
    except ValueError as error:
        raise ValueError(f"future_trajectory {error}") from error


def _reasoning(by_language: object) -> Reasoning:
    """An action's own field, or where that is empty, its reason. A language with neither is left out."""
    if not by_language:
        return {}
    if not isinstance(by_language, Mapping):
        raise ValueError(f"reasoning must be an object with {', '.join(_LANGUAGES)}")
    found = {}
    for name, trace in by_language.items():
        if name not in _LANGUAGES:
            raise ValueError(f"reasoning has {name!r:.40}, which is none of {', '.join(_LANGUAGES)}")
        if not isinstance(trace := trace or {}, Mapping):
            raise ValueError(f"reasoning.{name} must be an object with fields such as {ACTION_FIELDS[2]}")
        texts = [trace.get(field) or trace.get(TEXT_FIELDS[n]) or "" for n, field in ACTION_FIELDS.items()]
        for text in texts:
            if not isinstance(text, str) or len(text) > MAX_TEXT_CHARACTERS:
                raise ValueError(
                    f"reasoning.{name} must hold texts of up to {MAX_TEXT_CHARACTERS:,} characters"
                )
        if any(texts):
            found[_LANGUAGES[name]] = texts
    return found
