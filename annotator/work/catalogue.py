"""Lists a project's scenarios, with how far each has come."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col

from annotator.driving.cameras import main_camera
from annotator.project import Project
from annotator.work import selections
from store import drives, references, scenarios, traces
from store.tables import Clip, Scenario, ScenarioAction
from store.vocabulary import Action, Camera, Language, ScenarioState, Split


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

    def passes(self, entry: Entry) -> bool:
        pairs: list[tuple[Collection[str], Collection[str]]] = [
            (self.splits, [entry.split]),
            (self.types, entry.types),
            (self.actions, entry.actions),
            (self.states, entry.states),
        ]
        words = f"{entry.scenario_id} {entry.instruction} {entry.drive or ''}".casefold()
        return self.text.strip().casefold() in words and all(
            not wanted or set(wanted) & set(has) for wanted, has in pairs
        )


def count(project: Project) -> int:
    with project.database.reading() as session:
        return scenarios.count(session)


def selection_labels(project: Project) -> dict[str, str]:
    with project.database.reading() as session:
        return {key: one.label for key, one in selections.of_project(session, project.settings).items()}


def entries(project: Project, wanted: Filter) -> list[Entry]:
    with project.database.reading() as session:
        actions_of, complete_in = defaultdict(list), defaultdict[str, dict[Language, int]](dict)
        for scenario_id, action in _rows(
            session, ScenarioAction.scenario_id, ScenarioAction.action, order=ScenarioAction.number
        ):
            actions_of[scenario_id].append(action)
        for scenario_id, language, trace_count in traces.complete_counts(session):
            complete_in[scenario_id][language] = trace_count
        place_of = {scenario_id: (name, at_s) for scenario_id, name, at_s, _ in drives.places(session)}
        frame_of = _t0_frames(session)
        columns = (
            Scenario.id,
            Scenario.instruction,
            Scenario.translations,
            Scenario.types,
            Scenario.split,
            Scenario.exclusion,
        )
        progress = scenarios.HAS_FUTURE, references.are_complete()
        rows = _rows(session, *columns, *progress, order=Scenario.id)
        if wanted.only:
            selected = selections.ids(session, project.settings, wanted.only)
            rows = [row for row in rows if row.id in selected]
    trace_counts = project.settings.languages.items()

    def entry(
        id_: str,
        instruction: str,
        translations: Any,
        types: Any,
        split: Split,
        exclusion: Any,
        *progress: bool,
    ) -> Entry:
        has_future, has_references = progress
        needs = {
            ScenarioState.NEEDS_ANSWERS: not complete_in[id_]
            or any(complete_in[id_].get(language, 0) < count for language, count in trace_counts),
            ScenarioState.NEEDS_REFERENCES: not has_references,
        }
        states = [state for state, applies in needs.items() if applies] or [ScenarioState.DONE]
        states = [ScenarioState.EXCLUDED] if exclusion else states if has_future else [ScenarioState.WITHHELD]
        languages = [language for language in Language if language in complete_in[id_]]
        drive, at_s = place_of.get(id_, (None, None))
        return Entry(
            id_,
            instruction,
            translations or {},
            types,
            split,
            actions_of[id_],
            languages,
            states,
            exclusion,
            drive,
            at_s,
            frame_of.get(id_),
        )

    return list(filter(wanted.passes, (entry(*row) for row in rows)))


def _rows(session: Session, *columns: Any, order: Any) -> list[Any]:
    return list(session.connection().execute(sa.select(*columns).order_by(order)))


def _t0_frames(session: Session) -> dict[str, str]:
    """Other cameras are read only where there is no front one, which spares five sixths of the clips."""
    fronts = sa.select(col(Clip.scenario_id)).where(col(Clip.camera) == Camera.FRONT)
    query = sa.select(col(Clip.scenario_id), col(Clip.camera), col(Clip.past))
    lasts: dict[str, dict[Camera, str]] = defaultdict(dict)
    wanted = (col(Clip.camera) == Camera.FRONT) | col(Clip.scenario_id).not_in(fronts)
    for scenario_id, camera, past in session.connection().execute(query.where(wanted)):
        lasts[scenario_id][camera] = past[-1]
    return {scenario_id: frames[main_camera(frames)] for scenario_id, frames in lasts.items()}
