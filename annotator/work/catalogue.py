"""Lists a project's scenarios, with how far each has come."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import aliased
from sqlmodel import Session, col

from annotator.driving.cameras import main_camera
from annotator.project import Project
from annotator.settings import Settings
from annotator.work import selections
from store import drives, references, scenarios, traces
from store.tables import Clip, Cut, Scenario, ScenarioAction, Trace
from store.vocabulary import Action, Camera, Language, ScenarioState, Split

Condition = sa.ColumnElement[bool]
_IDS_AT_ONCE = 1000


@dataclass(frozen=True)
class Entry:
    scenario_id: str
    instruction: str
    translations: dict[str, str]
    types: list[str]
    split: Split
    actions: list[Action]  # of questions 2 to 5
    languages: list[Language]  # that have a complete trace
    states: list[ScenarioState]
    exclusion: str | None
    drive: str | None
    at: float | None
    frame: str | None  # the main camera's at t0


@dataclass(frozen=True)
class Filter:
    """Each one that is not empty must have a match."""

    splits: Collection[Split] = ()
    types: Collection[str] = ()
    actions: Collection[Action] = ()
    states: Collection[ScenarioState] = ()
    only: str = ""  # the name of one of the selections
    text: str = ""  # in the id, the instruction or the drive's name


def count(project: Project) -> int:
    with project.database.reading() as session:
        return scenarios.count(session)


def selection_labels(project: Project) -> dict[str, str]:
    with project.database.reading() as session:
        return {key: one.label for key, one in selections.of_project(session, project.settings).items()}


def ids(project: Project, wanted: Filter) -> list[str]:
    with project.database.reading() as session:
        return sorted(scenarios.ids(session, *_conditions(session, project.settings, wanted)))


def cut_ids(project: Project) -> set[str]:
    """Of own drives, without the excluded."""
    with project.database.reading() as session:
        return scenarios.ids(session, scenarios.IS_INCLUDED, scenarios.named_by(Cut))


def entries(project: Project, scenario_ids: Sequence[str]) -> list[Entry]:
    with project.database.reading() as session:
        batches = (scenario_ids[n : n + _IDS_AT_ONCE] for n in range(0, len(scenario_ids), _IDS_AT_ONCE))
        return [entry for batch in batches for entry in _entries(session, project.settings, batch)]


def _conditions(session: Session, settings: Settings, wanted: Filter) -> Iterator[Condition]:
    if wanted.splits:
        yield col(Scenario.split).in_(wanted.splits)
    if wanted.types:
        yield sa.or_(*(sa.cast(Scenario.types, sa.Text).contains(f'"{name}"') for name in wanted.types))
    if wanted.actions:
        yield scenarios.named_by(ScenarioAction, col(ScenarioAction.action).in_(wanted.actions))
    if wanted.states:
        yield sa.or_(*(condition for state, condition in _states(settings).items() if state in wanted.states))
    if wanted.only:
        yield selections.condition(session, settings, wanted.only)
    if text := wanted.text.strip():
        named = [name for name in drives.names(session) if text.casefold() in name.casefold()]
        words = col(Scenario.id) + " " + Scenario.instruction
        yield words.icontains(text, autoescape=True) | scenarios.named_by(Cut, col(Cut.drive_name).in_(named))


def _states(settings: Settings) -> dict[ScenarioState, Condition]:
    has_answers = sa.and_(
        traces.has_one(traces.IS_COMPLETE),
        *(traces.has_complete(language, wanted) for language, wanted in settings.languages.items()),
    )
    return {
        ScenarioState.NEEDS_ANSWERS: scenarios.IS_TASK & ~has_answers,
        ScenarioState.NEEDS_REFERENCES: scenarios.IS_TASK & ~references.are_complete(),
        ScenarioState.DONE: scenarios.IS_TASK & has_answers & references.are_complete(),
        ScenarioState.WITHHELD: scenarios.IS_INCLUDED & ~scenarios.HAS_FUTURE,
        ScenarioState.EXCLUDED: ~scenarios.IS_INCLUDED,
    }


def _entries(session: Session, settings: Settings, scenario_ids: Sequence[str]) -> Iterator[Entry]:
    def rows(key: Any, *columns: Any, where: Any = True) -> Sequence[Any]:
        query = sa.select(key, *columns).where(key.in_(scenario_ids), where).order_by(key)
        return session.connection().execute(query).all()

    actions_of, languages_of = defaultdict(list), defaultdict(set)
    for scenario_id, _, action in sorted(
        rows(ScenarioAction.scenario_id, ScenarioAction.number, ScenarioAction.action)
    ):
        actions_of[scenario_id].append(action)
    for scenario_id, language in rows(Trace.scenario_id, Trace.language, where=traces.IS_COMPLETE):
        languages_of[scenario_id].add(language)
    place_of = {scenario_id: place for scenario_id, *place in rows(Cut.scenario_id, Cut.drive_name, Cut.at_s)}

    # Other cameras are read only where there is no front one, which spares five sixths of the clips.
    front = aliased(Clip)
    has_front = sa.exists().where(
        col(front.scenario_id) == Clip.scenario_id, col(front.camera) == Camera.FRONT
    )
    frames_of: dict[str, dict[Camera, str]] = defaultdict(dict)
    is_needed = (col(Clip.camera) == Camera.FRONT) | ~has_front
    for scenario_id, camera, past in rows(Clip.scenario_id, Clip.camera, Clip.past, where=is_needed):
        frames_of[scenario_id][camera] = past[-1]

    states = _states(settings)
    columns = (
        Scenario.instruction,
        Scenario.translations,
        Scenario.types,
        Scenario.split,
        Scenario.exclusion,
    )
    for row in rows(Scenario.id, *columns, *(condition.label(state) for state, condition in states.items())):
        frames, (drive, at_s) = frames_of[row.id], place_of.get(row.id, (None, None))
        yield Entry(
            scenario_id=row.id,
            instruction=row.instruction,
            translations=row.translations or {},
            types=row.types,
            split=row.split,
            actions=actions_of[row.id],
            languages=sorted(languages_of[row.id]),
            states=[state for state in states if getattr(row, state)],
            exclusion=row.exclusion,
            drive=drive,
            at=at_s,
            frame=frames[main_camera(frames)] if frames else None,
        )
