"""The tables. A change here needs a migration in migrations/versions; a test compares the two."""

import secrets
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NotRequired

import sqlalchemy as sa
from sqlmodel import Field, SQLModel
from typing_extensions import TypedDict  # pydantic refuses the standard one before Python 3.12

from store.vocabulary import (
    Action,
    AnswerOrigin,
    Camera,
    Category,
    ChangeState,
    ClaimKind,
    Doubt,
    Language,
    ReferenceOrigin,
    SkipReason,
    Split,
    TakeState,
    TokenKind,
    Verdict,
    Work,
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


def _index_where(name: str, condition: str, *columns: str, unique: bool = False) -> sa.Index:
    where = sa.text(condition)
    return sa.Index(name, *columns, unique=unique, sqlite_where=where, postgresql_where=where)


def _one_current(table: str, *columns: str) -> sa.Index:
    return _index_where(f"ix_{table}_current", "is_current", *columns, unique=True)


class Source(TypedDict):
    """Where a scenario comes from."""

    name: str
    credit: str
    licence: str  # as the Hugging Face Hub spells it
    synthetic: bool
    unsettled_steps: int  # leading points of the past whose speed cannot be trusted
    is_cleared: NotRequired[bool]  # for publication; only a release says so, and only of own drives


class Person(SQLModel, table=True):
    id: int = Field(default=None, primary_key=True)
    name: str = Field(unique=True)
    pseudonym: str = Field(default_factory=lambda: f"person-{secrets.token_hex(4)}")  # for releases
    roles: list[str] | None = _json(default=None)  # None for someone without an account
    languages: list[str] | None = _json(default=None)  # to answer or review in; None for all
    shares_voice: bool = False  # has agreed that releases may hold their takes


class Token(SQLModel, table=True):
    """A sign-in link or a browser's session. The secret itself is never stored."""

    id: int = Field(default=None, primary_key=True)
    digest: str = Field(unique=True)
    kind: TokenKind = _word(TokenKind)
    person_id: int = Field(foreign_key="person.id")
    created_at: datetime = Field(default_factory=now)
    expires_at: datetime


class Scenario(SQLModel, table=True):
    # Its rows are wide, and picking a task may look at all of them.
    __table_args__ = (
        _index_where("ix_scenario_task", "future IS NOT NULL AND exclusion IS NULL", "id"),
        _index_where("ix_scenario_included", "exclusion IS NULL", "id"),
    )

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


class Revision(SQLModel):
    """One version of someone's work. It stays as it is, but for is_current and a reviewer's one verdict."""

    id: int = Field(default=None, primary_key=True)
    is_current: bool = False
    created_at: datetime = Field(default_factory=now)
    editor_id: int | None = Field(default=None, foreign_key="person.id")  # who corrected or restored it
    verdict: Verdict | None = _word(Verdict, default=None)
    note: str | None = None  # why it was sent back
    reviewer_id: int | None = Field(default=None, foreign_key="person.id")
    reviewed_at: datetime | None = None


class Answer(Asked, Revision, table=True):
    __table_args__ = (
        _one_current("answer", "scenario_id", "language", "author_id", "number"),
        # The condition keeps SQLite from preferring it to the scenario's index in other queries.
        _index_where("ix_answer_author", "editor_id IS NULL", "author_id", "id"),
    )

    text: str
    origin: AnswerOrigin = _word(AnswerOrigin)
    take_id: str | None = Field(default=None, foreign_key="take.id")
    doubt: Doubt | None = _word(Doubt, default=None, index=True)
    confirmer_id: int | None = Field(default=None, foreign_key="person.id")  # who found it right nonetheless

    @property
    def open_doubt(self) -> Doubt | None:
        return None if self.confirmer_id else self.doubt


class Trace(SQLModel, table=True):
    """Counts of one author's current answers to a scenario. store.traces derives them, at every change."""

    __table_args__ = (_index_where("ix_trace_faults", "doubtful + sent_back > 0", "author_id"),)

    scenario_id: str = Field(primary_key=True)
    language: Language = _word(Language, primary_key=True)
    author_id: int = Field(primary_key=True)  # or traces.IMPORTED
    releasable: int
    accepted: int  # of the releasable
    doubtful: int
    sent_back: int
    stale: int
    spoken: int
    corrected: int  # of the spoken
    newest_id: int


class Claim(SQLModel, table=True):
    """Keeps a task for one person, so that no other is given it."""

    __table_args__ = (sa.Index("ix_claim_person", "person_id", "work", "kind", "scenario_id"),)

    scenario_id: str = Field(primary_key=True, foreign_key="scenario.id")
    work: Work = _word(Work, primary_key=True)
    person_id: int = Field(primary_key=True, foreign_key="person.id")
    kind: ClaimKind = _word(ClaimKind, primary_key=True)
    expires_at: datetime | None = Field(default=None, index=True)  # None for an assignment
    desk: str | None = Field(default=None, index=True)  # the tab or terminal that holds a lease
    follows_id: str | None = None  # the scenario open there, if this one comes next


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


class Reference(Revision, table=True):
    __table_args__ = (
        _one_current("reference", "scenario_id", "category"),
        # Spares reading the waypoints where references are only counted.
        sa.Index("ix_reference_state", "scenario_id", "is_current", "category", "verdict", "author_id"),
    )

    scenario_id: str = Field(foreign_key="scenario.id")
    category: Category = _word(Category)
    waypoints: Points = _json()
    control_points: Points | None = _json(default=None)
    speed: dict[str, Any] | None = _json(default=None)  # along the control points
    origin: ReferenceOrigin = _word(ReferenceOrigin)
    proposal: str | None = None  # the one that the drawing started from
    author_id: int | None = Field(default=None, foreign_key="person.id")


class Draft(SQLModel, table=True):
    """What someone is typing or drawing and has not saved yet."""

    author_id: int = Field(primary_key=True, foreign_key="person.id")
    scenario_id: str = Field(primary_key=True, foreign_key="scenario.id")
    slot: str = Field(primary_key=True)
    content: dict[str, Any] = _json()


class Release(SQLModel, table=True):
    """The last export of each edition, after which the next is numbered."""

    edition: str = Field(primary_key=True)
    manifest: str


class Bulletin(SQLModel, table=True):
    """What the last server to start has left for other processes, such as its address."""

    topic: str = Field(primary_key=True)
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
