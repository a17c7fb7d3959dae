"""What an exporter is handed: plain data, from which everything withheld is already gone."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from store.frames import FrameFolder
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
    frames: dict[Camera, list[str]]
    frame_folder: FrameFolder
    past: Points
    references: dict[Category, Points]
    traces: dict[Language, Trace]
    rig: dict[str, Any]
    source: Source

    @cached_property
    def frame_bytes(self) -> int:
        return sum(path.stat().st_size for camera in self.frames for path in self.frame_paths(camera))

    def frame_paths(self, camera: Camera) -> list[Path]:
        return list(map(self.frame_folder.path, self.frames.get(camera, [])))


@dataclass
class Tally:
    """What a release holds of one split."""

    is_withheld: bool
    scenarios: int
    references: int
    answers: Counter[Language]
