"""Makes and finds the secrets of sign-in links and sessions. Only their digests are stored."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, delete
from sqlmodel import Session, col, select

from store.tables import Person, Token, now
from store.vocabulary import TokenKind

LIFETIMES = {TokenKind.LINK: timedelta(days=3), TokenKind.SESSION: timedelta(days=90)}

_VALID = (
    select(Token, Person)
    .join(Person)
    .where(
        Token.digest == bindparam("digest"),
        Token.kind == bindparam("kind"),
        Token.expires_at > bindparam("now"),
    )
)


def issue(session: Session, person_id: int, kind: TokenKind) -> str:
    session.exec(delete(Token).where(col(Token.expires_at) < now()))
    secret = secrets.token_hex(24)  # in hex, which no chat takes for markup
    session.add(
        Token(digest=_digest(secret), kind=kind, person_id=person_id, expires_at=now() + LIFETIMES[kind])
    )
    return secret


def find(session: Session, secret: str, kind: TokenKind) -> tuple[Token, Person] | None:
    return session.exec(_VALID, params={"digest": _digest(secret), "kind": kind, "now": now()}).first()


def valid(session: Session) -> Sequence[Token]:
    return session.exec(select(Token).where(Token.expires_at > now()).order_by(col(Token.id))).all()


def _digest(secret: str) -> str:
    """A random secret of this length needs no salt or slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
