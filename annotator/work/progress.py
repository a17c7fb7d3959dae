"""How far a project has come. Each figure names the scenarios that it speaks of."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlmodel import Session, col

from annotator.driving.mms import LABELS
from annotator.driving.questions import language_name
from annotator.project import Project
from annotator.work import selections
from store import people, references, scenarios, takes, traces
from store.tables import Answer, Claim, Scenario, ScenarioAction, Take, Trace
from store.vocabulary import QUESTION_NUMBERS, Action, ClaimKind, Language, ScenarioType, Split, Work

PAUSE = timedelta(minutes=5)
LATEST_ANSWERS = 100
_SHORTEST_S = 60


class Figure(NamedTuple):
    label: str
    amount: int
    where: dict[str, str]  # filters of the list of scenarios
    out_of: int | None = None


class Coverage(NamedTuple):
    scenarios: Figure
    done_and_lacking: list[tuple[Figure, Figure]]  # for each kind of work


class Pace(NamedTuple):
    answers: Figure
    per_hour: float | None
    assigned: Figure


@dataclass(frozen=True)
class Progress:
    works: list[str]
    by_split: list[Coverage]  # all first
    by_type: list[Coverage]
    backlog: list[Figure]
    actions: list[Figure]
    categories: list[Figure]
    overrides: list[Figure]
    corrections: list[Figure]
    paces: list[Pace]


def of_project(project: Project) -> Progress:
    with project.database.reading() as session:
        known = selections.of_project(session, project.settings)
        ids_of = cache(lambda key: scenarios.ids(session, known[key].condition))

        def figure(key: str, label: str = "", out_of: int | None = None) -> Figure:
            return Figure(label or known[key].label, len(ids_of(key)), {"only": key}, out_of)

        works = [*map(Work, project.settings.wanted_traces), Work.REFERENCES]
        in_split, of_type = _groups(session)
        total = len(ids_of("tasks"))
        return Progress(
            works=[language_name(work.language) if work.language else "References" for work in works],
            by_split=[
                _coverage("All", {}, ids_of("tasks"), works, ids_of),
                *(
                    _coverage(split, {"split": split}, in_split[split], works, ids_of)
                    for split in Split
                    if in_split[split]
                ),
            ],
            by_type=[
                _coverage(name[2:], {"type": name}, of_type[name], works, ids_of)
                for name in ScenarioType
                if of_type[name]
            ],
            backlog=list(_backlog(session, figure)),
            actions=_actions(session, total),
            categories=[figure(category, label.title, total) for category, label in LABELS.items()],
            overrides=[
                figure(key, known[key].label.removesuffix(", overridden"), total)
                for key in (f"overridden-{number}" for number in QUESTION_NUMBERS[1:])
            ],
            corrections=_corrections(session),
            paces=_paces(session),
        )


def _groups(session: Session) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    in_split, of_type = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for (split, types), ids in scenarios.by_split_and_types(session, scenarios.IS_TASK).items():
        for group in (in_split[split], *(of_type[name] for name in types)):
            group |= ids
    return in_split, of_type


def _coverage(
    label: str, where: dict[str, str], ids: set[str], works: Iterable[Work], ids_of: Callable[[str], set[str]]
) -> Coverage:
    def pair(work: Work) -> tuple[Figure, Figure]:
        done = len(ids & ids_of(f"has-{work}"))
        return (
            Figure("done", done, where | {"only": f"has-{work}"}, len(ids)),
            Figure("to go", len(ids) - done, where | {"only": f"lacks-{work}"}),
        )

    return Coverage(Figure(label, len(ids), where | {"only": "tasks"}), list(map(pair, works)))


def _backlog(session: Session, figure: Callable[..., Figure]) -> Iterator[Figure]:
    is_included = col(Trace.scenario_id).in_(sa.select(col(Scenario.id)).where(scenarios.IS_INCLUDED))
    sums = [
        sa.func.coalesce(sa.func.sum(one), 0)
        for one in (Trace.doubtful, traces.UNREVIEWED, Trace.sent_back, Trace.stale)
    ]
    ((doubtful, unreviewed, sent_back, stale),) = _rows(session, sums, is_included)

    def drawn(condition: sa.ColumnElement[bool]) -> int:
        return references.count_stored(session, references.IS_CURRENT & condition, scenarios.IS_INCLUDED)

    yield Figure("Takes to transcribe", takes.count_waiting(session), {"only": "untranscribed"})
    yield Figure("Doubtful transcripts", doubtful, {"only": "doubtful"})
    yield figure("disputed", "Scenarios with a disputed action")
    yield Figure(
        "Answers and references to review",
        unreviewed + drawn(references.IS_UNREVIEWED),
        {"only": "unreviewed"},
    )
    yield Figure("Sent back", sent_back + drawn(references.IS_SENT_BACK), {"only": "sent-back"})
    yield Figure("Stale answers", stale, {"only": "stale"})
    yield figure("skipped", "Scenarios with a skip")


def _actions(session: Session, total: int) -> list[Figure]:
    """Scenarios that have the action in either window."""
    is_task = col(ScenarioAction.scenario_id).in_(sa.select(col(Scenario.id)).where(scenarios.IS_TASK))
    distinct = sa.func.count(sa.distinct(col(ScenarioAction.scenario_id)))
    counts = dict(_rows(session, [ScenarioAction.action, distinct], is_task, by=ScenarioAction.action))
    return [
        Figure(action.replace("_", " "), counts.get(action, 0), {"action": action, "only": "tasks"}, total)
        for action in Action
    ]


def _corrections(session: Session) -> list[Figure]:
    sums = [Trace.language, sa.func.sum(Trace.corrected), sa.func.sum(Trace.spoken)]
    found = {
        language: counts
        for language, *counts in _rows(session, sums, col(Trace.spoken) > 0, by=Trace.language)
    }
    return [
        Figure(
            language_name(language), found[language][0], {"only": f"corrected-{language}"}, found[language][1]
        )
        for language in Language
        if language in found
    ]


def _paces(session: Session) -> list[Pace]:
    answered = dict(_rows(session, [Trace.author_id, sa.func.sum(traces.GIVEN)], by=Trace.author_id))
    is_assignment = col(Claim.kind) == ClaimKind.ASSIGNMENT
    distinct = sa.func.count(sa.distinct(col(Claim.scenario_id)))
    assigned = dict(_rows(session, [Claim.person_id, distinct], is_assignment, by=Claim.person_id))
    return [
        Pace(
            Figure(name, answered.get(person_id, 0), {"only": f"by-{person_id}"}),
            _per_hour(session, person_id),
            Figure("assigned", assigned.get(person_id, 0), {"only": f"for-{person_id}"}),
        )
        for person_id, name in sorted(people.names(session).items(), key=lambda item: item[1].casefold())
        if person_id in answered or person_id in assigned
    ]


_LATEST = (
    # A spoken answer counts from its take, not from when a worker got to it.
    sa.select(
        sa.func.coalesce(Take.created_at, Answer.created_at),
        col(Answer.scenario_id),
        col(Answer.language),
        col(Answer.number),
    )
    .outerjoin_from(Answer, Take, col(Take.id) == Answer.take_id)
    .where(col(Answer.author_id) == people.PERSON, col(Answer.editor_id).is_(None))
    .order_by(col(Answer.id).desc())
    .limit(LATEST_ANSWERS)
)


def _per_hour(session: Session, person_id: int | None) -> float | None:
    """Over the latest answers, without pauses. Redoing or correcting one takes time and adds none."""
    rows = sorted(session.connection().execute(_LATEST, {"person": person_id}))
    count, busy_s, seen = 0, 0.0, {row[1:] for row in rows[:1]}
    for earlier, later in pairwise(rows):
        if (gap := later[0] - earlier[0]) <= PAUSE:
            count, busy_s = count + (later[1:] not in seen), busy_s + gap.total_seconds()
        seen.add(later[1:])
    return 3600 * count / busy_s if busy_s >= _SHORTEST_S else None


def _rows(
    session: Session, columns: list[Any], *conditions: sa.ColumnElement[bool], by: Any = None
) -> Sequence[Any]:
    return session.connection().execute(sa.select(*columns).where(*conditions).group_by(by)).all()
