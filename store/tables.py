"""The tables. A change here needs a migration in migrations/versions; a test compares the two."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, SQLModel
from typing_extensions import TypedDict  # pydantic refuses the standard one before Python 3.12

from store.vocabulary import (
    Action,
    AnswerOrigin,
    Camera,
    Category,
    ChangeState,
    Doubt,
    Language,
    ReferenceOrigin,
    SkipReason,
    Split,
    TakeState,
    WorkerState,
)

Points = list[list[float]]
"""[x, y] pairs in metres, in the ego frame at t0: x forward, y left."""

# SQLite can alter only constraints that have names.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "ix": "ix_%(table_name)s_%(column_0_name)s",
}


def now() -> datetime:
    return datetime.now(UTC)


def _word(vocabulary: type[StrEnum], **options: Any) -> Any:
    """A plain text column, so that a new word needs no migration on either database."""
    column_type: Any = sa.Enum(
        vocabulary, native_enum=False, length=32, values_callable=lambda words: [w.value for w in words]
    )
    return Field(sa_type=column_type, **options)


def _json(**options: Any) -> Any:
    column_type: Any = sa.JSON(none_as_null=True)
    return Field(sa_type=column_type, **options)


def _one_current(table: str, *columns: str) -> sa.Index:
    current = sa.text("is_current")
    return sa.Index(
        f"ix_{table}_current", *columns, unique=True, sqlite_where=current, postgresql_where=current
    )


class Source(TypedDict):
    """Where a scenario comes from."""

    name: str
    credit: str
    licence: str  # as the Hugging Face Hub spells it
    synthetic: bool
    unsettled_steps: int  # leading points of the past whose speed cannot be trusted


class Person(SQLModel, table=True):
    id: int = Field(default=None, primary_key=True)
    name: str = Field(unique=True)


class Scenario(SQLModel, table=True):
    id: str = Field(primary_key=True)
    split: Split = _word(Split)
    instruction: str
    types: list[str] = _json()
    past: Points = _json()
    future: Points | None = _json(default=None)  # the driven path; None where it is withheld
    rig: dict[str, Any] = _json()
    source: Source = _json()
    translations: dict[str, str] | None = _json(default=None)  # of the instruction, by language
    exclusion: str | None = None  # why it is neither worked on nor released
    created_at: datetime = Field(default_factory=now)

    def instruction_in(self, language: Language) -> str:
        return (self.translations or {}).get(language, self.instruction)


class ScenarioEdit(SQLModel, table=True):
    """The fields of a scenario that someone changed, as they were and as they became."""

    __tablename__ = "scenario_edit"

    id: int = Field(default=None, primary_key=True)
    scenario_id: str = Field(foreign_key="scenario.id", index=True)
    before: dict[str, Any] = _json()
    after: dict[str, Any] = _json()
    author_id: int = Field(foreign_key="person.id")
    created_at: datetime = Field(default_factory=now)


class Drive(SQLModel, table=True):
    """Someone's own recording, from which scenarios are cut."""

    name: str = Field(primary_key=True)
    route: bytes  # little-endian doubles: x and y every 0.1 s from the first pose, NaN in a gap
    fingerprint: str  # of the route
    poses: str  # what was understood of the log
    rig: dict[str, Any] = _json()
    lens: dict[str, float] | None = _json(default=None)  # what the rig was made from, if not a file
    source: Source = _json()
    is_cleared: bool = False  # for publication
    revision: int = 0  # counts changes, so that a cut notices one that came while it decoded
    created_at: datetime = Field(default_factory=now)


class Reel(SQLModel, table=True):
    """One camera's video or folder in a drive."""

    drive_name: str = Field(primary_key=True, foreign_key="drive.name")
    camera: Camera = _word(Camera, primary_key=True)
    footage: bytes
    fingerprint: str  # of the footage that was first added
    times: bytes  # little-endian doubles: each frame's seconds from the first
    offset_s: float  # of the first frame after the first pose


class Cut(SQLModel, table=True):
    """Where in a drive a scenario lies."""

    scenario_id: str = Field(primary_key=True, foreign_key="scenario.id")
    drive_name: str = Field(foreign_key="drive.name", index=True)
    at_s: float  # t0, from the main camera's first frame
    pose_s: float  # t0, from the first pose
    indices: dict[str, list[int]] = _json()  # of each camera's frames in its footage


class Clip(SQLModel, table=True):
    """One camera's frames at 5 Hz, as names of frame files. The last of the past is t0."""

    scenario_id: str = Field(primary_key=True, foreign_key="scenario.id")
    camera: Camera = _word(Camera, primary_key=True)
    past: list[str] = _json()
    future: list[str] = _json()


class ScenarioAction(SQLModel, table=True):
    """The action that one of the questions 2 to 5 asks about."""

    __tablename__ = "scenario_action"

    scenario_id: str = Field(primary_key=True, foreign_key="scenario.id")
    number: int = Field(primary_key=True)
    action: Action = _word(Action)
    thresholds: str | None  # the classifier's; None for an action from an imported trace or a person


class ActionChange(SQLModel, table=True):
    """Someone's word that a scenario's action is wrong, and which is right."""

    __tablename__ = "action_change"

    id: int = Field(default=None, primary_key=True)
    scenario_id: str = Field(foreign_key="scenario.id", index=True)
    number: int
    previous: Action = _word(Action)
    action: Action = _word(Action)
    author_id: int = Field(foreign_key="person.id")
    state: ChangeState = _word(ChangeState)
    reviewer_id: int | None = Field(default=None, foreign_key="person.id")
    created_at: datetime = Field(default_factory=now)


class Asked(SQLModel):
    """A question as it was put to someone."""

    scenario_id: str = Field(foreign_key="scenario.id", index=True)
    language: Language = _word(Language)
    number: int
    author_id: int | None = Field(foreign_key="person.id")  # None for an imported trace
    question: str
    instruction: str
    action: Action | None = _word(Action)
    action_phrase: str
    saw_future: bool

    def as_asked(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Asked.model_fields}


class Take(Asked, table=True):
    """One recording. Those that are waiting are the transcription queue."""

    id: str = Field(primary_key=True)  # chosen by the recorder, so that a repeated request is harmless
    state: TakeState = _word(TakeState, default=TakeState.RECORDING, index=True)
    replaces_id: int | None = None  # the answer that was current when the take began
    transcript: str | None = None
    model: str | None = None
    earlier_transcripts: list[dict[str, str | None]] | None = _json(default=None)  # each with its model
    problem: str | None = None
    worker_id: str | None = None
    attempts: int = 0
    created_at: datetime = Field(default_factory=now)


class Chunk(SQLModel, table=True):
    """A piece of a take's audio file."""

    take_id: str = Field(primary_key=True, foreign_key="take.id")
    sequence: int = Field(primary_key=True)
    audio: bytes


class Answer(Asked, table=True):
    """One revision of an answer. Only is_current ever changes."""

    __table_args__ = (_one_current("answer", "scenario_id", "language", "author_id", "number"),)

    id: int = Field(default=None, primary_key=True)
    text: str
    origin: AnswerOrigin = _word(AnswerOrigin)
    take_id: str | None = Field(default=None, foreign_key="take.id")
    doubt: Doubt | None = _word(Doubt, default=None, index=True)
    confirmer_id: int | None = Field(default=None, foreign_key="person.id")  # who found it right nonetheless
    is_current: bool = False
    created_at: datetime = Field(default_factory=now)

    @property
    def open_doubt(self) -> Doubt | None:
        return None if self.confirmer_id else self.doubt


class Skip(SQLModel, table=True):
    """Someone's decision not to answer a question, or a whole scenario."""

    id: int = Field(default=None, primary_key=True)
    scenario_id: str = Field(foreign_key="scenario.id", index=True)
    language: Language = _word(Language)
    number: int | None  # None for the whole scenario
    author_id: int = Field(foreign_key="person.id")
    reason: SkipReason = _word(SkipReason)
    note: str
    created_at: datetime = Field(default_factory=now)


class Reference(SQLModel, table=True):
    """One revision of a reference. Only is_current ever changes."""

    __table_args__ = (_one_current("reference", "scenario_id", "category"),)

    id: int = Field(default=None, primary_key=True)
    scenario_id: str = Field(foreign_key="scenario.id", index=True)
    category: Category = _word(Category)
    waypoints: Points = _json()
    control_points: Points | None = _json(default=None)
    speed: dict[str, Any] | None = _json(default=None)  # along the control points
    origin: ReferenceOrigin = _word(ReferenceOrigin)
    proposal: str | None = None  # the one that the drawing started from
    author_id: int | None = Field(default=None, foreign_key="person.id")
    is_current: bool = False
    created_at: datetime = Field(default_factory=now)


class Draft(SQLModel, table=True):
    """What someone is typing or drawing and has not saved yet."""

    author_id: int = Field(primary_key=True, foreign_key="person.id")
    scenario_id: str = Field(primary_key=True, foreign_key="scenario.id")
    slot: str = Field(primary_key=True)
    content: dict[str, Any] = _json()


class Worker(SQLModel, table=True):
    """A transcribing process. Its lease on a take lasts as long as it keeps reporting."""

    id: str = Field(primary_key=True)
    model: str
    state: WorkerState = _word(WorkerState, default=WorkerState.STARTING)
    downloaded_bytes: int = Field(default=0, sa_type=sa.BigInteger)
    total_bytes: int = Field(default=0, sa_type=sa.BigInteger)
    problem: str | None = None
    seen_at: datetime = Field(default_factory=now)
