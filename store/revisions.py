"""Nothing is overwritten: an edit is a new row that takes over from the current one."""

from typing import TypeVar

from sqlmodel import Session

from store.tables import Answer, Reference

Revision = TypeVar("Revision", Answer, Reference)


def add(session: Session, revision: Revision, current: Revision | None, *, takes_over: bool) -> None:
    """A revision that does not take over is kept all the same."""
    if current and takes_over:
        current.is_current = False
        session.flush()  # before the insert, or the index would see two current rows
    revision.is_current = takes_over
    session.add(revision)
    session.flush()
