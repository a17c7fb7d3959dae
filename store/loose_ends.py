"""Queries about what an expert has yet to do: questions without an answer, and takes that need a look."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, exists, func, literal_column, or_, union_all
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from store import answers, changes, people, scenarios, takes, traces
from store.tables import ActionChange, Answer, Chunk, Scenario, Skip, Take, Trace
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

WITHOUT_TEXT = (TakeState.RECORDING, TakeState.NOTHING_HEARD, TakeState.FAILED)
GAVE_NO_TEXT = and_(
    col(Take.state).in_(WITHOUT_TEXT),
    takes.HAS_AUDIO,
    ~_follows(_REDO, Take, _IS_KEPT),
    ~_follows(Answer, Take, _IS_PERSONS_WORD),
    ~_follows(Skip, Take),
)
"""A condition on takes: cut off, silent or damaged, and its speaker has done nothing about it since."""


def _own(table: type[Take | Answer], take_id: Any, *conditions: Any) -> Any:
    return select(table.created_at, table.scenario_id, table.number, take_id).where(
        exists().where(col(Scenario.id) == table.scenario_id, scenarios.IS_INCLUDED),
        col(table.author_id) == people.PERSON,
        col(table.language) == bindparam("language"),
        *conditions,
    )


_WITH_FAULTS = select(Trace.scenario_id).where(col(Trace.author_id) == people.PERSON, traces.HAS_FAULTS)
_TO_CHECK = union_all(
    _own(Take, Take.id, GAVE_NO_TEXT),
    _own(
        Answer,
        Answer.take_id,
        col(Answer.scenario_id).in_(_WITH_FAULTS),
        answers.IS_CURRENT,
        answers.IS_UNCONFIRMED | answers.IS_SENT_BACK,
        ~answers.IS_STALE,
        ~exists().where(
            _same_place(Skip, Answer),
            col(Skip.created_at) > func.coalesce(Answer.reviewed_at, Answer.created_at),
        ),
        ~exists().where(_same_place(Take, Answer), takes.IS_WAITING),
    ),
)
_TAKES_WITHOUT_TEXT = select(Take.id).where(
    col(Take.scenario_id) == bindparam("scenario"), col(Take.author_id) == people.PERSON, GAVE_NO_TEXT
)


_QUESTIONS = union_all(*(select(literal_column(str(n)).label("number")) for n in QUESTION_NUMBERS)).subquery()


def to_check(session: Session, author_id: int, language: Language) -> list[LooseEnd]:
    """Takes that gave no text, doubtful transcripts and what was sent back. The newest come first."""
    found = session.connection().execute(_TO_CHECK, {"person": author_id, "language": language})
    by_question = {(row[1], row[2]): LooseEnd(*row[1:]) for row in sorted(found, key=lambda row: row[0])}
    return list(reversed(by_question.values()))


def takes_without_text(session: Session, author_id: int, scenario_id: str) -> set[str]:
    values = {"person": author_id, "scenario": scenario_id}
    return set(session.connection().scalars(_TAKES_WITHOUT_TEXT, values))


def leaves_no_question(language: Language) -> ColumnElement[bool]:
    """A condition on scenarios: the PERSON has answered or skipped each question, or its take is waiting."""

    def own(table: Any, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        place = (
            table.scenario_id == Scenario.id,
            table.language == language,
            table.author_id == people.PERSON,
        )
        return exists().where(*place, *conditions).correlate(Scenario, _QUESTIONS)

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
    is_answer = and_(
        answers.IS_CURRENT,
        ~answers.IS_UNCONFIRMED,
        ~answers.IS_SENT_BACK,
        or_(~answers.IS_STALE, awaits_reviewer),
    )
    is_outdated = (
        exists()
        .where(
            _same_place(Skip, Answer),
            answers.IS_CURRENT,
            answers.IS_SENT_BACK,
            col(Answer.reviewed_at) > Skip.created_at,
        )
        .correlate(Skip)
    )
    number = _QUESTIONS.c.number
    is_handled = or_(
        own(Answer, col(Answer.number) == number, is_answer),
        own(Take, col(Take.number) == number, takes.IS_WAITING),
        own(Skip, or_(col(Skip.number) == number, col(Skip.number).is_(None)), ~is_outdated),
    )
    leaves_one = select(number).where(~is_handled).exists()
    # The first is implied by the second, and spares most scenarios the question-by-question look.
    is_own = (col(Trace.language) == language, col(Trace.author_id) == people.PERSON)
    return or_(traces.count(*is_own, traces.IS_COMPLETE) > 0, ~leaves_one)
