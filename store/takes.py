"""Queries about takes: their audio, and the queue of those without a transcript."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, exists, func, insert
from sqlmodel import Session, col, select

from store import workers
from store.errors import Forbidden, LongtailError
from store.people import PERSON
from store.tables import Chunk, Person, Take, Worker
from store.vocabulary import TakeState

MAX_ATTEMPTS = 3
_UNKNOWN = "This project has no take {}."
IS_WAITING = col(Take.state) == TakeState.WAITING
HAS_AUDIO = exists().where(col(Chunk.take_id) == Take.id)

_OF_AUTHOR = (
    select(Take)
    .where(Take.scenario_id == bindparam("scenario"), col(Take.author_id) == PERSON, HAS_AUDIO)
    .order_by(col(Take.created_at))
)
_WAITING_COUNT = select(func.count()).select_from(Take).where(IS_WAITING)
_IS_HELD = exists().where(
    col(Worker.id) == Take.worker_id, col(Worker.id) != bindparam("worker"), workers.IS_ALIVE
)
_NEXT_WAITING = select(Take).where(IS_WAITING, ~_IS_HELD).order_by(col(Take.created_at)).limit(1)
_IS_SENT_AGAIN = (col(Chunk.take_id) == Take.id) & col(Chunk.sequence).in_(
    bindparam("sequences", expanding=True)
)
_RECEPTION = (
    select(Take.id, col(Take.state), Person.name, Chunk.sequence)
    .join_from(Take, Person)
    .outerjoin(Chunk, _IS_SENT_AGAIN)
    .where(col(Take.id).in_(bindparam("takes", expanding=True)))
)
_ADD_CHUNK = insert(Chunk)


class Piece(NamedTuple):
    take_id: str
    sequence: int
    audio: bytes
    by: str | None = None  # the account that sends it, where people sign in


def get(session: Session, take_id: str) -> Take:
    if take := session.get(Take, take_id):
        return take
    raise LongtailError(_UNKNOWN.format(take_id))


def own(session: Session, take_id: str, by: str | None) -> Take:
    """by is the account that asks, where people sign in."""
    take = get(session, take_id)
    if by and (refusal := _refusal(take_id, session.get_one(Person, take.author_id).name, by)):
        raise refusal
    return take


def _refusal(take_id: str, speaker: str | None, by: str | None) -> LongtailError | None:
    if speaker is None:
        return LongtailError(_UNKNOWN.format(take_id))
    return None if by in (None, speaker) else Forbidden("This take is someone else's.")


def of_author(session: Session, author_id: int, scenario_id: str) -> Sequence[Take]:
    """Oldest first, leaving out those that never got any audio."""
    return session.exec(_OF_AUTHOR, params={"scenario": scenario_id, "person": author_id}).all()


def with_audio(session: Session, scenario_id: str) -> Sequence[Take]:
    return session.exec(select(Take).where(Take.scenario_id == scenario_id, HAS_AUDIO)).all()


def count_waiting(session: Session) -> int:
    return session.exec(_WAITING_COUNT).one()


def add_chunks(session: Session, pieces: Sequence[Piece]) -> list[LongtailError | None]:
    """Returns each one's refusal, if any. Without the ORM, since every speaker sends two a second."""
    wanted = {"takes": [piece.take_id for piece in pieces], "sequences": [piece.sequence for piece in pieces]}
    found = session.connection().execute(_RECEPTION, wanted).all()
    speaker_of, known = {row.id: row.name for row in found}, {(row.id, row.sequence) for row in found}
    refusals = [_refusal(piece.take_id, speaker_of.get(piece.take_id), piece.by) for piece in pieces]
    new = {
        piece[:2]: {"take_id": piece.take_id, "sequence": piece.sequence, "audio": piece.audio}
        for piece, refusal in zip(pieces, refusals, strict=True)
        if not refusal and piece[:2] not in known
    }
    if new:
        session.connection().execute(_ADD_CHUNK, list(new.values()))
    # Someone ended these from another tab; their own recorders will end them again, with more to hear.
    ended_ids = {row.id for row in found if row.state is not TakeState.RECORDING}
    for take_id in ended_ids & {take_id for take_id, _ in new}:
        get(session, take_id).sqlmodel_update(
            {"state": TakeState.RECORDING, "worker_id": None, "attempts": 0}
        )
    return refusals


def sequences(session: Session, take_id: str) -> set[int]:
    return set(session.exec(select(Chunk.sequence).where(Chunk.take_id == take_id)))


def audio(session: Session, take_id: str) -> bytes:
    chunks = select(Chunk.audio).where(Chunk.take_id == take_id).order_by(col(Chunk.sequence))
    return b"".join(session.exec(chunks))


def next_waiting(session: Session, worker_id: str) -> Take | None:
    """The oldest that no other living worker holds."""
    return session.exec(_NEXT_WAITING, params={"worker": worker_id}).first()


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
