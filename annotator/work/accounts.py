"""Accounts, and the links that sign a browser in. There are no passwords."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, delete, select

from annotator.project import Project
from store import bulletins, claims, people, tokens
from store.errors import Forbidden, LongtailError
from store.tables import Person, Token
from store.vocabulary import Language, Role, TokenKind, Work

SIGN_IN_PATH = "/sign-in"
_USUAL_ADDRESS = "http://127.0.0.1:8501"


@dataclass(frozen=True)
class Visitor:
    name: str | None  # None where nobody signs in
    roles: frozenset[Role]
    languages: tuple[Language, ...] = ()  # none for all

    def has(self, *roles: Role) -> bool:
        """Any of them."""
        return not self.roles.isdisjoint(roles)

    def require(self, *roles: Role) -> None:
        if not self.has(*roles):
            raise Forbidden(f"This needs the role {' or '.join(roles)}, which {self.name} does not have.")


OWNER = Visitor(None, frozenset(Role))
"""Someone at the machine itself, while there are no accounts."""


def is_team(project: Project) -> bool:
    return bool(project.database.glance(people.HAS_ACCOUNTS, {})[0])


def add(project: Project, name: str, roles: Collection[Role], languages: Collection[Language] = ()) -> str:
    """Work under this name stays theirs. The first account is also an admin. Returns the name as stored."""
    if not roles:
        raise LongtailError(f"An account needs at least one role: {', '.join(Role)}.")
    with project.database.writing() as session:
        roles = {*roles} if people.is_team(session) else {*roles, Role.ADMIN}
        person = people.get_or_add(session, name)
        if person.roles is not None:
            raise LongtailError(
                f"{person.name} has an account already. `longtail user link` gives a new link, "
                "and `longtail user edit` changes the roles."
            )
        _set(session, person, roles, languages)
        return person.name


def edit(
    project: Project, name: str, roles: Collection[Role] | None, languages: Collection[Language] | None
) -> None:
    """What is None stays. Without any role the account is closed, and its work stays."""
    with project.database.writing() as session:
        person = _holder(session, name)
        _set(
            session,
            person,
            person.roles or () if roles is None else roles,
            person.languages or () if languages is None else languages,
        )
        if not any(Role.ADMIN in (held or ()) for held in session.exec(select(Person.roles))):
            raise LongtailError(f"{person.name} is the last admin. Make someone else one first.")


def link(project: Project, name: str) -> str:
    """For one use."""
    with project.database.writing() as session:
        person = _holder(session, name)
        if not person.roles:
            raise LongtailError(f"The account of {person.name} is closed. Give it a role first.")
        address = project.settings.public_url or bulletins.read(session, "address").get("url", _USUAL_ADDRESS)
        return f"{address.rstrip('/')}{SIGN_IN_PATH}?token={tokens.issue(session, person.id, TokenKind.LINK)}"


def invitee(project: Project, link_secret: str) -> Visitor | None:
    """Whom the link would sign in. It is not spent."""
    return _visitor(project, link_secret, TokenKind.LINK)


def sign_in(project: Project, link_secret: str) -> str | None:
    """Spends the link, and returns the session's secret."""
    with project.database.writing() as session:
        person_id = tokens.spend(session, link_secret, TokenKind.LINK)
        return tokens.issue(session, person_id, TokenKind.SESSION) if person_id else None


def sign_out(project: Project, session_secret: str) -> None:
    with project.database.writing() as session:
        tokens.spend(session, session_secret, TokenKind.SESSION)


def identify(project: Project, session_secret: str, *, is_local: bool) -> Visitor | None:
    """None for someone who must sign in."""
    if session_secret and (found := _visitor(project, session_secret, TokenKind.SESSION)):
        return found
    return OWNER if is_local and not is_team(project) else None


def revoke(project: Project, name: str, token_id: int | None = None) -> int:
    """One of a person's links and sessions, or all. Returns how many."""
    with project.database.writing() as session:
        which = [] if token_id is None else [col(Token.id) == token_id]
        count = _revoke(session, _holder(session, name), *which)
        if which and not count:
            raise LongtailError(f"{name} has no link or session with the number {token_id}.")
        return count


def listing(project: Project) -> list[dict[str, Any]]:
    """Everyone by name. Roles are None for an author without an account."""
    with project.database.reading() as session:
        valid = tokens.valid(session)
        return [
            person.model_dump(exclude={"id"})
            | {
                "tokens": [
                    token.model_dump(mode="json", exclude={"digest", "person_id"})
                    for token in valid
                    if token.person_id == person.id
                ]
            }
            for person in sorted(session.exec(select(Person)), key=lambda person: person.name.casefold())
        ]


def standing(person: dict[str, Any]) -> str:
    """Of someone in the listing: their roles, or why they have none."""
    return "no account" if person["roles"] is None else ", ".join(person["roles"]) or "closed"


def _holder(session: Session, name: str) -> Person:
    person = people.get(session, name)
    if person.roles is None:
        raise LongtailError(f"{person.name} has no account; `longtail user add` makes one.")
    return person


def _set(session: Session, person: Person, roles: Collection[str], languages: Collection[str]) -> None:
    person.roles = [role for role in Role if role in roles]
    person.languages = [language for language in Language if language in languages] or None
    for work in Work:
        if work.role not in roles or (work.language and not people.works_in(person, work.language)):
            claims.give_up(session, person.id, work)
    if not roles:
        _revoke(session, person)


def _revoke(session: Session, person: Person, *conditions: Any) -> int:
    return session.exec(delete(Token).where(col(Token.person_id) == person.id, *conditions)).rowcount


def _visitor(project: Project, secret: str, kind: TokenKind) -> Visitor | None:
    if not (found := tokens.holder(project.database, secret, kind)):
        return None
    name, roles, languages = found
    return Visitor(name, frozenset(map(Role, roles)), tuple(map(Language, languages or ())))
