"""Edits scenarios' instructions, types and splits, and excludes scenarios. Every change is recorded."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlmodel import Session, select

from annotator.project import Project
from annotator.work import dealing, overlaps, wording
from store import database, people, scenarios, traces
from store.errors import LongtailError
from store.tables import Scenario, ScenarioEdit, Trace
from store.vocabulary import Language, Role, Split

USUAL_SHARES = {Split.TRAIN: 50.0, Split.VAL: 10.0, Split.TEST: 40.0}  # KITScenes' own


@dataclass(frozen=True)
class Changes:
    """What is None stays as it is."""

    instruction: str | None = None
    translations: Mapping[Language, str] = field(default_factory=dict)  # an empty one is removed
    types: Sequence[str] | None = None
    split: Split | None = None
    exclusion: str | None = None  # its reason; empty to include the scenario again


@dataclass(frozen=True)
class Outcome:
    changed: int
    moved_along: list[str]  # to the same split, as they overlap one that was moved
    newly_stale: int  # answers; negative if some hold again

    def __str__(self) -> str:
        parts = [f"Scenarios changed: {self.changed:,}."]
        if self.moved_along:
            parts.append(
                f"These overlap a moved one in time, and went with it: {', '.join(self.moved_along)}."
            )
        if self.newly_stale > 0:
            parts.append(
                f"Answers now stale: {self.newly_stale:,}; the earlier instruction would restore them."
            )
        return " ".join(parts)


def edit(project: Project, author: str, scenario_ids: Collection[str], changes: Changes) -> Outcome:
    if Language.ENGLISH in changes.translations:
        raise LongtailError("The instruction itself is the English one.")
    translations = {
        language: text.strip() and wording.line(text, "A translation")
        for language, text in changes.translations.items()
    }
    values = _checked(changes)
    with project.database.writing() as session:
        author_id = people.acting_as(session, author, Role.ADMIN)
        stale_before, changed = traces.total(session, Trace.stale), 0
        for scenario in [scenarios.get(session, scenario_id) for scenario_id in dict.fromkeys(scenario_ids)]:
            # The translations of another instruction would ask something else.
            is_same = values.get("instruction", scenario.instruction) == scenario.instruction
            merged = ((scenario.translations or {}) if is_same else {}) | translations
            own = {"translations": {str(language): text for language, text in merged.items() if text} or None}
            changed += _apply(session, author_id, scenario, values | own)
        chain_of = overlaps.chains(session) if changes.split else {}
        along = {id_ for scenario_id in scenario_ids for id_ in chain_of.get(scenario_id, ())}
        moved = [
            id_
            for id_ in sorted(along)
            if _apply(session, author_id, scenarios.get(session, id_), {"split": changes.split})
        ]
        database.recount(session)
        return Outcome(changed + len(moved), moved, traces.total(session, Trace.stale) - stale_before)


def split_automatically(
    project: Project, author: str, scenario_ids: Collection[str], shares: Mapping[Split, float] = USUAL_SHARES
) -> Counter[Split]:
    """Deals scenarios out so that each type has these shares. Returns how many each split got.

    Cuts that overlap go together, with those that were not named. The same scenarios give the same splits.
    """
    if not (all(0 <= share < 1e9 for share in shares.values()) and sum(shares.values()) > 0):
        raise LongtailError("Shares cannot be negative, and one must be above 0.")
    with project.database.writing() as session:
        author_id, chain_of = people.acting_as(session, author, Role.ADMIN), overlaps.chains(session)
        scenario_of = {scenario.id: scenario for scenario in session.exec(select(Scenario))}
        named = (scenario_of.get(id_) or scenarios.get(session, id_) for id_ in scenario_ids)
        chains = {frozenset(chain_of.get(scenario.id, {scenario.id})) for scenario in named}
        groups = [{id_: scenario_of[id_].types for id_ in sorted(chain)} for chain in chains]
        split_of = dealing.deal(groups, shares, project.settings.withheld_splits)
        for scenario_id, split in split_of.items():
            _apply(session, author_id, scenario_of[scenario_id], {"split": split})
        return Counter(split_of.values())


def _checked(changes: Changes) -> dict[str, Any]:
    """By column, but for the translations."""
    values: dict[str, Any] = {}
    if changes.instruction is not None:
        values["instruction"] = wording.line(changes.instruction, "An instruction")
    if changes.types is not None:
        values["types"] = wording.types(changes.types)
    if changes.split:
        values["split"] = changes.split
    if changes.exclusion is not None:
        values["exclusion"] = wording.line(changes.exclusion, "A reason") if changes.exclusion else None
    return values


def _apply(session: Session, author_id: int, scenario: Scenario, values: Mapping[str, Any]) -> bool:
    after = {name: value for name, value in values.items() if getattr(scenario, name) != value}
    if after:
        before = {name: getattr(scenario, name) for name in after}
        session.add(ScenarioEdit(scenario_id=scenario.id, before=before, after=after, author_id=author_id))
        scenario.sqlmodel_update(after)
    return bool(after)
