"""The Multi-Maneuver Score. docs/scoring.md has the definition, and what in it is our own reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotator.driving.kinematics import FUTURE_POINTS, MOVING_MPS, STEP_S, Floats, from_origin
from store.vocabulary import Category

Bools = NDArray[np.bool_]


class Label(NamedTuple):
    title: str
    mms: int  # without a comfort penalty
    meaning: str


LABELS = {
    Category.EXPERT_LIKE: Label("Expert-like", 10, "What a good driver does"),
    Category.WRONG_SPEED: Label("Wrong speed", 7, "The right way, too fast or too slow"),
    Category.NEGLECT_INSTRUCTION: Label("Neglects instruction", 4, "Safe, but not what was asked"),
    Category.OFF_ROAD: Label("Off road", 1, "Leaves the drivable surface"),
    Category.CRASH: Label("Crash", 0, "Hits a road user or an obstacle"),
}
CATEGORIES = tuple(Category)
EXPERT = CATEGORIES.index(Category.EXPERT_LIKE)
MATCH_SIMILARITY = 0.4
UNMATCHED_MMS = 3.5
UNMATCHED = -1

_BASES = np.array([LABELS[category].mms for category in CATEGORIES])
_IS_UNSAFE = np.isin(CATEGORIES, [Category.OFF_ROAD, Category.CRASH])
# Miss thresholds at 5 s, along and across, and their scale by speed (Ettinger et al. 2021).
_MISS_M = np.array([3.6, 1.8])
_MISS_SPEEDS_MPS, _MISS_SCALES = (1.4, 11), (0.5, 1)
_JERK_RATIO, _TORTUOSITY_RATIO = 1.44, 1.06
_JERK_NOISE_MPS3 = 0.02  # 32-bit floats put up to half of that into a steady motorway drive
_NOISE = 1e-5  # of a similarity or a ratio
_HEADING_CHORD_M = 1.0  # over less, jitter would decide the direction
_STANDING_M = 0.1


@dataclass(frozen=True)
class Comfort:
    """Of trajectories, each beside the one that it is judged against."""

    jerk_mps3: Floats
    their_jerk_mps3: Floats
    tortuosity: Floats
    their_tortuosity: Floats

    @classmethod
    def of(cls, waypoints_m: Floats, theirs_m: Floats) -> "Comfort":
        return cls(_jerk_mps3(waypoints_m), _jerk_mps3(theirs_m), *map(_tortuosity, (waypoints_m, theirs_m)))

    @property
    def is_jerky(self) -> Bools:
        return self.jerk_mps3 > _JERK_RATIO * self.their_jerk_mps3 + _JERK_NOISE_MPS3

    @property
    def is_tortuous(self) -> Bools:
        return self.tortuosity / self.their_tortuosity >= _TORTUOSITY_RATIO - _NOISE

    @property
    def penalty(self) -> NDArray[np.int64]:
        return self.is_jerky.astype(np.int64) + self.is_tortuous


@dataclass(frozen=True)
class Scores:
    """Each has one value a prediction."""

    mms: Floats
    matched: NDArray[np.int64]  # an index into CATEGORIES, or UNMATCHED
    similarity: Floats  # to the most similar reference, matched or not
    comfort: Comfort  # against the matched reference, or else the expert's
    is_inconsistent: Bools
    l2_m: Floats  # mean over the waypoints, from the expert's


def stacked(scenarios: Sequence[Mapping[Category, Floats]]) -> Floats:
    """Their references as (n, 5, 25, 2), in the order of CATEGORIES, with NaN for one that is absent."""
    absent = np.full((FUTURE_POINTS, 2), np.nan)
    return np.array(
        [[references.get(category, absent) for category in CATEGORIES] for references in scenarios]
    )


def score(predictions_m: Floats, references_m: Floats, speed_mps: Floats) -> Scores:
    """Of (n, 25, 2) predictions, given (n, 5, 25, 2) stacked references and the (n,) speeds at t0."""
    similarities = similarity(predictions_m[:, None], references_m, speed_mps[:, None])
    distances_m = _norm(predictions_m[:, None] - references_m).mean(axis=-1)
    best = np.nanmax(similarities, axis=1)
    nearest = np.where(similarities >= best[:, None] - _NOISE, distances_m, np.inf).argmin(axis=1)
    is_unsafe = _IS_UNSAFE[nearest]
    is_matched = np.where(is_unsafe, is_match(best), best > 0)

    judge_m = references_m[np.arange(len(nearest)), np.where(is_matched, nearest, EXPERT)]
    comfort = Comfort.of(predictions_m, judge_m)
    floor = UNMATCHED_MMS - comfort.penalty
    inconsistent = is_inconsistent(predictions_m, references_m[:, EXPERT])
    mms = np.select(
        [inconsistent, is_matched & is_unsafe, is_matched],
        [0, _BASES[nearest], np.maximum(best * (_BASES[nearest] - comfort.penalty), floor)],
        floor,
    )
    matched = np.where(is_matched & ~inconsistent, nearest, UNMATCHED)
    return Scores(mms, matched, best, comfort, inconsistent, distances_m[:, EXPERT])


def similarity(waypoints_m: Floats, reference_m: Floats, speed_mps: ArrayLike) -> Floats:
    """From 0 to 1, by where (..., 25, 2) trajectories are after 5 s."""
    offset_m = waypoints_m[..., -1, :] - reference_m[..., -1, :]
    along_and_across_m = np.einsum("...ij,...j->...i", _end_axes(reference_m), offset_m)
    return np.asarray((2 - np.abs(along_and_across_m) / _miss_m(speed_mps)).clip(0, 1).min(axis=-1))


def is_match(similarity: Floats) -> Bools:
    return similarity >= MATCH_SIMILARITY - _NOISE


def match_zone_m(reference_m: Floats, speed_mps: float) -> Floats:
    """The (4, 2) corners around the places after 5 s that match one reference."""
    half_sides_m = (2 - MATCH_SIMILARITY) * _miss_m(speed_mps)
    corners = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])
    return np.asarray(reference_m[-1] + (corners * half_sides_m) @ _end_axes(reference_m))


def is_inconsistent(waypoints_m: Floats, expert_m: Floats) -> Bools:
    """With the past: its first step goes under half as far along the expert's. Never for a standing car."""
    first_m, experts_m = waypoints_m[..., 0, :], expert_m[..., 0, :]
    is_behind = (first_m * experts_m).sum(axis=-1) < (0.5 - _NOISE) * _norm(experts_m) ** 2
    return np.asarray(is_behind & (_norm(experts_m) >= MOVING_MPS * STEP_S))


def _miss_m(speed_mps: ArrayLike) -> Floats:
    scale = np.interp(np.asarray(speed_mps, np.float64), _MISS_SPEEDS_MPS, _MISS_SCALES)
    return np.asarray(np.multiply.outer(scale, _MISS_M))


def _end_axes(reference_m: Floats) -> Floats:
    """(..., 2, 2): the forward and the left direction of a reference where it ends; +x if it never moves."""
    chords_m = reference_m[..., -1:, :] - from_origin(reference_m)[..., ::-1, :]
    is_long = _norm(chords_m) >= _HEADING_CHORD_M
    chord_m = np.take_along_axis(chords_m, is_long.argmax(axis=-1)[..., None, None], -2)[..., 0, :]
    heading_rad = np.where(is_long.any(axis=-1), np.arctan2(chord_m[..., 1], chord_m[..., 0]), 0)
    cos, sin = np.cos(heading_rad), np.sin(heading_rad)
    return np.stack([np.stack([cos, sin], -1), np.stack([-sin, cos], -1)], -2)


def _jerk_mps3(waypoints_m: Floats) -> Floats:
    return np.asarray(_norm(np.diff(waypoints_m, 3, axis=-2)).mean(axis=-1) / STEP_S**3)


def _tortuosity(waypoints_m: Floats) -> Floats:
    """1 for a car that stands, which would otherwise divide by nothing."""
    length_m = _norm(np.diff(waypoints_m, axis=-2)).sum(axis=-1)
    direct_m = _norm(waypoints_m[..., -1, :] - waypoints_m[..., 0, :])
    return np.asarray(np.maximum(length_m, _STANDING_M) / np.maximum(direct_m, _STANDING_M))


def _norm(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2))


def scores_by_penalty(category: Category) -> tuple[int, int, int]:
    """With no comfort penalty, with one, and with both."""
    base, step = LABELS[category].mms, int(not _IS_UNSAFE[CATEGORIES.index(category)])
    return base, base - step, base - 2 * step
