"""Keeps, saves and reopens what someone draws."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlmodel import Session

from annotator.driving import plans, proposals
from annotator.driving.kinematics import FUTURE_POINTS, T0_INDEX, Floats, Track, as_points
from annotator.driving.plans import Plan, Preset, Speed
from annotator.project import Project
from annotator.work import references
from store import drafts, people, scenarios
from store import references as stored_references
from store.errors import LongtailError
from store.tables import Reference
from store.vocabulary import Category, ReferenceOrigin, Role

_DRAFT_KEY = "reference"


class Sketch(Plan):
    """A plan in the editor."""

    category: Category | None = None
    proposal: str | None = None  # the one it started from
    copy_of: int | None = None  # a revision that was reopened; until it is changed, its own waypoints hold


@dataclass(frozen=True)
class Scene:
    """What a sketch is driven in, and compared with."""

    track: Track
    references_m: dict[Category, Floats]

    @classmethod
    def of(cls, session: Session, scenario_id: str) -> "Scene":
        scenario = scenarios.get(session, scenario_id)
        waypoints = stored_references.waypoints(scenario, stored_references.current(session, scenario_id))
        arrays = {category: np.array(points) for category, points in waypoints.items()}
        return cls(Track.through(scenario.past, scenario.future), arrays)

    @cached_property
    def speed_mps(self) -> float:
        """At t0, as a score takes it: along the expert-like reference, which may have been drawn."""
        track, expert_m = self.track, self.references_m.get(Category.EXPERT_LIKE)
        return float((track if track.has_future else Track.through(track.xy_m, expert_m)).speed_mps[T0_INDEX])


def drive(session: Session, scenario_id: str, sketch: Sketch) -> tuple[Scene, plans.Motion]:
    if not sketch.control_points:
        raise LongtailError("A path needs at least one point.")
    scene = Scene.of(session, scenario_id)
    motion = plans.drive(sketch, scene.track)
    if sketch.copy_of is not None:
        motion = motion._replace(
            waypoints_m=np.array(_revision(session, scenario_id, sketch.copy_of).waypoints)
        )
    return scene, motion


def save(
    project: Project,
    author: str,
    scenario_id: str,
    sketch: Sketch,
    seen_id: int | None,
    corrects_id: int | None = None,
) -> bool:
    """seen_id is the category's reference as its author saw it. False if that has been replaced since.

    With corrects_id, the author is a reviewer who corrects that reference.
    """
    if sketch.category is None:
        raise LongtailError("Choose a category first.")
    with project.database.reading() as session:
        scene, motion = drive(session, scenario_id, sketch)
        copied = _revision(session, scenario_id, sketch.copy_of) if sketch.copy_of is not None else None
    try:
        waypoints_m = as_points(motion.waypoints_m, FUTURE_POINTS)
    except ValueError as error:
        raise LongtailError(f"The reference {error}.") from error
    revision = Reference(
        scenario_id=scenario_id,
        category=sketch.category,
        waypoints=waypoints_m.tolist(),
        origin=copied.origin if copied else _origin(sketch, scene.track),
        **sketch.model_dump(mode="json", include={"control_points", "speed", "proposal"}),
    )
    with project.database.writing() as session:
        if corrects_id is not None:
            return references.correct(session, author, corrects_id, revision, seen_id=seen_id)
        is_saved = references.add(session, author, revision, seen_id=seen_id)
        if is_saved:
            drafts.put(session, people.find(session, author), scenario_id, _DRAFT_KEY, None)
        return is_saved


def reopen(project: Project, scenario_id: str, reference_id: int | None) -> dict[str, object]:
    """A revision as a sketch; without an id, the driven path as a start for another reference."""
    with project.database.reading() as session:
        track = Scene.of(session, scenario_id).track
        stored = _revision(session, scenario_id, reference_id) if reference_id is not None else None
    if stored is None:
        if not track.has_future:
            raise LongtailError(f"The driven path of scenario {scenario_id} is withheld.")
        points = plans.fit(track.xy_m[-FUTURE_POINTS:], track).control_points
        return Sketch(control_points=points, speed=Speed(preset=Preset.DRIVEN)).model_dump()
    is_drawn = stored.control_points is not None
    plan = (
        Plan.model_validate(stored.model_dump()) if is_drawn else plans.fit(np.array(stored.waypoints), track)
    )
    return Sketch(
        **dict(plan), category=stored.category, proposal=stored.proposal, copy_of=stored.id
    ).model_dump()


def keep_draft(project: Project, author: str, scenario_id: str, sketch: Sketch | None) -> None:
    with project.database.writing() as session:
        scenarios.require(session, scenario_id)
        content = sketch.model_dump(mode="json") if sketch else None
        drafts.put(
            session, people.acting_as(session, author, Role.ANNOTATOR), scenario_id, _DRAFT_KEY, content
        )


def draft(session: Session, author: str, scenario_id: str) -> Sketch | None:
    content = drafts.of_scenario(session, people.find(session, author), scenario_id).get(_DRAFT_KEY)
    return Sketch.model_validate(content) if content else None


def _revision(session: Session, scenario_id: str, reference_id: int) -> Reference:
    stored = session.get(Reference, reference_id)
    if stored is None or stored.scenario_id != scenario_id or not stored.waypoints:
        raise LongtailError(f"Scenario {scenario_id} has no reference with the number {reference_id}.")
    return stored


def _origin(sketch: Sketch, track: Track) -> ReferenceOrigin:
    offered = proposals.propose(track) if sketch.proposal else []
    plan = Plan(control_points=sketch.control_points, speed=sketch.speed)
    return ReferenceOrigin.PROPOSED if plan in (p.plan for p in offered) else ReferenceOrigin.DRAWN
