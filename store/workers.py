"""Queries about the processes that transcribe."""

from datetime import timedelta

from sqlalchemy import bindparam, delete
from sqlmodel import Session, col, select

from store.tables import Worker, now
from store.vocabulary import WorkerState

LEASE = timedelta(seconds=10)
IS_ALIVE = col(Worker.seen_at) > bindparam("since", callable_=lambda: now() - LEASE)
_LATEST = (
    select(Worker)
    .where(IS_ALIVE)
    .order_by(col(Worker.state) != WorkerState.READY, col(Worker.seen_at).desc())
)


def report(session: Session, worker: Worker) -> None:
    """Stores the worker's state, which renews its lease."""
    session.exec(delete(Worker).where(~IS_ALIVE, col(Worker.id) != worker.id))
    session.merge(worker).seen_at = now()


def latest(session: Session) -> Worker | None:
    """One that is ready, if there is any."""
    return session.exec(_LATEST).first()
