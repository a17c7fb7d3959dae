"""Saves reference trajectories, drawn or read from a file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotator.driving.kinematics import FUTURE_POINTS, as_points
from annotator.project import Project
from store import drafts, people, references, revisions, scenarios
from store.errors import LongtailError
from store.tables import Points, Reference
from store.vocabulary import Category, ReferenceOrigin

DRAFT_KEY = "reference"
MAX_FILE_BYTES = 1_000_000


@dataclass(frozen=True)
class Drawn:
    control_points: Points
    seen_id: int | None  # the category's reference when the drawing began


def save(
    project: Project,
    author: str,
    scenario_id: str,
    category: Category,
    waypoints: Points,
    drawn: Drawn | None = None,
) -> bool:
    """False if someone saved another while this was drawn. Both are kept, and theirs stays current."""
    with project.database.writing() as session:
        if scenarios.get(session, scenario_id).future and category is Category.EXPERT_LIKE:
            raise LongtailError(
                f"The expert_like reference of scenario {scenario_id} is the path that was driven, "
                "and cannot be replaced. Choose another category."
            )
        author_id = people.find_or_add(session, author)
        current = references.current(session, scenario_id).get(category)
        if not (current and current.waypoints == waypoints):
            revision = Reference(
                scenario_id=scenario_id,
                category=category,
                waypoints=waypoints,
                control_points=drawn.control_points if drawn else None,
                origin=ReferenceOrigin.DRAWN if drawn else ReferenceOrigin.FILE,
                author_id=author_id,
            )
            is_conflict = current is not None and drawn is not None and current.id != drawn.seen_id
            revisions.add(session, revision, current, takes_over=not is_conflict)
            if is_conflict:
                return False
        if drawn:
            drafts.put(session, author_id, scenario_id, DRAFT_KEY, None)
        return True


def keep_draft(project: Project, author: str, scenario_id: str, content: dict[str, Any] | None) -> None:
    with project.database.writing() as session:
        scenarios.get(session, scenario_id)
        drafts.put(session, people.find_or_add(session, author), scenario_id, DRAFT_KEY, content)


def read_waypoints(path: Path) -> Points:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise LongtailError(f"{path}: larger than 1 MB, so not a list of {FUTURE_POINTS} waypoints.")
    try:
        parsed = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise LongtailError(f"{path}: not valid JSON ({error}).") from error
    try:
        return list(as_points(parsed, FUTURE_POINTS).tolist())
    except ValueError as error:
        raise LongtailError(f"{path}: the trajectory {error}.") from error
