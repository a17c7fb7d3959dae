"""Queries about takes: their audio, and the queue of those without a transcript."""

from collections.abc import Sequence

from sqlalchemy import exists, func
from sqlmodel import Session, col, select

from store import answers, revisions, workers
from store.errors import LongtailError
from store.tables import Answer, Chunk, Take, Worker
from store.vocabulary import AnswerOrigin, TakeState

MAX_ATTEMPTS = 3
_IS_WAITING = col(Take.state) == TakeState.WAITING


def get(session: Session, take_id: str) -> Take:
    if take := session.get(Take, take_id):
        return take
    raise LongtailError(f"This project has no take {take_id}.")


def of_author(session: Session, author_id: int, scenario_id: str) -> Sequence[Take]:
    """Oldest first, leaving out those that never got any audio."""
    has_audio = exists().where(col(Chunk.take_id) == Take.id)
    query = select(Take).where(Take.scenario_id == scenario_id, Take.author_id == author_id, has_audio)
    return session.exec(query.order_by(col(Take.created_at))).all()


def count_waiting(session: Session) -> int:
    return session.exec(select(func.count()).select_from(Take).where(_IS_WAITING)).one()


def sequences(session: Session, take_id: str) -> set[int]:
    return set(session.exec(select(Chunk.sequence).where(Chunk.take_id == take_id)))


def audio(session: Session, take_id: str) -> bytes:
    chunks = select(Chunk.audio).where(Chunk.take_id == take_id).order_by(col(Chunk.sequence))
    return b"".join(session.exec(chunks))


def next_waiting(session: Session, worker_id: str) -> Take | None:
    """The oldest that no other living worker holds."""
    held = exists().where(col(Worker.id) == Take.worker_id, col(Worker.id) != worker_id, workers.is_alive())
    return session.exec(
        select(Take).where(_IS_WAITING, ~held).order_by(col(Take.created_at)).limit(1)
    ).first()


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


def complete(session: Session, take: Take, transcript: str, model: str) -> None:
    """Keeps the transcript, and makes it the answer unless its author has given a later one meanwhile."""
    take.transcript, take.model = transcript, model
    take.state = TakeState.TRANSCRIBED if transcript else TakeState.NOTHING_HEARD
    if transcript:
        current = answers.current(session, take)
        spoken = Answer(**take.as_asked(), text=transcript, origin=AnswerOrigin.SPOKEN, take_id=take.id)
        revisions.add(
            session, spoken, current, takes_over=current is None or _predates(session, current, take)
        )


def _predates(session: Session, answer: Answer, take: Take) -> bool:
    if answer.origin is AnswerOrigin.SPOKEN and answer.take_id:
        return get(session, answer.take_id).created_at <= take.created_at
    return answer.id == take.replaces_id
