"""Queries about who holds which task: by a lease, by an assignment, or because their work came back."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, select

from store import takes
from store.people import PERSON
from store.tables import Claim, Scenario, Take, now
from store.vocabulary import ClaimKind, Work

LEASE = timedelta(minutes=2)  # an open page renews it while its person is there
RETURN = timedelta(days=7)
NOW = sa.bindparam("now", type_=sa.inspect(Claim).columns.expires_at.type)


def _has_take(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    same_place = (
        col(Take.scenario_id) == Claim.scenario_id,
        col(Take.author_id) == Claim.person_id,
        col(Take.language) == Claim.work,
    )
    return sa.exists().where(*same_place, *conditions).correlate(Claim)


# However long the backlog, a scenario is not given away while its answers are on their way.
_HAS_LAPSED = (
    col(Claim.expires_at).is_not(None) & (col(Claim.expires_at) < NOW) & ~_has_take(takes.IS_WAITING)
)
_DROP_LAPSED = sa.delete(Claim).where(_HAS_LAPSED)
_DROP_LEFT = sa.delete(Claim).where(col(Claim.desk) == sa.bindparam("left_desk"), ~_has_take())
_DROP_LEASES = sa.delete(Claim).where(
    col(Claim.person_id) == PERSON,
    col(Claim.work) == sa.bindparam("work"),
    col(Claim.kind) == ClaimKind.LEASE,
    col(Claim.scenario_id).in_(sa.bindparam("ids", expanding=True)),
)
ASSIGNED_IDS = select(Claim.scenario_id).where(
    col(Claim.person_id) == PERSON,
    col(Claim.work) == sa.bindparam("work"),
    col(Claim.kind) == ClaimKind.ASSIGNMENT,
)
_ASSIGNED_ONE = ASSIGNED_IDS.limit(1)
_INSERT = sa.insert(Claim)
_PASSING = sa.select(*sa.inspect(Claim).columns).where(
    col(Claim.person_id) == PERSON,
    col(Claim.work) == sa.bindparam("work"),
    col(Claim.kind).in_([ClaimKind.LEASE, ClaimKind.RETURN]),
    col(Claim.expires_at) >= NOW,
)


def _holds(work: Work) -> sa.ColumnElement[bool]:
    return (col(Claim.scenario_id) == Scenario.id) & (col(Claim.work) == work) & ~_HAS_LAPSED


def count_rivals(work: Work, *conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[int]:
    """The people besides the PERSON who hold a scenario, within a query of scenarios."""
    query = sa.select(sa.func.count(sa.distinct(col(Claim.person_id))))
    others = query.where(_holds(work), col(Claim.person_id) != PERSON, *conditions)
    return others.correlate(Scenario).scalar_subquery()


def is_held(work: Work, *kinds: ClaimKind) -> sa.ColumnElement[bool]:
    """A condition on scenarios: by the PERSON."""
    own = (col(Claim.person_id) == PERSON, col(Claim.kind).in_(kinds))
    return sa.exists().where(_holds(work), *own).correlate(Scenario)


def passing(session: Session, person_id: int, work: Work) -> Sequence[Any]:
    """Someone's leases and returns, which are few, as rows with the columns of Claim."""
    return session.connection().execute(_PASSING, {"person": person_id, "work": work, "now": now()}).all()


def lease(session: Session, person_id: int, work: Work, desk: str, follows: dict[str, str | None]) -> None:
    """follows has the scenarios to hold. The desk lets go of its others, unless someone has spoken there."""
    session.connection().execute(_DROP_LAPSED, {"now": now()})
    session.connection().execute(_DROP_LEFT, {"left_desk": desk})
    session.connection().execute(_DROP_LEASES, {"person": person_id, "work": work, "ids": list(follows)})
    terms: dict[str, Any] = {"work": work, "person_id": person_id, "desk": desk, "expires_at": now() + LEASE}
    rows = [
        terms | {"scenario_id": id_, "kind": ClaimKind.LEASE, "follows_id": open_id}
        for id_, open_id in follows.items()
    ]
    if rows:
        session.connection().execute(_INSERT, rows)


def return_to(session: Session, person_id: int, work: Work, scenario_id: str) -> None:
    terms: dict[str, Any] = {"work": work, "person_id": person_id, "expires_at": now() + RETURN}
    session.merge(Claim(scenario_id=scenario_id, kind=ClaimKind.RETURN, **terms))


def has_assignment(session: Session, person_id: int, work: Work) -> bool:
    return session.connection().scalar(_ASSIGNED_ONE, {"person": person_id, "work": work}) is not None


def assigned_ids(session: Session, person_id: int, work: Work) -> set[str]:
    return set(session.connection().scalars(ASSIGNED_IDS, {"person": person_id, "work": work}))


def assign(session: Session, person_id: int, work: Work, scenario_ids: Collection[str]) -> None:
    terms: dict[str, Any] = {"work": work, "person_id": person_id, "kind": ClaimKind.ASSIGNMENT}
    new_ids = set(scenario_ids) - assigned_ids(session, person_id, work)
    session.add_all(Claim(scenario_id=scenario_id, **terms) for scenario_id in new_ids)


def give_up(session: Session, person_id: int, work: Work, *conditions: sa.ColumnElement[bool]) -> int:
    """Assignments and returns. A lease ends by itself."""
    own = (col(Claim.person_id) == person_id, col(Claim.work) == work, col(Claim.kind) != ClaimKind.LEASE)
    return session.connection().execute(sa.delete(Claim).where(*own, *conditions)).rowcount
