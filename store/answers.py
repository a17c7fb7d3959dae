"""Queries about answers and their revisions."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, and_, exists, func, or_
from sqlmodel import Session, col, select

from store.tables import Answer, Asked, Scenario, ScenarioAction
from store.vocabulary import QUESTION_NUMBERS, Language

IS_CURRENT = col(Answer.is_current)
HAS_TEXT = col(Answer.text) != ""  # an imported action can come without its reason
IS_UNCONFIRMED = and_(col(Answer.doubt).is_not(None), col(Answer.confirmer_id).is_(None))

IS_STALE = or_(
    exists()
    .where(col(Scenario.id) == Answer.scenario_id, col(Scenario.instruction) != Answer.instruction)
    .correlate(Answer),
    exists()
    .where(
        col(ScenarioAction.scenario_id) == Answer.scenario_id,
        col(ScenarioAction.number) == Answer.number,
        col(ScenarioAction.action) != Answer.action,
    )
    .correlate(Answer),
)
"""The scenario no longer asks what was answered. Computed, so that undoing the change restores the answer."""

IS_RELEASABLE = and_(IS_CURRENT, ~IS_STALE, ~IS_UNCONFIRMED)


def current(session: Session, asked: Asked) -> Answer | None:
    """What the same author now answers to the same question."""
    return session.exec(
        select(Answer).where(
            IS_CURRENT,
            Answer.scenario_id == asked.scenario_id,
            Answer.language == asked.language,
            Answer.author_id == asked.author_id,
            Answer.number == asked.number,
        )
    ).first()


def of_scenario(session: Session, scenario_id: str) -> Sequence[tuple[Answer, bool]]:
    """Everyone's current answers, each with whether it is stale."""
    return session.exec(select(Answer, IS_STALE).where(IS_CURRENT, Answer.scenario_id == scenario_id)).all()


def unconfirmed(session: Session) -> Sequence[Answer]:
    which = (IS_CURRENT, IS_UNCONFIRMED, ~IS_STALE)
    return session.exec(select(Answer).where(*which).order_by(col(Answer.id))).all()


def stale(session: Session) -> Sequence[Answer]:
    return session.exec(select(Answer).where(IS_CURRENT, HAS_TEXT, IS_STALE).order_by(col(Answer.id))).all()


def count(session: Session, *conditions: ColumnElement[bool]) -> int:
    which = (IS_CURRENT, HAS_TEXT, *conditions)
    return session.exec(select(func.count()).select_from(Answer).where(*which)).one()


def has_complete_trace(language: Language) -> ColumnElement[bool]:
    """A condition on scenarios: one author has answered all five questions."""
    return (
        select(Answer.author_id)
        .where(Answer.scenario_id == Scenario.id, Answer.language == language, HAS_TEXT, IS_RELEASABLE)
        .group_by(col(Answer.author_id))
        .having(func.count() == len(QUESTION_NUMBERS))
        .exists()
    )
