"""What an exporter is handed: plain data, from which everything withheld is already gone."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from store.frames import FrameFolder
from store.tables import Points, Source
from store.vocabulary import Camera, Category, Language, Split

Record = dict[str, Any]
"""A row of one of the light configs, with the fields of exporters.configs."""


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
    past: Points
    references: dict[Category, Points]
    traces: dict[Language, Trace]
    rig: dict[str, Any]
    source: Source
    records: dict[str, list[Record]] = field(default_factory=dict)  # by config
    takes: dict[str, Record] = field(default_factory=dict)  # the answers whose audio goes in, by take


class Stub(NamedTuple):
    """Enough of a row to decide its file."""

    scenario_id: str
    split: Split
    frame_bytes: int


@dataclass
class Tally:
    """What the default config holds of some scenarios."""

    is_withheld: bool = False
    scenarios: int = 0
    references: int = 0
    answers: Counter[Language] = field(default_factory=Counter)


@dataclass(frozen=True)
class About:
    """What the card says besides what it counts."""

    title: str
    authors: list[str]
    licence: str
    scope: list[str]  # sentences on how it was narrowed
    scores: Mapping[Category, tuple[int, int, int]]  # with no, one and both comfort penalties
    thresholds: list[dict[str, float]]


@dataclass(frozen=True)
class Contents:
    """Rows are loaded a file at a time, so that memory does not grow with the release."""

    about: About
    splits: Mapping[Split, Tally]
    types: Mapping[str, Tally]
    stubs: Sequence[Stub]
    load: Callable[[Sequence[str]], list[Row]]
    frames: FrameFolder
    width_px: int | None  # that no frame exceeds
    shrink: Callable[[bytes], bytes | None]  # gives a JPEG of that width, or None for a frame that fits
    sound_of: Callable[[str], bytes]  # a take, as FLAC
    is_truth: bool
    has_tables: bool
