"""Keeps count of each trace: one author's current answers to one scenario in one language.

The counts are derived, in the transaction that changes them. They spare pages a look at every answer.
"""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, select

from store import answers
from store.tables import Answer, Scenario, ScenarioAction, Trace
from store.vocabulary import QUESTION_NUMBERS, AnswerOrigin, Language, Verdict

IMPORTED = -1  # in place of an author's id
IS_COMPLETE = col(Trace.releasable) == len(QUESTION_NUMBERS)
IS_FILLED = col(Trace.releasable) + col(Trace.doubtful) == len(QUESTION_NUMBERS)
IS_OWN = col(Trace.author_id) != IMPORTED
GIVEN = col(Trace.releasable) + col(Trace.doubtful) + col(Trace.sent_back)  # and not stale
UNREVIEWED = sa.case((IS_OWN, col(Trace.releasable) + col(Trace.doubtful) - col(Trace.accepted)), else_=0)
# With the 0 in the statement itself, which lets SQLite see that an index has these rows.
HAS_FAULTS = col(Trace.doubtful) + col(Trace.sent_back) > sa.literal_column("0")

_KEY = (col(Answer.scenario_id), col(Answer.language), col(Answer.author_id))
_IS_SPOKEN = col(Answer.take_id).is_not(None)
_COUNTED = {
    "releasable": answers.IS_RELEASABLE,
    "accepted": (col(Answer.verdict) == Verdict.ACCEPTED) & ~answers.IS_STALE,
    "doubtful": answers.IS_DOUBTFUL,
    "sent_back": answers.IS_SENT_BACK & ~answers.IS_STALE,
    "stale": answers.IS_STALE,
    "spoken": _IS_SPOKEN,
    "corrected": _IS_SPOKEN & (col(Answer.origin) == AnswerOrigin.TYPED),
}
_IDS = sa.bindparam("ids", expanding=True, type_=sa.String)
_COUNTS = (
    sa.select(
        *_KEY[:2],
        sa.func.coalesce(Answer.author_id, IMPORTED),
        sa.func.max(Answer.id),
        *(sa.func.count().filter(answers.HAS_TEXT, condition) for condition in _COUNTED.values()),
    )
    .where(answers.IS_CURRENT, col(Answer.scenario_id).in_(_IDS))
    .group_by(*_KEY)
)
_RECOUNT = (
    sa.delete(Trace).where(col(Trace.scenario_id).in_(_IDS)),
    sa.insert(Trace).from_select(["scenario_id", "language", "author_id", "newest_id", *_COUNTED], _COUNTS),
)
_IDS_AT_ONCE = 500


def affected_ids(session: Session) -> set[str]:
    """The scenarios whose counts the session's unflushed changes may alter."""
    changed = [*session.dirty, *(row for row in session.new if isinstance(row, Answer))]
    return {
        row.id if isinstance(row, Scenario) else row.scenario_id
        for row in changed
        if isinstance(row, Answer | Scenario | ScenarioAction)
    }


def recount(connection: sa.Connection, scenario_ids: Collection[str]) -> None:
    ids = list(scenario_ids)
    for start in range(0, len(ids), _IDS_AT_ONCE):
        for statement in _RECOUNT:
            connection.execute(statement, {"ids": ids[start : start + _IDS_AT_ONCE]})


def count(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[int]:
    """Of a scenario's traces, within a query of scenarios."""
    query = sa.select(sa.func.count()).where(col(Trace.scenario_id) == Scenario.id, *conditions)
    return query.correlate(Scenario).scalar_subquery()


def has_one(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    """A condition on scenarios."""
    return sa.exists().where(col(Trace.scenario_id) == Scenario.id, *conditions).correlate(Scenario)


def has_complete(language: Language, wanted: int) -> sa.ColumnElement[bool]:
    """A condition on scenarios: they have that many complete traces."""
    return count(col(Trace.language) == language, IS_COMPLETE) >= wanted


def total(session: Session, counts: Any, *conditions: sa.ColumnElement[bool]) -> int:
    """counts is a column of Trace, or a sum of some."""
    return session.exec(select(sa.func.sum(counts)).where(*conditions)).one() or 0


def of_all(session: Session) -> Sequence[Any]:
    """Rows with the columns of Trace."""
    return session.connection().execute(sa.select(*sa.inspect(Trace).columns)).all()
