"""Queries about takes: their audio, and the queue of those without a transcript."""

from collections.abc import Sequence

from sqlalchemy import bindparam, exists, func, insert
from sqlmodel import Session, col, select

from store import workers
from store.errors import Forbidden, LongtailError
from store.people import PERSON
from store.tables import Chunk, Person, Take, Worker
from store.vocabulary import TakeState

MAX_ATTEMPTS = 3
NOT_OWN = "This take is someone else's."
IS_WAITING = col(Take.state) == TakeState.WAITING
HAS_AUDIO = exists().where(col(Chunk.take_id) == Take.id)


_OF_AUTHOR = (
    select(Take)
    .where(Take.scenario_id == bindparam("scenario"), col(Take.author_id) == PERSON, HAS_AUDIO)
    .order_by(col(Take.created_at))
)
_WAITING_COUNT = select(func.count()).select_from(Take).where(IS_WAITING)
_HAS_CHUNK = exists().where(col(Chunk.take_id) == Take.id, col(Chunk.sequence) == bindparam("sequence"))
_RECEPTION = select(Person.name, col(Take.state), _HAS_CHUNK).join(Person).where(Take.id == bindparam("take"))
_ADD_CHUNK = insert(Chunk)


def get(session: Session, take_id: str) -> Take:
    if take := session.get(Take, take_id):
        return take
    raise LongtailError(f"This project has no take {take_id}.")


def of_author(session: Session, author_id: int, scenario_id: str) -> Sequence[Take]:
    """Oldest first, leaving out those that never got any audio."""
    return session.exec(_OF_AUTHOR, params={"scenario": scenario_id, "person": author_id}).all()


def with_audio(session: Session, scenario_id: str) -> Sequence[Take]:
    return session.exec(select(Take).where(Take.scenario_id == scenario_id, HAS_AUDIO)).all()


def count_waiting(session: Session) -> int:
    return session.exec(_WAITING_COUNT).one()


def add_chunk(session: Session, take_id: str, sequence: int, audio: bytes, speaker: str | None) -> None:
    """Without the ORM, which would take three times as long: every speaker sends two a second."""
    connection = session.connection()
    found = connection.execute(_RECEPTION, {"take": take_id, "sequence": sequence}).first()
    name, state, has_it = found or (None, get(session, take_id).state, False)
    if speaker not in (None, name):
        raise Forbidden(NOT_OWN)
    if has_it:
        return
    connection.execute(_ADD_CHUNK, {"take_id": take_id, "sequence": sequence, "audio": audio})
    if state is not TakeState.RECORDING:
        # Someone ended it from another tab; its own recorder will end it again, with more to hear.
        get(session, take_id).sqlmodel_update(
            {"state": TakeState.RECORDING, "worker_id": None, "attempts": 0}
        )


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
