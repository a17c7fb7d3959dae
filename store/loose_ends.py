"""Queries about what an expert has yet to do: questions without an answer, and takes that need a look."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, exists, or_
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from store import answers, changes, scenarios, takes
from store.tables import ActionChange, Answer, Chunk, Scenario, Skip, Take
from store.vocabulary import QUESTION_NUMBERS, AnswerOrigin, Language, TakeState


class LooseEnd(NamedTuple):
    scenario_id: str
    number: int
    take_id: str | None


def _same_place(one: Any, other: Any) -> ColumnElement[bool]:
    """A skip without a number covers every question."""
    return and_(
        one.scenario_id == other.scenario_id,
        one.language == other.language,
        one.author_id == other.author_id,
        or_(one.number == other.number, one.number.is_(None)),
    )


def _follows(later: Any, earlier: Any, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(_same_place(later, earlier), later.created_at > earlier.created_at, *conditions)


_REDO = aliased(Take)
_IS_KEPT = and_(
    col(_REDO.state) != TakeState.DISCARDED, exists().where(col(Chunk.take_id) == _REDO.id).correlate(_REDO)
)
_IS_PERSONS_WORD = or_(col(Answer.origin) == AnswerOrigin.TYPED, col(Answer.confirmer_id).is_not(None))

GAVE_NO_TEXT = and_(
    col(Take.state).in_([TakeState.RECORDING, TakeState.NOTHING_HEARD, TakeState.FAILED]),
    takes.HAS_AUDIO,
    ~_follows(_REDO, Take, _IS_KEPT),
    ~_follows(Answer, Take, _IS_PERSONS_WORD),
    ~_follows(Skip, Take),
)
"""A condition on takes: cut off, silent or damaged, and its speaker has done nothing about it since."""


def to_check(session: Session, author_id: int, language: Language) -> list[LooseEnd]:
    """Takes that gave no text, and doubtful transcripts. The newest come first, being best remembered."""

    def own(table: type[Take | Answer], take_id: Any, *conditions: Any) -> list[Any]:
        query = select(table.created_at, table.scenario_id, table.number, take_id).where(
            exists().where(col(Scenario.id) == table.scenario_id, scenarios.IS_INCLUDED)
        )
        return list(
            session.exec(query.where(table.author_id == author_id, table.language == language, *conditions))
        )

    is_being_redone = exists().where(_same_place(Take, Answer), takes.IS_WAITING)
    is_doubtful = (answers.IS_CURRENT, answers.IS_UNCONFIRMED, ~answers.IS_STALE, ~_follows(Skip, Answer))
    found = own(Take, Take.id, GAVE_NO_TEXT) + own(Answer, Answer.take_id, *is_doubtful, ~is_being_redone)
    by_question = {(row[1], row[2]): LooseEnd(*row[1:]) for row in sorted(found, key=lambda row: row[0])}
    return list(reversed(by_question.values()))


def takes_without_text(session: Session, author_id: int, scenario_id: str) -> set[str]:
    query = select(Take.id).where(Take.scenario_id == scenario_id, Take.author_id == author_id, GAVE_NO_TEXT)
    return set(session.exec(query))


def leaves_no_question(author_id: int, language: Language) -> ColumnElement[bool]:
    """A condition on scenarios: this person has answered or skipped each question, or its take is waiting."""

    def own(table: Any, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        place = (table.scenario_id == Scenario.id, table.language == language, table.author_id == author_id)
        return exists().where(*place, *conditions).correlate(Scenario)

    awaits_reviewer = (
        exists()
        .where(
            changes.IS_WAITING,
            *(
                getattr(ActionChange, name) == getattr(Answer, name)
                for name in ("scenario_id", "number", "action")
            ),
        )
        .correlate(Answer)
    )
    is_answer = and_(answers.IS_CURRENT, ~answers.IS_UNCONFIRMED, or_(~answers.IS_STALE, awaits_reviewer))
    handled = (
        or_(
            own(Answer, col(Answer.number) == number, is_answer),
            own(Take, col(Take.number) == number, takes.IS_WAITING),
            own(Skip, or_(col(Skip.number) == number, col(Skip.number).is_(None))),
        )
        for number in QUESTION_NUMBERS
    )
    return and_(*handled)
