"""Gives each person a scenario that needs them, and keeps it from others for as long as they are at it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlmodel import Session

from annotator.project import Project
from store import claims, loose_ends, people, queues, scenarios
from store.errors import LongtailError
from store.tables import Person, now
from store.vocabulary import ClaimKind, Language, Work


class Outlook(NamedTuple):
    next_id: str | None
    is_taken: bool  # others hold the open scenario


class _Plan(NamedTuple):
    outlook: Outlook
    person: Person | None
    follows: dict[str, str | None]  # the scenarios to hold, each with the one that it follows
    held: dict[str, str | None]  # likewise, those whose lease needs no renewal yet


@dataclass(frozen=True)
class Tasks:
    """One person's work of one kind."""

    project: Project
    name: str
    work: Work
    desk: str = ""  # names the tab or terminal, whose earlier leases end when it takes new ones

    def next_after(self, scenario_id: str | None) -> str | None:
        """Leases it."""
        return self.look(scenario_id).next_id

    def stay(self, scenario_id: str) -> bool:
        """Takes or renews the lease. False if others hold the scenario, which forbids nothing."""
        return not self.look(scenario_id, ahead=False).is_taken

    def look(self, scenario_id: str | None, *, ahead: bool = True) -> Outlook:
        """Leases the open scenario if it needs this person, and with ahead the next one too."""
        with self.project.database.reading() as session:
            plan = self._plan(session, people.named(session, self.name), scenario_id, ahead=ahead)
        return self._lease(plan, scenario_id, ahead=ahead)

    def progress(self) -> tuple[int, int]:
        """Scenarios done, and in all."""
        with self.project.database.reading() as session:
            person = people.named(session, self.name)
            return _queue(self.project, session, person, self.work).progress(session, _id(person))

    @property
    def _desk(self) -> str:
        return self.desk or self.name

    def _plan(self, session: Session, person: Person | None, open_id: str | None, *, ahead: bool) -> _Plan:
        queue, person_id = _queue(self.project, session, person, self.work), _id(person)
        own_claims = claims.held(session, person_id, self.work)
        follows: dict[str, str | None] = {}
        if open_id and queue.needs(session, person_id, open_id):
            follows[open_id] = None
        is_taken = bool(open_id and not follows and queue.is_taken(session, person_id, open_id))
        candidates = self._candidates(session, queue, person_id, open_id, own_claims) if ahead else ()
        if next_id := next(filter(None, candidates), None):
            follows[next_id] = open_id
        held = {
            claim.scenario_id: claim.follows_id
            for claim in own_claims
            if claim.kind is ClaimKind.LEASE and claim.expires_at > now() + claims.LEASE / 2
        }
        return _Plan(Outlook(next_id, is_taken), person, follows, held)

    def _candidates(
        self, session: Session, queue: queues.Queue, person_id: int, open_id: str | None, own: Sequence[Any]
    ) -> Iterator[str | None]:
        """What came back, then what is assigned, then what this desk has fetched ahead, then the rest."""

        def still_open(found: Iterator[Any]) -> Iterator[str]:
            ids = sorted((claim.scenario_id for claim in found), key=lambda id_: (id_ < (open_id or ""), id_))
            return (id_ for id_ in ids if id_ != open_id and queue.needs(session, person_id, id_))

        yield from still_open(claim for claim in own if claim.kind is ClaimKind.RETURN)
        if any(claim.kind is ClaimKind.ASSIGNMENT for claim in own):
            yield queue.next_assigned(session, person_id, open_id)
        yield from still_open(c for c in own if open_id and (c.desk, c.follows_id) == (self._desk, open_id))
        yield queue.next_free(session, person_id, open_id)

    def _lease(self, plan: _Plan, open_id: str | None, *, ahead: bool) -> Outlook:
        if plan.person and plan.follows.items() <= plan.held.items():  # so that most looks write nothing
            return plan.outlook
        with self.project.database.writing() as session:
            person = plan.person or people.get_or_add(session, self.name)
            people.permitted(person, self.work.role, self.work.language)
            queue = _queue(self.project, session, person, self.work)
            # The search ran without the lock, so someone may have been faster.
            if not all(
                queue.needs(session, person.id, id_) for id_ in plan.follows.keys() - plan.held.keys()
            ):
                plan = self._plan(session, person, open_id, ahead=ahead)
            claims.lease(session, person.id, self.work, self._desk, plan.follows)
        return plan.outlook


def agenda(
    project: Project, name: str, scenario_id: str, language: Language, desk: str = ""
) -> dict[str, object]:
    """Where an expert goes after this scenario, and what earlier work needs a look."""
    todo = Tasks(project, name, Work(language), desk)
    with project.database.reading() as session:
        plan = todo._plan(session, people.named(session, name), scenario_id, ahead=True)
        to_check = loose_ends.to_check(session, _id(plan.person), language)
    outlook = todo._lease(plan, scenario_id, ahead=True)
    return outlook._asdict() | {"to_check": [end._asdict() for end in to_check]}


def assign(project: Project, name: str, work: Work, scenario_ids: Collection[str]) -> int:
    """They come first for this person, and their place is kept. Returns how many need this person now."""
    with project.database.writing() as session:
        person = people.permitted(people.get(session, name), work.role, work.language)
        if unknown := set(scenario_ids) - scenarios.ids(session):
            scenarios.get(session, min(unknown))
        wanted = _queue(project, session, person, work).open_ids(session, person.id) & set(scenario_ids)
        if not wanted:
            raise LongtailError(f"None of these scenarios leaves such work for {name}.")
        claims.assign(session, person.id, work, wanted)
        return len(wanted)


def unassign(project: Project, name: str, work: Work, scenario_ids: Collection[str]) -> int:
    with project.database.writing() as session:
        return claims.unassign(session, people.get(session, name).id, work, scenario_ids)


def titles(project: Project, around_id: str = "") -> dict[str, str]:
    with project.database.reading() as session:
        return scenarios.titles(session, around_id)


def count(project: Project) -> int:
    with project.database.reading() as session:
        return scenarios.count(session, scenarios.IS_INCLUDED)


def _queue(project: Project, session: Session, person: Person | None, work: Work) -> queues.Queue:
    if language := work.language:
        return queues.to_answer(language, project.settings.wanted_traces.get(language, 0))
    if work is Work.REFERENCES:
        return queues.to_draw()
    languages = tuple(language for language in Language if not person or people.works_in(person, language))
    return queues.to_review(languages, is_team=people.is_team(session))


def _id(person: Person | None) -> int:
    return person.id if person else people.NOBODY
