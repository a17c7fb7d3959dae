"""What an exporter is handed: plain data, from which everything withheld is already gone."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from store.tables import Points, Source
from store.vocabulary import Camera, Category, Language, Split


class Reason(NamedTuple):
    action_phrase: str  # empty for question 1
    text: str


Trace = dict[int, Reason]
"""By question number."""


@dataclass(frozen=True)
class Row:
    scenario_id: str
    split: Split
    instruction: str
    types: list[str]
    frames: dict[Camera, list[Path]]  # files named by their content
    past: Points
    references: dict[Category, Points]
    traces: dict[Language, Trace]
    rig: dict[str, Any]
    source: Source

    @cached_property
    def frame_bytes(self) -> int:
        return sum(path.stat().st_size for paths in self.frames.values() for path in paths)

    def answer_count(self, language: Language) -> int:
        return sum(bool(reason.text) for reason in self.traces.get(language, {}).values())
