"""Queries about takes: their audio, and the queue of those without a transcript."""

from collections.abc import Sequence

from sqlalchemy import exists, func
from sqlmodel import Session, col, select

from store import workers
from store.errors import LongtailError
from store.tables import Chunk, Take, Worker
from store.vocabulary import TakeState

MAX_ATTEMPTS = 3
IS_WAITING = col(Take.state) == TakeState.WAITING
HAS_AUDIO = exists().where(col(Chunk.take_id) == Take.id)


def get(session: Session, take_id: str) -> Take:
    if take := session.get(Take, take_id):
        return take
    raise LongtailError(f"This project has no take {take_id}.")


def of_author(session: Session, author_id: int, scenario_id: str) -> Sequence[Take]:
    """Oldest first, leaving out those that never got any audio."""
    query = select(Take).where(Take.scenario_id == scenario_id, Take.author_id == author_id, HAS_AUDIO)
    return session.exec(query.order_by(col(Take.created_at))).all()


def with_audio(session: Session, scenario_id: str) -> Sequence[Take]:
    return session.exec(select(Take).where(Take.scenario_id == scenario_id, HAS_AUDIO)).all()


def count_waiting(session: Session) -> int:
    return session.exec(select(func.count()).select_from(Take).where(IS_WAITING)).one()


def sequences(session: Session, take_id: str) -> set[int]:
    return set(session.exec(select(Chunk.sequence).where(Chunk.take_id == take_id)))


def audio(session: Session, take_id: str) -> bytes:
    chunks = select(Chunk.audio).where(Chunk.take_id == take_id).order_by(col(Chunk.sequence))
    return b"".join(session.exec(chunks))


def next_waiting(session: Session, worker_id: str) -> Take | None:
    """The oldest that no other living worker holds."""
    held = exists().where(col(Worker.id) == Take.worker_id, col(Worker.id) != worker_id, workers.is_alive())
    return session.exec(select(Take).where(IS_WAITING, ~held).order_by(col(Take.created_at)).limit(1)).first()


def lease(session: Session, worker_id: str) -> Take | None:
    while take := next_waiting(session, worker_id):
        if take.attempts < MAX_ATTEMPTS:
            take.worker_id = worker_id
            take.attempts += 1
            return take
        fail(take, f"transcription stopped {MAX_ATTEMPTS} times on this take")
    return None


def fail(take: Take, problem: str) -> None:
    take.state, take.problem = TakeState.FAILED, problem
