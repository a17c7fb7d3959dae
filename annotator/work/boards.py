"""What a page shows of a scenario's references."""

from typing import Any

from annotator.driving import mms, proposals
from annotator.driving.kinematics import KMH_PER_MPS, MOVING_MPS, PAST_POINTS, T0_INDEX, Floats, Track
from annotator.driving.plans import Preset, Speed
from annotator.project import Project
from annotator.work import drawing, histories
from annotator.work.drawing import Scene, Sketch
from store import people, references
from store.tables import Reference
from store.vocabulary import Category, ReferenceOrigin, Verdict

_HOW = {
    ReferenceOrigin.DRAWN: "drawn",
    ReferenceOrigin.PROPOSED: "saved as proposed",
    ReferenceOrigin.FILE: "read from a file",
    ReferenceOrigin.IMPORTED: "imported",
    ReferenceOrigin.DELETION: "deleted",
}


def board(project: Project, author: str, scenario_id: str) -> dict[str, Any]:
    """For the Draw page."""
    with project.database.reading() as session:
        scene, draft = Scene.of(session, scenario_id), drawing.draft(session, author, scenario_id)
        history, names = references.history(session, scenario_id), people.names(session)
        current_ids = {revision.category: revision.id for revision in history if revision.is_current}
        revisions = [entry(revision, names) for revision in history]
    sent_back = [one for one in revisions if one["is_current"] and one["verdict"] is Verdict.SENT_BACK]
    return {
        "categories": [one | {"id": current_ids.get(one["category"])} for one in categories(scene)],
        "is_complete": len(scene.references_m) >= references.WANTED and not sent_back,
        "sent_back": sent_back,
        "history": revisions,
        "proposals": [
            {
                "kind": proposal.kind,
                "title": proposal.title,
                "sketch": Sketch(
                    **dict(proposal.plan), category=proposal.category, proposal=proposal.name
                ).model_dump(),
            }
            for proposal in proposals.propose(scene.track)
        ],
        "blank": Sketch(control_points=[], speed=Speed(preset=_usual_preset(scene.track))).model_dump(),
        "draft": draft and draft.model_dump(),
    }


def categories(scene: Scene) -> list[dict[str, Any]]:
    """All five, each with its reference and match zone if it has one."""
    speed_mps = scene.track.speed_mps[T0_INDEX]
    shown = {
        category: trajectory(points_m, scene.track) | {"zone": mms.match_zone_m(points_m, speed_mps).tolist()}
        for category, points_m in scene.references_m.items()
    }
    return [
        {
            "category": category,
            **label._asdict(),
            "is_driven": category is Category.EXPERT_LIKE and scene.track.has_future,
            **shown.get(category, {}),
        }
        for category, label in mms.LABELS.items()
    ]


def trajectory(waypoints_m: Floats, track: Track) -> dict[str, Any]:
    """Its place, heading and speed at t0 and each step after."""
    own = Track.through(track.xy_m[:PAST_POINTS], waypoints_m)
    return {
        "xy_m": own.xy_m[T0_INDEX:].tolist(),
        "heading_rad": own.facing_rad[T0_INDEX:].round(4).tolist(),
        "speeds_kmh": (own.speed_mps[T0_INDEX:] * KMH_PER_MPS).round(2).tolist(),
    }


def _usual_preset(track: Track) -> Preset:
    """A car that stands would never follow the path at its own speed."""
    if track.speed_mps[T0_INDEX:].mean() < 2 * MOVING_MPS:
        return Preset.REACH
    return Preset.DRIVEN if track.has_future else Preset.KEEP


def entry(revision: Reference, names: dict[int | None, str]) -> dict[str, Any]:
    proposal = f" ({revision.proposal.replace('_', ' ')})" if revision.proposal else ""
    from_proposal = " from a proposal" if proposal and revision.origin is ReferenceOrigin.DRAWN else ""
    return histories.facts(revision, names) | {
        "category": revision.category,
        "how": _HOW[revision.origin] + from_proposal + proposal,
        "can_reopen": bool(revision.waypoints),
    }
