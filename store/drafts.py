"""Queries about unsaved typing and drawing."""

from typing import Any

from sqlmodel import Session, select

from store.tables import Draft


def of_scenario(session: Session, author_id: int, scenario_id: str) -> dict[str, dict[str, Any]]:
    """By slot."""
    rows = session.exec(select(Draft).where(Draft.author_id == author_id, Draft.scenario_id == scenario_id))
    return {row.slot: row.content for row in rows}


def put(
    session: Session, author_id: int, scenario_id: str, slot: str, content: dict[str, Any] | None
) -> None:
    """None drops the draft."""
    if content is not None:
        session.merge(Draft(author_id=author_id, scenario_id=scenario_id, slot=slot, content=content))
    elif draft := session.get(Draft, (author_id, scenario_id, slot)):
        session.delete(draft)
