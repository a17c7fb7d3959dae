"""Gives each person a scenario that needs them, and keeps it from others for as long as they are at it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlmodel import Session, col

from annotator.project import Project
from store import claims, loose_ends, people, queues, scenarios
from store.errors import LongtailError
from store.tables import Claim, Person, now
from store.vocabulary import ClaimKind, Language, Work


class Outlook(NamedTuple):
    next_id: str | None
    is_taken: bool  # others hold the open scenario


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
            person = people.named(session, self.name)
            outlook, follows = self._plan(session, person, scenario_id, ahead=ahead)
            held = self._fresh_leases(session, _id(person))
            if person and follows.items() <= held.items():  # so that most looks write nothing
                return outlook
        with self.project.database.writing() as session:
            person_id = people.acting_as(session, self.name, self.work.role, self.work.language)
            person = person or people.get(session, self.name)
            queue = _queue(self.project, session, person, self.work)
            # The search ran without the lock, so someone may have been faster.
            if not all(queue.needs(session, person_id, id_) for id_ in follows.keys() - held.keys()):
                outlook, follows = self._plan(session, person, scenario_id, ahead=ahead)
            claims.lease(session, person_id, self.work, self._desk, follows)
        return outlook

    def progress(self) -> tuple[int, int]:
        """Scenarios done, and in all."""
        with self.project.database.reading() as session:
            person = people.named(session, self.name)
            return _queue(self.project, session, person, self.work).progress(session, _id(person))

    @property
    def _desk(self) -> str:
        return self.desk or self.name

    def _plan(
        self, session: Session, person: Person | None, open_id: str | None, *, ahead: bool
    ) -> tuple[Outlook, dict[str, str | None]]:
        """With the scenarios to hold, each with the one that it follows."""
        queue, person_id = _queue(self.project, session, person, self.work), _id(person)
        follows: dict[str, str | None] = {}
        if open_id and queue.needs(session, person_id, open_id):
            follows[open_id] = None
        is_taken = bool(open_id and not follows and queue.is_taken(session, person_id, open_id))
        next_id = (
            next(filter(None, self._candidates(session, queue, person_id, open_id)), None) if ahead else None
        )
        if next_id:
            follows[next_id] = open_id
        return Outlook(next_id, is_taken), follows

    def _candidates(
        self, session: Session, queue: queues.Queue, person_id: int, open_id: str | None
    ) -> Iterator[str | None]:
        """What came back, then what is assigned, then what this desk has fetched ahead, then the rest."""
        held = [
            claim for claim in claims.passing(session, person_id, self.work) if claim.scenario_id != open_id
        ]

        def still_open(found: Iterator[Any]) -> Iterator[str]:
            ids = sorted((claim.scenario_id for claim in found), key=lambda id_: (id_ < (open_id or ""), id_))
            return (id_ for id_ in ids if queue.needs(session, person_id, id_))

        yield from still_open(claim for claim in held if claim.kind is ClaimKind.RETURN)
        if claims.has_assignment(session, person_id, self.work):
            yield queue.next_assigned(session, person_id, open_id)
        yield from still_open(c for c in held if open_id and (c.desk, c.follows_id) == (self._desk, open_id))
        yield queue.next_free(session, person_id, open_id)

    def _fresh_leases(self, session: Session, person_id: int) -> dict[str, str | None]:
        fresh_until = now() + claims.LEASE / 2
        return {
            claim.scenario_id: claim.follows_id
            for claim in claims.passing(session, person_id, self.work)
            if claim.kind is ClaimKind.LEASE and claim.expires_at and claim.expires_at > fresh_until
        }


def agenda(
    project: Project, name: str, scenario_id: str, language: Language, desk: str = ""
) -> dict[str, object]:
    """Where an expert goes after this scenario, and what earlier work needs a look."""
    with project.database.reading() as session:
        to_check = loose_ends.to_check(session, people.find(session, name), language)
    outlook = Tasks(project, name, Work(language), desk).look(scenario_id)
    return outlook._asdict() | {"to_check": [end._asdict() for end in to_check]}


def assign(project: Project, name: str, work: Work, scenario_ids: Collection[str]) -> int:
    """They come first for this person, and their place is kept. Returns how many need this person now."""
    with project.database.writing() as session:
        people.get(session, name)
        person_id = people.acting_as(session, name, work.role, work.language)
        if unknown := set(scenario_ids) - scenarios.ids(session):
            scenarios.get(session, min(unknown))
        queue = _queue(project, session, people.get(session, name), work)
        wanted = queue.open_ids(session, person_id) & set(scenario_ids)
        if not wanted:
            raise LongtailError(f"None of these scenarios leaves such work for {name}.")
        claims.assign(session, person_id, work, wanted)
        return len(wanted)


def unassign(project: Project, name: str, work: Work, scenario_ids: Collection[str]) -> int:
    with project.database.writing() as session:
        person_id = people.get(session, name).id
        assigned = claims.assigned_ids(session, person_id, work) & set(scenario_ids)
        claims.give_up(session, person_id, work, col(Claim.scenario_id).in_(assigned))
        return len(assigned)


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
