"""Queries about changes of a scenario's actions."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, bindparam, exists, or_
from sqlmodel import Session, col, select

from store import answers
from store.people import PERSON
from store.tables import ActionChange, Answer, Take
from store.vocabulary import ChangeState, TakeState

IS_WAITING = col(ActionChange.state) == ChangeState.WAITING
_OF_AUTHOR = select(ActionChange).where(
    IS_WAITING, ActionChange.scenario_id == bindparam("scenario"), col(ActionChange.author_id) == PERSON
)


def waiting(session: Session, *conditions: ColumnElement[bool]) -> Sequence[ActionChange]:
    return session.exec(
        select(ActionChange).where(IS_WAITING, *conditions).order_by(col(ActionChange.id))
    ).all()


def waiting_of(session: Session, author_id: int, scenario_id: str) -> dict[int, ActionChange]:
    """By question number."""
    own = session.exec(_OF_AUTHOR, params={"scenario": scenario_id, "person": author_id})
    return {change.number: change for change in own}


def would_stale_others(session: Session, change: ActionChange) -> bool:
    """In any language. Imported answers are other people's too, and so is a take on its way."""

    def of_others(table: type[Answer | Take], *conditions: Any) -> ColumnElement[bool]:
        return exists().where(
            col(table.scenario_id) == change.scenario_id,
            col(table.number) == change.number,
            col(table.action) == change.previous,
            col(table.author_id).is_distinct_from(change.author_id),
            *conditions,
        )

    is_on_its_way = col(Take.state).in_([TakeState.RECORDING, TakeState.WAITING])
    answered = of_others(Answer, answers.IS_CURRENT, answers.HAS_TEXT)
    return bool(session.exec(select(or_(answered, of_others(Take, is_on_its_way)))).one())
