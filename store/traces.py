"""Queries that see answers as traces: one author's releasable answers to one scenario in one language."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlmodel import Session, col

from store.answers import HAS_TEXT, IS_RELEASABLE
from store.tables import Answer
from store.vocabulary import Language

_KEY = (col(Answer.scenario_id), col(Answer.language), col(Answer.author_id))


class TraceKey(NamedTuple):
    scenario_id: str
    language: Language
    author_id: int | None


def sizes(session: Session) -> Iterator[tuple[TraceKey, int, int]]:
    """Each trace with its number of answers, and the id of its newest."""
    answered = sa.func.count().filter(HAS_TEXT)
    query = sa.select(*_KEY, answered, sa.func.max(Answer.id)).where(IS_RELEASABLE).group_by(*_KEY)
    rows: Any = session.connection().execute(query)
    return ((TraceKey(*key), count, newest_id) for *key, count, newest_id in rows)


def reasons(session: Session) -> Iterator[tuple[TraceKey, int, str, str]]:
    """Every answer's trace, number, action phrase and text."""
    columns: list[Any] = [Answer.number, Answer.action_phrase, Answer.text]
    rows = session.connection().execute(sa.select(*_KEY, *columns).where(IS_RELEASABLE))
    return ((TraceKey(*key), number, phrase, text) for *key, number, phrase, text in rows)
