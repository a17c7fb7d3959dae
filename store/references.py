"""Queries about references."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, func
from sqlmodel import Session, col, select

from store import scenarios
from store.tables import Points, Reference, Scenario
from store.vocabulary import Category

IS_CURRENT = col(Reference.is_current)
_NOT_EXPERT_LIKE = col(Reference.category) != Category.EXPERT_LIKE


def current(session: Session, scenario_id: str) -> dict[Category, Reference]:
    """Without the driven path, which belongs to the scenario itself."""
    rows = session.exec(select(Reference).where(IS_CURRENT, Reference.scenario_id == scenario_id))
    return {row.category: row for row in rows}


def history(session: Session, scenario_id: str) -> Sequence[Reference]:
    """Every revision, the newest first."""
    query = select(Reference).where(Reference.scenario_id == scenario_id)
    return session.exec(query.order_by(col(Reference.id).desc())).all()


def waypoints(scenario: Scenario, stored: dict[Category, Reference]) -> dict[Category, Points]:
    """All of a scenario's references: expert_like is the driven path, where there is one."""
    driven = {Category.EXPERT_LIKE: scenario.future} if scenario.future else {}
    return {category: reference.waypoints for category, reference in stored.items()} | driven


def count(session: Session, *conditions: ColumnElement[bool]) -> int:
    """Of the scenarios that meet the conditions, driven paths included."""
    stored = select(func.count()).select_from(Reference).join(Scenario).where(IS_CURRENT, *conditions)
    not_driven = session.exec(stored.where(_NOT_EXPERT_LIKE | ~scenarios.HAS_FUTURE)).one()
    return not_driven + scenarios.count(session, scenarios.HAS_FUTURE, *conditions)


def has_besides_driven(wanted: int) -> ColumnElement[bool]:
    """A condition on scenarios."""
    stored = select(func.count()).where(Reference.scenario_id == Scenario.id, IS_CURRENT, _NOT_EXPERT_LIKE)
    return stored.scalar_subquery() >= wanted
