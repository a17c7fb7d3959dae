"""Saves and deletes reference trajectories. Each change is a new revision."""

from pathlib import Path

from sqlmodel import Session

from annotator.driving.kinematics import FUTURE_POINTS, as_points
from annotator.project import Project
from annotator.scenarios import json_files
from store import people, references, revisions, scenarios
from store.errors import LongtailError
from store.tables import Points, Reference
from store.vocabulary import Category, ReferenceOrigin, Role, Verdict


def save(project: Project, author: str, scenario_id: str, category: Category, waypoints: Points) -> None:
    """Of waypoints that were not drawn here."""
    with project.database.writing() as session:
        revision = Reference(
            scenario_id=scenario_id, category=category, waypoints=waypoints, origin=ReferenceOrigin.FILE
        )
        current = references.current(session, scenario_id).get(category)
        add(session, author, revision, seen_id=current.id if current else None)


def add(session: Session, author: str, revision: Reference, *, seen_id: int | None) -> bool:
    """False if someone saved another since seen_id. Both are kept, and theirs stays current."""
    revision.author_id = people.acting_as(session, author, Role.ANNOTATOR)
    current = _replaceable(session, revision.scenario_id, revision.category)
    if current and current.waypoints == revision.waypoints and current.verdict is not Verdict.SENT_BACK:
        return True
    revisions.add(session, revision, current, takes_over=current is None or current.id == seen_id)
    return revision.is_current


def correct(
    session: Session, reviewer: str, original_id: int, revision: Reference, *, seen_id: int | None
) -> bool:
    """A reviewer's version, perhaps in another category. It is accepted, and the author stays."""
    original = references.get(session, original_id)
    revision.author_id = original.author_id
    revision.editor_id = people.reviewing(session, reviewer, original.author_id)
    current = _replaceable(session, original.scenario_id, revision.category)
    if current and (current.waypoints, current.editor_id) == (revision.waypoints, revision.editor_id):
        return True
    if not original.is_current or original.scenario_id != revision.scenario_id:
        raise LongtailError(
            "This reference has changed meanwhile. Go back to the review, and look at it again."
        )
    revisions.judge(revision, revision.editor_id, Verdict.ACCEPTED)
    revisions.add(session, revision, current, takes_over=current is None or current.id == seen_id)
    if revision.is_current and original.is_current:
        _retire(session, original, revision.editor_id)
    return revision.is_current


def delete(project: Project, author: str, scenario_id: str, category: Category, seen_id: int) -> bool:
    """It stays in the history. False if someone saved another since seen_id, which is left alone."""
    with project.database.writing() as session:
        author_id = people.acting_as(session, author, Role.ANNOTATOR)
        current = _replaceable(session, scenario_id, category)
        if current is None or current.id != seen_id:
            return current is None
        _retire(session, current, author_id)
        return True


def _retire(session: Session, current: Reference, author_id: int) -> None:
    current.is_current = False
    place = current.model_dump(include={"scenario_id", "category"})
    session.add(Reference(**place, waypoints=[], origin=ReferenceOrigin.DELETION, author_id=author_id))


def _replaceable(session: Session, scenario_id: str, category: Category) -> Reference | None:
    if scenarios.get(session, scenario_id).future and category is Category.EXPERT_LIKE:
        raise LongtailError(
            f"The expert_like reference of scenario {scenario_id} is the path that was driven, "
            "and cannot be replaced. Choose another category."
        )
    return references.current(session, scenario_id).get(category)


def read_waypoints(path: Path) -> Points:
    try:
        return list(as_points(json_files.read(path), FUTURE_POINTS).tolist())
    except ValueError as error:
        raise LongtailError(f"{path}: the trajectory {error}.") from error
