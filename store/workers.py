"""Queries about the processes that transcribe."""

from datetime import timedelta

from sqlalchemy import ColumnElement, bindparam, delete
from sqlmodel import Session, col, select

from store.tables import Worker, now
from store.vocabulary import WorkerState

LEASE = timedelta(seconds=10)
_LATEST = (
    select(Worker)
    .where(Worker.seen_at > bindparam("since"))
    .order_by(col(Worker.state) != WorkerState.READY, col(Worker.seen_at).desc())
)


def is_alive() -> ColumnElement[bool]:
    return col(Worker.seen_at) > now() - LEASE


def report(session: Session, worker: Worker) -> None:
    """Stores the worker's state, which renews its lease."""
    session.exec(delete(Worker).where(~is_alive(), col(Worker.id) != worker.id))
    session.merge(worker).seen_at = now()


def latest(session: Session) -> Worker | None:
    """One that is ready, if there is any."""
    return session.exec(_LATEST, params={"since": now() - LEASE}).first()
