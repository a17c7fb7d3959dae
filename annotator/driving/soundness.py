"""Says in plain words what is wrong with a reference, or right. The editor and `check` both ask here."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from annotator.driving import mms
from annotator.driving.kinematics import STEP_S, T0_INDEX, Floats, Track, from_origin
from store.vocabulary import Category

GRIP_MPS2 = 10.0  # about what tyres can do on a dry road
TIGHTEST_RADIUS_M = 4.0  # 39° of steering on a wheelbase of 3.21 m
_HARSH_MPS2 = 5.0
_CHORD_M = 1.0  # over less, jitter would look like a bend


class Tone(StrEnum):
    GOOD = "good"
    NOTE = "note"
    FAULT = "fault"


class Remark(NamedTuple):
    tone: Tone
    text: str


def physics(waypoints_m: Floats, track: Track) -> list[Remark]:
    """One remark if a car could drive it, or else one for each reason why not."""
    peak_mps2, peak = _hardest_acceleration(waypoints_m, track)
    radius_m = _tightest_radius_m(waypoints_m, float(track.facing_rad[T0_INDEX]))
    faults = []
    if peak_mps2 > GRIP_MPS2:
        faults.append(f"No car can do this: it {peak}, and tyres give about {GRIP_MPS2:.0f}.")
    if radius_m < TIGHTEST_RADIUS_M:
        faults.append(
            f"No car turns this tightly: a radius of {radius_m:.1f} m, under {TIGHTEST_RADIUS_M:.0f}."
        )
    if faults:
        return [Remark(Tone.FAULT, text) for text in faults]
    if peak_mps2 > _HARSH_MPS2:
        return [Remark(Tone.NOTE, f"Harsh, but possible: it {peak}.")]
    return [Remark(Tone.GOOD, f"A car can drive this, with at most {peak_mps2:.1f} m/s².")]


def past(waypoints_m: Floats, expert_m: Floats) -> Remark:
    if mms.is_inconsistent(waypoints_m, expert_m):
        text = "Inconsistent with the past: its first step is under half the expert's, which scores 0."
        return Remark(Tone.FAULT, text)
    return Remark(Tone.GOOD, "It continues the past.")


def comfort(judged: mms.Comfort, against: Category = Category.EXPERT_LIKE) -> Remark:
    """Of one trajectory."""
    whose = "the expert's" if against is Category.EXPERT_LIKE else "the reference's"
    jerk = f"jerk {judged.jerk_mps3.item():.1f} m/s³ to {whose} {judged.their_jerk_mps3.item():.1f}"
    tortuosity = f"tortuosity {judged.tortuosity.item():.2f} to {judged.their_tortuosity.item():.2f}"
    causes = [("too jerky", judged.is_jerky), ("too winding", judged.is_tortuous)]
    if penalty := judged.penalty.item():
        why = " and ".join(cause for cause, applies in causes if applies)
        return Remark(Tone.NOTE, f"Comfort penalty {penalty}, {why}: {jerk}; {tortuosity}.")
    return Remark(Tone.GOOD, f"No comfort penalty: {jerk}; {tortuosity}.")


def confusions(
    waypoints_m: Floats, others: Mapping[Category, Floats], speed_mps: float
) -> dict[Category, float]:
    """The references that it would be confused with, and their similarity. Either may match the other."""
    if not others:
        return {}
    theirs_m = np.array(list(others.values()))
    both_ways = (
        mms.similarity(waypoints_m, theirs_m, speed_mps),
        mms.similarity(theirs_m, waypoints_m, speed_mps),
    )
    similarities = zip(others, np.maximum(*both_ways), strict=True)
    return {category: float(similarity) for category, similarity in similarities if mms.is_match(similarity)}


def separability(confused: Mapping[Category, float]) -> list[Remark]:
    return [
        Remark(
            Tone.FAULT,
            f"It ends so near “{mms.LABELS[category].title}” that a score would confuse the two "
            f"(similarity {similarity:.2f}). End it outside that zone.",
        )
        for category, similarity in confused.items()
    ] or [Remark(Tone.GOOD, "It ends clear of the other references.")]


def _hardest_acceleration(waypoints_m: Floats, track: Track) -> tuple[float, str]:
    """Its size, and words for it. The steps of the past are included, to find a jump at t0."""
    points_m = np.vstack([track.xy_m[T0_INDEX - 2 : T0_INDEX + 1], waypoints_m])
    # Over two steps either way, since over one a few centimetres of jitter are already 2 m/s².
    before_m, here_m, after_m = points_m[:-4], points_m[2:-2], points_m[4:]
    accelerations_mps2 = (after_m - 2 * here_m + before_m) / (2 * STEP_S) ** 2
    sizes_mps2 = np.linalg.norm(accelerations_mps2, axis=1)
    step = int(sizes_mps2.argmax())
    (ax, ay), (dx, dy) = accelerations_mps2[step], after_m[step] - before_m[step]
    along, across = ax * dx + ay * dy, ay * dx - ax * dy
    verb = "swerves" if abs(across) > abs(along) else "brakes" if along < 0 else "accelerates"
    return float(sizes_mps2[step]), f"{verb} at {sizes_mps2[step]:.1f} m/s² after {step * STEP_S:.1f} s"


def _tightest_radius_m(waypoints_m: Floats, heading_rad: float) -> float:
    places = [-_CHORD_M * np.exp(1j * heading_rad)]
    for place in (from_origin(waypoints_m) @ [1, 1j]).tolist():
        if abs(place - places[-1]) >= 0.999 * _CHORD_M:
            places.append(place)
    chords = np.diff(places)
    curvatures = 2 * np.abs(np.angle(chords[1:] / chords[:-1])) / (np.abs(chords[1:]) + np.abs(chords[:-1]))
    return 1 / float(curvatures.max(initial=1e-9))
