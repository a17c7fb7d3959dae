"""A scenario on its way into a project, whatever it was made from."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StrictBytes, StrictStr

from exporters.rows import Trace
from store.tables import Points, Source
from store.vocabulary import Action, AnswerOrigin, Camera, Category, Language, ScenarioType, Split, Verdict

Text = Annotated[StrictStr, Field(max_length=100_000, pattern=r"^[^\x00]*$")]  # PostgreSQL refuses NUL


class File(BaseModel):
    bytes: StrictBytes


class _Authored(BaseModel):
    author: Text | None
    review: Literal["accepted", "unreviewed"] = "unreviewed"

    @property
    def verdict(self) -> Verdict | None:
        return Verdict.ACCEPTED if self.review == "accepted" else None


class _Placed(_Authored):
    language: Language
    number: Annotated[int, Field(ge=1, le=5)]


class ReleasedAnswer(_Placed):
    question: Text
    action: Action | None
    action_phrase: Text
    text: Text
    origin: AnswerOrigin
    corrected: bool
    model: Text | None
    saw_future: bool
    in_default: bool


class ReleasedReference(_Authored):
    category: Category
    origin: Literal["driven", "drawn", "proposed", "file", "imported"]


class ReleasedTake(_Placed):
    audio: File


class Extras(BaseModel):
    """What one of our own releases says of a scenario beside the default config, by config."""

    traces: list[ReleasedAnswer] = []
    references: list[ReleasedReference] = []
    audio: list[ReleasedTake] = []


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
    traces: dict[Language, Trace] = field(default_factory=dict)  # that have no author
    extras: Extras = field(default_factory=Extras)
