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
_IS_OWN = (col(Claim.person_id) == PERSON) & (col(Claim.work) == sa.bindparam("work"))
_IS_ASSIGNED = _IS_OWN & (col(Claim.kind) == ClaimKind.ASSIGNMENT)
_DROP_OUTDATED = sa.delete(Claim).where(
    sa.or_(
        _HAS_LAPSED,
        (col(Claim.desk) == sa.bindparam("left_desk")) & ~_has_take(),
        _IS_OWN
        & (col(Claim.kind) == ClaimKind.LEASE)
        & col(Claim.scenario_id).in_(sa.bindparam("renewed_ids", expanding=True)),
    )
)
_UNASSIGN = sa.delete(Claim).where(_IS_ASSIGNED, col(Claim.scenario_id) == sa.bindparam("scenario"))
_INSERT = sa.insert(Claim)
_ROWS = sa.select(*sa.inspect(Claim).columns)
_HELD = sa.union_all(
    _ROWS.where(
        _IS_OWN, col(Claim.kind).in_([ClaimKind.LEASE, ClaimKind.RETURN]), col(Claim.expires_at) >= NOW
    ),
    sa.select(_ROWS.where(_IS_ASSIGNED).limit(sa.literal_column("1")).subquery()),
)
ASSIGNED_IDS = select(Claim.scenario_id).where(_IS_ASSIGNED)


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


def held(session: Session, person_id: int, work: Work) -> Sequence[Any]:
    """Rows with the columns of Claim: someone's leases and returns, which are few, and one assignment."""
    return session.connection().execute(_HELD, {"person": person_id, "work": work, "now": now()}).all()


def lease(session: Session, person_id: int, work: Work, desk: str, follows: dict[str, str | None]) -> None:
    """follows has the scenarios to hold. The desk lets go of its others, unless someone has spoken there."""
    session.connection().execute(
        _DROP_OUTDATED,
        {"now": now(), "left_desk": desk, "person": person_id, "work": work, "renewed_ids": list(follows)},
    )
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


def _assigned_ids(session: Session, person_id: int, work: Work) -> set[str]:
    return set(session.connection().scalars(ASSIGNED_IDS, {"person": person_id, "work": work}))


def assign(session: Session, person_id: int, work: Work, scenario_ids: Collection[str]) -> None:
    terms: dict[str, Any] = {"work": work, "person_id": person_id, "kind": ClaimKind.ASSIGNMENT}
    new_ids = set(scenario_ids) - _assigned_ids(session, person_id, work)
    session.add_all(Claim(scenario_id=scenario_id, **terms) for scenario_id in new_ids)


def unassign(session: Session, person_id: int, work: Work, scenario_ids: Collection[str]) -> int:
    """Returns how many were assigned. Row by row, as they may be more than one statement can name."""
    ids = _assigned_ids(session, person_id, work) & set(scenario_ids)
    if rows := [{"person": person_id, "work": work, "scenario": id_} for id_ in ids]:
        session.connection().execute(_UNASSIGN, rows)
    return len(ids)


def give_up(session: Session, person_id: int, work: Work, *conditions: sa.ColumnElement[bool]) -> None:
    """Assignments and returns. A lease ends by itself."""
    own = (col(Claim.person_id) == person_id, col(Claim.work) == work, col(Claim.kind) != ClaimKind.LEASE)
    session.connection().execute(sa.delete(Claim).where(*own, *conditions))
