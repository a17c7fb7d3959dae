"""What the editor shows while someone draws: the motion, the checks, and what a model would score."""

from typing import Any

import numpy as np

from annotator.driving import mms, plans, soundness, speeds
from annotator.driving.kinematics import KMH_PER_MPS, Floats
from annotator.driving.soundness import Remark, Tone
from annotator.project import Project
from annotator.work import boards, drawing
from annotator.work.drawing import Scene, Sketch
from store.tables import Reference
from store.vocabulary import Category

_LINE_POINTS = 120
_NO_EXPERT = (
    "Nothing can be scored here until there is an expert-like reference: the driven path is withheld."
)


def on_reference(
    project: Project, scenario_id: str, sketch: Sketch, corrects_id: int | None = None
) -> dict[str, Any]:
    """With corrects_id, the sketch is to take that reference's place, in whichever category."""
    with project.database.reading() as session:
        scene, motion = drawing.drive(session, scenario_id, sketch)
        corrected = session.get(Reference, corrects_id) if corrects_id else None
        if corrected and corrected.category is not sketch.category:
            scene.references_m.pop(corrected.category, None)
    return _shown(motion, scene) | checks(motion.waypoints_m, sketch.category, scene)


def checks(waypoints_m: Floats, category: Category | None, scene: Scene) -> dict[str, Any]:
    """Of a reference, among the others."""
    others = {other: theirs for other, theirs in scene.references_m.items() if other != category}
    confused = soundness.confusions(waypoints_m, others, scene.speed_mps)
    remarks = soundness.physics(waypoints_m, scene.track) + soundness.separability(confused)
    effect = ""
    if (expert_m := others.get(Category.EXPERT_LIKE)) is not None:
        remarks += [
            soundness.past(waypoints_m, expert_m),
            soundness.comfort(mms.Comfort.of(waypoints_m, expert_m)),
        ]
        effect = _effect(waypoints_m, category, scene)
    return {
        "zone": mms.match_zone_m(waypoints_m, scene.speed_mps).tolist(),
        "confused_with": list(confused),
        "headline": effect,
        "remarks": _gravest_first(remarks),
    }


def on_prediction(project: Project, scenario_id: str, sketch: Sketch) -> dict[str, Any]:
    with project.database.reading() as session:
        scene, motion = drawing.drive(session, scenario_id, sketch)
    return _shown(motion, scene) | _verdict(motion.waypoints_m, scene)


def on_scored(project: Project, scenario_id: str, waypoints_m: Floats) -> dict[str, Any]:
    """For a page that shows a model's prediction among the references."""
    with project.database.reading() as session:
        scene = Scene.of(session, scenario_id)
    motion = boards.trajectory(waypoints_m, scene.track) | _verdict(waypoints_m, scene)
    return {"categories": boards.categories(scene), "motion": motion}


def _shown(motion: plans.Motion, scene: Scene) -> dict[str, Any]:
    reach_m = max(motion.path.along_m[-1], speeds.distances_m(motion.curve_mps)[-1])
    along_m = np.union1d(np.linspace(0, reach_m, _LINE_POINTS), motion.path.stations_m)
    at_handles = np.searchsorted(speeds.TIMES_S, speeds.HANDLE_TIMES_S - 1e-6)
    return boards.trajectory(motion.waypoints_m, scene.track) | {
        "line": motion.path.at(along_m).round(3).tolist(),
        "points_before": np.searchsorted(motion.path.stations_m, along_m).tolist(),
        "speeds_kmh": (motion.curve_mps[:: speeds.PER_STEP // 2] * KMH_PER_MPS).round(2).tolist(),
        "preset_mps": motion.preset_mps[at_handles].tolist(),
    }


def _score(waypoints_m: Floats, references_m: dict[Category, Floats], scene: Scene) -> mms.Scores:
    return mms.score(waypoints_m[None], mms.stacked([references_m]), np.array([scene.speed_mps]))


def _effect(waypoints_m: Floats, category: Category | None, scene: Scene) -> str:
    now = f"A model on this path scores {_figure(_score(waypoints_m, scene.references_m, scene))} now"
    if category is None:
        return f"{now}."
    after = _figure(_score(waypoints_m, scene.references_m | {category: waypoints_m}, scene))
    return f"{now}, and {after} once it is saved."


def _verdict(waypoints_m: Floats, scene: Scene) -> dict[str, Any]:
    if Category.EXPERT_LIKE not in scene.references_m:
        return {
            "headline": _NO_EXPERT,
            "remarks": _gravest_first(soundness.physics(waypoints_m, scene.track)),
        }
    scores = _score(waypoints_m, scene.references_m, scene)
    matched = None if scores.matched[0] == mms.UNMATCHED else mms.CATEGORIES[scores.matched[0]]
    if matched:
        how = f"matches “{mms.LABELS[matched].title}” with similarity {scores.similarity[0]:.2f}"
    else:
        how = "is inconsistent with the past" if scores.is_inconsistent[0] else "matches no reference"
    remarks = [
        soundness.past(waypoints_m, scene.references_m[Category.EXPERT_LIKE]),
        soundness.comfort(scores.comfort, matched or Category.EXPERT_LIKE),
        *soundness.physics(waypoints_m, scene.track),
        Remark(Tone.GOOD, f"On average {scores.l2_m[0]:.1f} m from the expert (L2)."),
    ]
    return {
        "mms": _figure(scores),
        "matched": matched,
        "headline": f"It {how}.",
        "remarks": _gravest_first(remarks),
    }


def _figure(scores: mms.Scores) -> str:
    return f"{round(scores.mms[0], 2):g}"


def _gravest_first(remarks: list[Remark]) -> list[dict[str, str]]:
    return [remark._asdict() for tone in reversed(Tone) for remark in remarks if remark.tone is tone]
