"""Which scenarios need a person for some work. One that is excluded needs nobody."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col

from store import changes, claims, loose_ends, references, scenarios, traces
from store.people import PERSON
from store.tables import ActionChange, Claim, Reference, Scenario, Trace, now
from store.vocabulary import ClaimKind, Language, Work

Condition = sa.ColumnElement[bool]
_SCENARIO = sa.bindparam("scenario", type_=sa.String)


@dataclass(frozen=True, eq=False)
class Queue:
    """Its conditions are on scenarios, and may speak of the PERSON."""

    work: Work
    is_task: Condition
    is_done: Condition
    is_open: Condition  # the person has something to do there
    is_unfilled: Condition = field(default_factory=sa.true)  # by what others have finished
    places: Any = 1  # that finished work has left
    is_working: Condition = field(default_factory=sa.true)  # of a claim: its work is not among the finished
    is_urgent: Condition | None = None

    def needs(self, session: Session, person_id: int, scenario_id: str) -> bool:
        return _ask(session, self._one, person_id, scenario_id) is not None

    def is_taken(self, session: Session, person_id: int, scenario_id: str) -> bool:
        """Whether it would need this person, if others did not hold it."""
        return _ask(session, self._taken, person_id, scenario_id) is not None

    def next_assigned(self, session: Session, person_id: int, after_id: str | None) -> str | None:
        return _first(session, self._assigned, person_id, after_id)

    def next_free(self, session: Session, person_id: int, after_id: str | None) -> str | None:
        """In the order of ids, going round to the start; never after_id itself."""
        return _first(session, self._free, person_id, after_id)

    def open_ids(self, session: Session, person_id: int) -> set[str]:
        """Whoever holds them."""
        return set(session.connection().scalars(self._open_ids(), {"person": person_id}))

    def progress(self, session: Session, person_id: int) -> tuple[int, int]:
        """Scenarios done, and in all."""
        done, total = session.connection().execute(self._progress, {"person": person_id}).one()
        return done, total

    @cached_property
    def _has_place(self) -> Condition:
        return sa.and_(self.is_unfilled, claims.count_rivals(self.work, self.is_working) < self.places)

    @cached_property
    def _is_allowed(self) -> Condition:
        return self._has_place | claims.is_held(self.work, ClaimKind.ASSIGNMENT, ClaimKind.RETURN)

    @cached_property
    def _one(self) -> Any:
        return self._open_ids(self._is_allowed).where(col(Scenario.id) == _SCENARIO)

    @cached_property
    def _taken(self) -> Any:
        return self._open_ids(self.is_unfilled, ~self._is_allowed).where(col(Scenario.id) == _SCENARIO)

    @cached_property
    def _assigned(self) -> list[Any]:
        return _round(self._open_ids(col(Scenario.id).in_(claims.ASSIGNED_IDS.params(work=self.work))))

    @cached_property
    def _free(self) -> list[Any]:
        urgent = [] if self.is_urgent is None else _round(self._open_ids(self.is_urgent, self._has_place))
        return urgent + _round(self._open_ids(self._has_place))

    @cached_property
    def _progress(self) -> Any:
        counts = sa.select(sa.func.count().filter(self.is_done), sa.func.count())
        return counts.select_from(Scenario).where(self.is_task)

    def _open_ids(self, *conditions: Condition) -> Any:
        return sa.select(col(Scenario.id)).where(self.is_task, *conditions, self.is_open)


def _round(ids: Any) -> list[Any]:
    # With the limit as a parameter, PostgreSQL would plan the query anew each time.
    first = ids.order_by(Scenario.id).limit(sa.literal_column("1"))
    return [first.where(col(Scenario.id) > _SCENARIO), first.where(col(Scenario.id) < _SCENARIO)]


def _first(session: Session, queries: list[Any], person_id: int, after_id: str | None) -> str | None:
    return next(filter(None, (_ask(session, query, person_id, after_id or "") for query in queries)), None)


def _ask(session: Session, query: Any, person_id: int, scenario_id: str) -> str | None:
    return session.connection().scalar(query, {"person": person_id, "scenario": scenario_id, "now": now()})  # type: ignore[no-any-return]


@cache
def to_answer(language: Language, wanted: int) -> Queue:
    """wanted is the number of traces, each by another author."""
    in_language = col(Trace.language) == language
    filled = traces.count(in_language, traces.IS_FILLED, col(Trace.author_id) != PERSON)
    same_trace = (col(Trace.scenario_id) == Claim.scenario_id, col(Trace.author_id) == Claim.person_id)
    return Queue(
        Work(language),
        is_task=scenarios.IS_TASK,
        is_done=traces.has_complete(language, wanted),
        is_open=~loose_ends.leaves_no_question(language),
        is_unfilled=filled < wanted,
        places=wanted - filled,
        is_working=~sa.exists().where(*same_trace, in_language, traces.IS_FILLED).correlate(Claim),
    )


@cache
def to_draw() -> Queue:
    is_done = references.are_complete()
    return Queue(Work.REFERENCES, scenarios.IS_TASK, is_done, ~is_done, is_unfilled=~is_done)


@cache
def to_review(languages: tuple[Language, ...], *, is_team: bool) -> Queue:
    """Doubtful transcripts and changes of action come first, as they hold up a release or an expert."""

    def by_others(author_id: Any) -> Condition:
        return col(author_id) != PERSON if is_team else sa.true()

    readable = (col(Trace.language).in_(languages), by_others(Trace.author_id))
    has_change = scenarios.named_by(ActionChange, changes.IS_WAITING, by_others(ActionChange.author_id))
    is_open = sa.or_(
        traces.has_one(traces.UNREVIEWED > 0, *readable),
        references.has_one(references.IS_UNREVIEWED, by_others(Reference.author_id)),
        has_change,
    )
    is_urgent = scenarios.named_by(Trace, traces.HAS_FAULTS, col(Trace.doubtful) > 0, *readable) | has_change
    return Queue(
        Work.REVIEW, scenarios.IS_INCLUDED, ~is_open, is_open, is_unfilled=is_open, is_urgent=is_urgent
    )
