"""Makes and finds the secrets of sign-in links and sessions. Only their digests are stored."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, delete
from sqlmodel import Session, col, select

from store.database import Database
from store.tables import Person, Token, now
from store.vocabulary import TokenKind

LIFETIMES = {TokenKind.LINK: timedelta(days=3), TokenKind.SESSION: timedelta(days=90)}

_IS_VALID = (
    col(Token.digest) == bindparam("digest"),
    col(Token.kind) == bindparam("kind"),
    col(Token.expires_at) > bindparam("now"),
)
_HOLDER = select(Person.name, Person.roles, Person.languages).join(Token).where(*_IS_VALID)


def issue(session: Session, person_id: int, kind: TokenKind) -> str:
    session.exec(delete(Token).where(col(Token.expires_at) < now()))
    secret = secrets.token_hex(24)  # in hex, which no chat takes for markup
    session.add(
        Token(digest=_digest(secret), kind=kind, person_id=person_id, expires_at=now() + LIFETIMES[kind])
    )
    return secret


def holder(
    database: Database, secret: str, kind: TokenKind
) -> tuple[str, list[str], list[str] | None] | None:
    """The name, roles and languages of a valid token's person."""
    return database.glance(_HOLDER, _values(secret, kind))  # type: ignore[no-any-return]


def spend(session: Session, secret: str, kind: TokenKind) -> int | None:
    """Deletes a valid token, and returns its person's id."""
    statement = delete(Token).where(*_IS_VALID).returning(col(Token.person_id))
    return session.connection().scalar(statement, _values(secret, kind))


def valid(session: Session) -> Sequence[Token]:
    return session.exec(select(Token).where(Token.expires_at > now()).order_by(col(Token.id))).all()


def _values(secret: str, kind: TokenKind) -> dict[str, object]:
    return {"digest": _digest(secret), "kind": kind, "now": now()}


def _digest(secret: str) -> str:
    """A random secret of this length needs no salt or slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
