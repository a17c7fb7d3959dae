"""What the Draw page shows: a scenario's references, and the motion along a path being drawn."""

from typing import Any

from annotator.driving import paths
from annotator.driving.kinematics import KMH_PER_MPS, Track, as_points
from annotator.driving.mms import LABELS
from annotator.project import Project
from annotator.work.references import DRAFT_KEY
from store import drafts, people, references, scenarios
from store.errors import LongtailError
from store.tables import Points
from store.vocabulary import Category

MAX_CONTROL_POINTS = 100


def board(project: Project, author: str, scenario_id: str) -> dict[str, Any]:
    with project.database.reading() as session:
        scenario = scenarios.get(session, scenario_id)
        stored = references.current(session, scenario_id)
        waypoints = references.waypoints(scenario, stored)
        draft = drafts.of_scenario(session, people.find(session, author), scenario_id).get(DRAFT_KEY)
        categories = [
            {
                "category": category,
                **label._asdict(),
                "is_driven": category is Category.EXPERT_LIKE and scenario.future is not None,
                "waypoints": waypoints.get(category),
                "id": stored[category].id if category in stored else None,
            }
            for category, label in LABELS.items()
        ]
    return {"categories": categories, "draft": draft}


def motion(project: Project, scenario_id: str, control_points: Points) -> dict[str, Any]:
    if not 0 < len(control_points) <= MAX_CONTROL_POINTS:
        raise LongtailError(f"A path needs 1 to {MAX_CONTROL_POINTS} points.")
    try:
        control_points_m = as_points(control_points, len(control_points))
    except ValueError as error:
        raise LongtailError(f"The path {error}.") from error
    with project.database.reading() as session:
        scenario = scenarios.get(session, scenario_id)
        track = Track.through(scenario.past, scenario.future)
    result = paths.drive_through(control_points_m, track)
    return {
        "waypoints": result.waypoints_m.tolist(),
        "length_m": result.length_m,
        "end_speed_kmh": result.end_speed_mps * KMH_PER_MPS,
        "acceleration_mps2": result.acceleration_mps2,
    }
