"""Nothing is overwritten: an edit is a new row that takes over from the current one."""

from typing import Any, TypeVar

from sqlmodel import Session, col, select

from store.tables import Answer, Reference, Revision, now
from store.vocabulary import Verdict

Row = TypeVar("Row", Answer, Reference)


def add(session: Session, revision: Row, current: Row | None, *, takes_over: bool) -> None:
    """A revision that does not take over is kept all the same: once, however often it is sent."""
    if current and not takes_over and _is_kept(session, revision, current):
        return
    if current and takes_over:
        current.is_current = False
        session.flush()  # before the insert, or the index would see two current rows
    revision.is_current = takes_over
    session.add(revision)
    session.flush()


def copy(revision: Row, **changes: Any) -> Row:
    """A new one with the same author and content, which nobody has reviewed."""
    return type(revision)(**_content(revision) | changes)


def judge(revision: Revision, reviewer_id: int, verdict: Verdict, note: str | None = None) -> None:
    revision.sqlmodel_update(
        {"verdict": verdict, "note": note, "reviewer_id": reviewer_id, "reviewed_at": now()}
    )
    if isinstance(revision, Answer) and revision.open_doubt and verdict is Verdict.ACCEPTED:
        revision.confirmer_id = reviewer_id


def _is_kept(session: Session, revision: Row, current: Row) -> bool:
    table = type(revision)
    since = select(table).where(table.scenario_id == current.scenario_id, col(table.id) > current.id)
    return any(
        (_content(one), one.editor_id) == (_content(revision), revision.editor_id)
        for one in session.exec(since)
    )


def _content(revision: Revision) -> dict[str, Any]:
    return revision.model_dump(exclude=set(Revision.model_fields))
