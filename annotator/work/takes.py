"""Records takes piece by piece. Every step can be repeated, so a recorder may simply try again.

`by` names the account that asks, where people sign in. A take that has begun is its speaker's to finish.
"""

import itertools
import uuid

from sqlmodel import Session

from annotator.project import Project
from annotator.work.asking import Slot, ask, is_ended
from store import answers, people, takes
from store.errors import LongtailError
from store.tables import Chunk, Take
from store.vocabulary import Role, TakeState


def begin(project: Project, slot: Slot, take_id: str) -> None:
    with project.database.writing() as session:
        if session.get(Take, take_id) is None:
            session.add(_new_take(session, slot, take_id))


def add_chunk(project: Project, take_id: str, sequence: int, audio: bytes) -> None:
    """Chunks count from 0, and may come in any order."""
    if refusal := add_chunks(project, [takes.Piece(take_id, sequence, audio)])[0]:
        raise refusal


def add_chunks(project: Project, pieces: list[takes.Piece]) -> list[LongtailError | None]:
    """In one transaction. Returns each one's refusal, if any."""
    with project.database.writing() as session:
        return takes.add_chunks(session, pieces)


def end(project: Project, take_id: str, chunk_count: int | None = None, by: str | None = None) -> None:
    """Queues the take. Without a count, takes what there is of one that was cut off or discarded."""
    with project.database.writing() as session:
        take = takes.own(session, take_id, by)
        arrived = takes.sequences(session, take_id)
        # A gap would go unnoticed later: the decoder just skips it.
        unbroken = next(sequence for sequence in itertools.count() if sequence not in arrived)
        if unbroken < (chunk_count or 1):
            raise LongtailError(f"Piece {unbroken + 1} of this recording has not arrived.")
        if not is_ended(take):
            take.state = TakeState.WAITING


def discard(project: Project, take_id: str, by: str | None = None) -> None:
    """Sets aside a take that has given no text. Its audio stays, and it can still be ended."""
    with project.database.writing() as session:
        take = takes.own(session, take_id, by)
        if take.state is not TakeState.TRANSCRIBED:
            take.state = TakeState.DISCARDED


def sound(project: Project, take_id: str, by: str | None = None) -> bytes:
    """The audio file, as it was recorded."""
    with project.database.reading() as session:
        may_hear_all = by and {Role.REVIEWER, Role.ADMIN} & set(people.get(session, by).roles or ())
        return takes.audio(session, takes.own(session, take_id, None if may_hear_all else by).id)


def add_whole(project: Project, slot: Slot, audio: bytes) -> str:
    """Stores an audio file as a waiting take, and returns its id."""
    with project.database.writing() as session:
        take = _new_take(session, slot, uuid.uuid4().hex)
        take.state = TakeState.WAITING
        session.add(take)
        session.flush()
        session.add(Chunk(take_id=take.id, sequence=0, audio=audio))
    return take.id


def _new_take(session: Session, slot: Slot, take_id: str) -> Take:
    asked = ask(session, slot)
    current = answers.current(session, asked)
    return Take(**asked.as_asked(), id=take_id, replaces_id=current.id if current else None)
