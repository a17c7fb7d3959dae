"""Queries about unsaved typing and drawing."""

from typing import Any

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from store.people import PERSON
from store.tables import Draft

_OF_AUTHOR = select(Draft).where(Draft.scenario_id == bindparam("scenario"), col(Draft.author_id) == PERSON)


def of_scenario(session: Session, author_id: int, scenario_id: str) -> dict[str, dict[str, Any]]:
    """By slot."""
    rows = session.exec(_OF_AUTHOR, params={"scenario": scenario_id, "person": author_id})
    return {row.slot: row.content for row in rows}


def put(
    session: Session, author_id: int, scenario_id: str, slot: str, content: dict[str, Any] | None
) -> None:
    """None drops the draft."""
    if content is not None:
        session.merge(Draft(author_id=author_id, scenario_id=scenario_id, slot=slot, content=content))
    elif draft := session.get(Draft, (author_id, scenario_id, slot)):
        session.delete(draft)
