"""Queries about authors."""

from sqlmodel import Session, select

from store.errors import LongtailError
from store.tables import Person

MAX_NAME_CHARACTERS = 80
NOBODY = 0
"""The id of someone who has stored nothing yet. No row has it, so their queries find nothing."""


def find(session: Session, name: str) -> int:
    return session.exec(select(Person.id).where(Person.name == _tidy(name))).first() or NOBODY


def find_or_add(session: Session, name: str) -> int:
    if person_id := find(session, name):
        return person_id
    person = Person(name=_tidy(name))
    session.add(person)
    session.flush()
    return person.id


def names(session: Session) -> dict[int | None, str]:
    """By id."""
    return dict(session.exec(select(Person.id, Person.name)).all())


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= MAX_NAME_CHARACTERS and name.isprintable()):
        raise LongtailError(f"A name needs 1 to {MAX_NAME_CHARACTERS} printable characters.")
    return name
