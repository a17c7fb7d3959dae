"""A scenario on its way into a project, whatever it was made from."""

from dataclasses import dataclass, field
from typing import Any

from exporters.rows import Trace
from store.tables import Points, Source
from store.vocabulary import Camera, Category, Language, ScenarioType, Split


@dataclass(frozen=True)
class Incoming:
    id: str
    split: Split | None  # None where the source does not say
    instruction: str
    types: list[ScenarioType]
    past: Points
    future: Points | None
    rig: dict[str, Any]
    source: Source
    past_frames: dict[Camera, list[bytes]]
    future_frames: dict[Camera, list[bytes]] = field(default_factory=dict)
    references: dict[Category, Points] = field(default_factory=dict)  # besides the driven path
    traces: dict[Language, Trace] = field(default_factory=dict)
