"""Queries about scenarios, their clips and their actions."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Text, bindparam, cast, exists, func
from sqlmodel import Session, col, select

from store.errors import LongtailError
from store.tables import (
    ActionChange,
    Answer,
    Clip,
    Draft,
    Reference,
    Scenario,
    ScenarioAction,
    ScenarioEdit,
    Take,
)
from store.vocabulary import Action, Camera, ChangeState, Split

MAX_TITLES = 1500
_NEIGHBOURS = 100
HAS_FUTURE = col(Scenario.future).is_not(None)
IS_INCLUDED = col(Scenario.exclusion).is_(None)
IS_TASK = HAS_FUTURE & IS_INCLUDED

_JOINED_IDS = func.aggregate_strings(col(Scenario.id), "\n")
"""Many ids as one text, since a busy server lets other threads run between any two rows."""

_ACTIONS = select(ScenarioAction.number, col(ScenarioAction.action)).where(
    ScenarioAction.scenario_id == bindparam("scenario")
)


def get(session: Session, scenario_id: str) -> Scenario:
    if scenario := session.get(Scenario, scenario_id):
        return scenario
    example = session.exec(select(func.min(Scenario.id))).one()
    hint = f" Its ids look like {example}; leading zeros matter." if example else ""
    raise LongtailError(f"This project has no scenario {scenario_id!r}.{hint}")


def count(session: Session, *conditions: ColumnElement[bool]) -> int:
    return session.exec(select(func.count()).select_from(Scenario).where(*conditions)).one()


def require(session: Session, scenario_id: str) -> None:
    """As get, without reading the trajectories."""
    if not session.exec(select(Scenario.id).where(Scenario.id == scenario_id)).first():
        get(session, scenario_id)


def titles(session: Session, around_id: str) -> dict[str, str]:
    """Ids in order, with their instructions; not the excluded. Of too many, those nearest to one."""
    query, run = select(Scenario.id, Scenario.instruction).where(IS_INCLUDED), session.connection().execute
    if count(session, IS_INCLUDED) <= MAX_TITLES:
        return dict(sorted(run(query).all()))
    earlier = query.where(Scenario.id < around_id).order_by(col(Scenario.id).desc())
    later = query.where(Scenario.id >= around_id).order_by(Scenario.id)
    return dict(sorted(row for side in (earlier, later) for row in run(side.limit(_NEIGHBOURS))))


def past_frames(session: Session) -> Iterable[tuple[str, Camera, list[str]]]:
    """Of every clip, after its scenario's id."""
    return session.exec(select(Clip.scenario_id, col(Clip.camera), col(Clip.past)))


def frame_names(session: Session) -> set[str]:
    """Of every clip."""
    return {
        name for past, future in session.exec(select(Clip.past, Clip.future)) for name in (*past, *future)
    }


def has_work(session: Session, scenario_id: str) -> bool:
    return any(
        session.exec(select(exists().where(col(table.scenario_id) == scenario_id))).one()
        for table in (Answer, Take, Reference, ActionChange, Draft)
    )


def was_moved(session: Session, scenario_id: str) -> bool:
    """To another split, by a person."""
    edits = session.exec(select(ScenarioEdit.after).where(ScenarioEdit.scenario_id == scenario_id))
    return any("split" in after for after in edits)


def ids_with_frames(session: Session) -> set[str]:
    return set(session.exec(select(Clip.scenario_id).distinct()))


def ids(session: Session, *conditions: ColumnElement[bool]) -> set[str]:
    joined = session.exec(select(_JOINED_IDS).where(*conditions)).one()
    return set(joined.split("\n")) if joined else set()


def by_split_and_types(
    session: Session, *conditions: ColumnElement[bool]
) -> dict[tuple[Split, tuple[str, ...]], set[str]]:
    """The ids of each combination."""
    key = (col(Scenario.split), cast(Scenario.types, Text))
    found = session.exec(select(*key, _JOINED_IDS).where(*conditions).group_by(*key))
    return {(split, tuple(json.loads(types))): set(joined.split("\n")) for split, types, joined in found}


def named_by(table: Any, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """A condition on scenarios: a row of that table which meets these speaks of them."""
    return col(Scenario.id).in_(select(table.scenario_id).where(*conditions))


def any_is_included(session: Session) -> bool:
    return bool(session.exec(select(exists().where(IS_INCLUDED))).one())


def refuse_mixing(session: Session, *, is_synthetic_source: bool) -> None:
    if is_synthetic(session) not in (None, is_synthetic_source):
        raise LongtailError("synthetic and real scenarios never share a project; name another with --project")


def is_synthetic(session: Session) -> bool | None:
    """Whether the project's scenarios are, which is the same for all. None in an empty project."""
    scenario = session.exec(select(Scenario).limit(1)).first()
    return scenario.source["synthetic"] if scenario else None


def clips(session: Session, scenario_id: str) -> dict[Camera, Clip]:
    return {clip.camera: clip for clip in session.exec(select(Clip).where(Clip.scenario_id == scenario_id))}


def actions(session: Session, scenario_id: str) -> dict[int, Action]:
    """By question number; empty where the future is withheld."""
    return dict(session.exec(_ACTIONS, params={"scenario": scenario_id}).all())


def imported_actions(session: Session) -> Sequence[tuple[str, int, Action]]:
    """Those that an imported trace named and no person has changed, each after its scenario and question."""
    is_changed = exists().where(
        col(ActionChange.scenario_id) == ScenarioAction.scenario_id,
        col(ActionChange.number) == ScenarioAction.number,
        col(ActionChange.state) == ChangeState.APPLIED,
    )
    query = select(ScenarioAction.scenario_id, ScenarioAction.number, col(ScenarioAction.action))
    imported = query.where(col(ScenarioAction.thresholds).is_(None), ~is_changed)
    return session.exec(imported.order_by(col(ScenarioAction.number))).all()


def numbers_with_work(session: Session, scenario_id: str) -> set[int]:
    """The questions whose action a person has chosen, or an answer or a take relies on."""
    chosen = select(ActionChange.number).where(
        ActionChange.scenario_id == scenario_id, ActionChange.state == ChangeState.APPLIED
    )
    return set(session.exec(chosen)) | {
        number
        for table in (Answer, Take)
        for number in session.exec(
            select(table.number).where(table.scenario_id == scenario_id, col(table.action).is_not(None))
        )
    }


def unanswered_classified_otherwise(session: Session, thresholds: str) -> Sequence[Scenario]:
    outdated = select(ScenarioAction.scenario_id).where(ScenarioAction.thresholds != thresholds)
    unanswered = (~exists().where(col(table.scenario_id) == Scenario.id) for table in (Answer, Take))
    return session.exec(select(Scenario).where(col(Scenario.id).in_(outdated), *unanswered)).all()
