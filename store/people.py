"""Queries about people: authors, and those of them who have an account."""

from sqlalchemy import Integer, bindparam, exists
from sqlmodel import Session, col, select

from store.errors import Forbidden, LongtailError
from store.tables import Person
from store.vocabulary import Language, Role

MAX_NAME_CHARACTERS = 80
NOBODY = 0
"""The id of someone who has stored nothing yet. No row has it, so their queries find nothing."""

PERSON = bindparam("person", type_=Integer)
"""Stands for someone's id in a query that is built once, since building it takes longer than running it."""

_NAMED = select(Person).where(Person.name == bindparam("name"))
_ID = _NAMED.with_only_columns(col(Person.id))
HAS_ACCOUNTS = select(exists().where(col(Person.roles).is_not(None)))


def find(session: Session, name: str) -> int:
    return session.connection().scalar(_ID, {"name": _tidy(name)}) or NOBODY


def named(session: Session, name: str) -> Person | None:
    return session.exec(_NAMED, params={"name": _tidy(name)}).first()


def get(session: Session, name: str) -> Person:
    if person := named(session, name):
        return person
    raise LongtailError(
        f"This project knows nobody called {name!r}; `longtail user list` shows who it knows."
    )


def get_or_add(session: Session, name: str) -> Person:
    if not (person := named(session, name)):
        session.add(person := Person(name=_tidy(name)))
        session.flush()
    return person


def acting_as(session: Session, name: str, role: Role, language: Language | None = None) -> int:
    """Their id, if they may do this."""
    return permitted(get_or_add(session, name), role, language).id


def permitted(person: Person, role: Role, language: Language | None) -> Person:
    """Refuses anyone else. A name without an account is free: it comes from the machine's owner."""
    if person.roles is not None and role not in person.roles:
        raise Forbidden(f"This needs the role {role}, which {person.name} does not have.")
    if language and not works_in(person, language):
        raise Forbidden(f"{person.name} works in {', '.join(person.languages or [])}, not in {language}.")
    return person


def reviewing(session: Session, name: str, author_id: int | None, language: Language | None = None) -> int:
    """Their id, if they may judge this author's work."""
    reviewer_id = acting_as(session, name, Role.REVIEWER, language)
    if reviewer_id == author_id and is_team(session):
        raise Forbidden("In a team, nobody reviews their own work.")
    return reviewer_id


def works_in(person: Person, language: Language) -> bool:
    return not person.languages or language in person.languages


def is_team(session: Session) -> bool:
    """Whether anyone has an account. Since accounts are never deleted, a team stays one."""
    return bool(session.exec(HAS_ACCOUNTS).one())


def names(session: Session) -> dict[int | None, str]:
    """By id."""
    return dict(session.exec(select(Person.id, Person.name)).all())


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= MAX_NAME_CHARACTERS and name.isprintable()):
        raise LongtailError(f"A name needs 1 to {MAX_NAME_CHARACTERS} printable characters.")
    return name
