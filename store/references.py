"""Queries about references."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, exists, func
from sqlmodel import Session, col, select

from store import scenarios
from store.errors import LongtailError
from store.tables import Points, Reference, Scenario
from store.vocabulary import Category, Verdict

WANTED = 3  # with the driven path
IS_CURRENT = col(Reference.is_current)
IS_SENT_BACK = col(Reference.verdict).is_not_distinct_from(Verdict.SENT_BACK)
IS_RELEASABLE = IS_CURRENT & ~IS_SENT_BACK
IS_UNREVIEWED = IS_CURRENT & col(Reference.verdict).is_(None) & col(Reference.author_id).is_not(None)
_NOT_EXPERT_LIKE = col(Reference.category) != Category.EXPERT_LIKE


def get(session: Session, reference_id: int) -> Reference:
    if reference := session.get(Reference, reference_id):
        return reference
    raise LongtailError(f"This project has no reference {reference_id}.")


def current(session: Session, scenario_id: str) -> dict[Category, Reference]:
    """Without the driven path, which belongs to the scenario itself."""
    rows = session.exec(select(Reference).where(IS_CURRENT, Reference.scenario_id == scenario_id))
    return {row.category: row for row in rows}


def history(session: Session, scenario_id: str) -> Sequence[Reference]:
    """Every revision, the newest first."""
    query = select(Reference).where(Reference.scenario_id == scenario_id)
    return session.exec(query.order_by(col(Reference.id).desc())).all()


def sent_back(session: Session) -> Sequence[Reference]:
    return session.exec(select(Reference).where(IS_CURRENT, IS_SENT_BACK).order_by(col(Reference.id))).all()


def waypoints(scenario: Scenario, stored: dict[Category, Reference]) -> dict[Category, Points]:
    """All of a scenario's references: expert_like is the driven path, where there is one."""
    driven = {Category.EXPERT_LIKE: scenario.future} if scenario.future else {}
    return {category: reference.waypoints for category, reference in stored.items()} | driven


def count(session: Session, *conditions: ColumnElement[bool]) -> int:
    """Of the scenarios that meet the conditions, driven paths included."""
    not_driven = count_stored(session, IS_RELEASABLE, _NOT_EXPERT_LIKE | ~scenarios.HAS_FUTURE, *conditions)
    return not_driven + scenarios.count(session, scenarios.HAS_FUTURE, *conditions)


def count_stored(session: Session, *conditions: ColumnElement[bool]) -> int:
    return session.exec(select(func.count()).select_from(Reference).join(Scenario).where(*conditions)).one()


def has_one(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """A condition on scenarios."""
    return exists().where(col(Reference.scenario_id) == Scenario.id, IS_CURRENT, *conditions)


def are_complete() -> ColumnElement[bool]:
    """A condition on scenarios: they have as many as are wanted, and none is sent back."""
    stored = select(func.count()).where(Reference.scenario_id == Scenario.id, IS_CURRENT, _NOT_EXPERT_LIKE)
    return (stored.scalar_subquery() >= WANTED - 1) & ~has_one(IS_SENT_BACK)
