"""Queries about skipped questions and scenarios."""

from collections.abc import Sequence

from sqlalchemy import bindparam, func
from sqlmodel import Session, col, select

from store.people import PERSON
from store.tables import Skip

_OF_AUTHOR = (
    select(Skip)
    .where(Skip.scenario_id == bindparam("scenario"), col(Skip.author_id) == PERSON)
    .order_by(col(Skip.id))
)
_LATEST_IDS = select(func.max(Skip.id)).group_by(
    col(Skip.scenario_id), col(Skip.language), col(Skip.author_id), col(Skip.number)
)


def of_author(session: Session, author_id: int, scenario_id: str) -> Sequence[Skip]:
    """Oldest first."""
    return session.exec(_OF_AUTHOR, params={"scenario": scenario_id, "person": author_id}).all()


def latest(session: Session, scenario_id: str | None = None) -> Sequence[Skip]:
    """Each person's last word on each question and scenario."""
    ids = _LATEST_IDS if scenario_id is None else _LATEST_IDS.where(Skip.scenario_id == scenario_id)
    return session.exec(select(Skip).where(col(Skip.id).in_(ids)).order_by(col(Skip.id))).all()
