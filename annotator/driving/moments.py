"""Finds the moments of a drive that are worth cutting: turns, lane changes, hard braking, pulling away."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from annotator.driving.kinematics import HORIZON_S, MOVING_MPS, Floats
from annotator.driving.routes import ROUTE_STEP_S, Route, runs
from store.vocabulary import ScenarioType

_LEAD_S = 1.0  # from t0 to the action
_SHOWN_S = 2.0  # of the action, at least, within the future
_APART_S = 2.0  # actions closer than this are one manoeuvre

_TURN_DEG = 50.0
_U_TURN_DEG = 150.0
_LOOP_DEG = 230.0
_TURNING_RADIUS_M = 80.0  # a turn lasts while the path is tighter than this
_CORNER_M = 28.0  # and swings through _TURN_DEG within this distance, which a bend does not
_U_TURN_WIDTH_M = 25.0

_LANE_CHANGE_MPS = 7.0
_LANE_CHANGE_S = (4.0, 5.0, 6.0, 7.0, 8.0)
_LANE_KEPT_S = 3.0
_LANE_WIDTH_M = (2.4, 4.8)
_LANE_MISFIT = 0.11  # of the peak of the heading's swing
_LANE_MISFIT_IN_BEND = 0.05  # where the road turns more than the car swings, its own kinks look alike

_HARD_BRAKING_MPS2 = 3.0
_BRAKING_MPS2 = 1.0
_SPEED_LOST_MPS = 4.0
_STANDING_S = 1.5
_UNDER_WAY_MPS = 3.0

_STRAIGHT_ON = "drive straight on"


class Moment(NamedTuple):
    at_s: float
    what: str
    instruction: str
    type: ScenarioType


class _Action(NamedTuple):
    start_s: float
    end_s: float
    what: str
    instruction: str = _STRAIGHT_ON
    type: ScenarioType = ScenarioType.SELECTED


def find(route: Route, allowed_s: Sequence[tuple[float, float]]) -> list[Moment]:
    """In time order, one for each manoeuvre, just before it begins and within an allowed range of t0."""
    moments = []
    for first, last in runs(np.isfinite(route.speed_mps)):
        if (last - first) * ROUTE_STEP_S < HORIZON_S:
            continue
        span = slice(first, last + 1)
        for action in _manoeuvres(route.speed_mps[span], route.heading_rad[span]):
            at_s = _t0_s(first * ROUTE_STEP_S + action.start_s, allowed_s)
            if at_s is not None:
                moments.append(Moment(at_s, action.what, action.instruction, action.type))
    return sorted({moment.at_s: moment for moment in sorted(moments, reverse=True)}.values())


def _t0_s(start_s: float, allowed_s: Sequence[tuple[float, float]]) -> float | None:
    """The allowed tenth of a second nearest the ideal one, if the action then lies in the future."""
    ideal, choices = round((start_s - _LEAD_S) * 10), []
    for low_s, high_s in allowed_s:
        low = np.ceil(round(max(low_s, start_s + _SHOWN_S - HORIZON_S) * 10, 6))
        high = np.floor(round(min(high_s, start_s) * 10, 6))
        if low <= high:
            choices.append(int(np.clip(ideal, low, high)))
    return min(choices, key=lambda tenths: abs(tenths - ideal)) / 10 if choices else None


def _manoeuvres(speed_mps: Floats, heading_rad: Floats) -> list[_Action]:
    """Braking or pulling away that runs into a turn or a lane change is part of it."""
    turns = list(_turns(speed_mps, heading_rad))
    steering = turns + _apart(_lane_changes(speed_mps, heading_rad), turns)
    return steering + _apart([*_hard_braking(speed_mps), *_pulling_away(speed_mps)], steering)


def _apart(actions: Sequence[_Action], others: Sequence[_Action]) -> list[_Action]:
    starts_s, ends_s = np.array([other[:2] for other in others]).reshape(-1, 2).T
    return [
        action
        for action in actions
        if not np.any((action.start_s < ends_s + _APART_S) & (starts_s < action.end_s + _APART_S))
    ]


def _turns(speed_mps: Floats, heading_rad: Floats) -> Iterator[_Action]:
    # Along the path rather than in time, so that a wait in the middle of a junction does not split a turn.
    along_m = (speed_mps * ROUTE_STEP_S + 1e-9).cumsum()
    metres = np.arange(0, along_m[-1])
    times_s = np.interp(metres, along_m, np.arange(len(along_m)) * ROUTE_STEP_S)
    heading_rad = np.interp(metres, along_m, heading_rad)
    curvature = _change(heading_rad, 3) / 6
    for side, sign in (("left", 1), ("right", -1)):
        for first, last in runs(sign * curvature > 1 / _TURNING_RADIUS_M):
            swing_rad = sign * (heading_rad[first : last + 1] - heading_rad[first])
            swing_deg = np.degrees(swing_rad)
            if (
                last - first < 5
                or not _TURN_DEG <= swing_deg[-1] < _LOOP_DEG
                or _change(swing_deg, round(_CORNER_M / 2)).max() < _TURN_DEG
            ):
                continue
            begun_s, plain_s = (times_s[first + np.argmax(swing_deg > angle)] for angle in (4, 25))
            start_s, end_s = max(begun_s, plain_s - _SHOWN_S), times_s[last]  # a long approach is left out
            if swing_deg[-1] < _U_TURN_DEG:
                yield _Action(start_s, end_s, f"{side} turn", f"turn {side}", ScenarioType.INTERSECTION)
            elif np.sin(swing_rad).sum() <= _U_TURN_WIDTH_M:
                yield _Action(start_s, end_s, "u-turn", "u-turn", ScenarioType.INTERSECTION)


def _lane_changes(speed_mps: Floats, heading_rad: Floats) -> list[_Action]:
    """The heading swings out and back, over that of a straight or evenly bent road, by one lane's width."""
    fits = [fit for duration_s in _LANE_CHANGE_S for fit in _swings(speed_mps, heading_rad, duration_s)]
    is_taken = np.zeros(len(speed_mps), bool)
    changes = []
    for _, first, last, side in sorted(fits):
        if not is_taken[first:last].any():
            is_taken[first:last] = True
            words = f"lane change to the {side}", f"use {side} lane"
            changes.append(
                _Action(first * ROUTE_STEP_S, last * ROUTE_STEP_S, *words, ScenarioType.LANE_CHANGE)
            )
    return changes


def _swings(
    speed_mps: Floats, heading_rad: Floats, duration_s: float
) -> Iterator[tuple[float, int, int, str]]:
    """Misfit, first index, last index and side of the lane changes that take this long."""
    steps, margin = round(duration_s / ROUTE_STEP_S), round(_LANE_KEPT_S / ROUTE_STEP_S)
    swing = np.pad(np.sin(np.linspace(0, np.pi, steps + 1)).clip(0) ** 1.5, margin)
    count = len(swing)
    if len(speed_mps) < count:
        return
    # Least squares in every window at once, by correlation with an orthonormal basis.
    basis, scales = np.linalg.qr(np.column_stack([np.ones(count), np.arange(count), swing]))
    parts = np.array([np.correlate(heading_rad, column) for column in basis.T])
    squares = np.correlate(heading_rad**2, np.ones(count)) - (parts**2).sum(axis=0)
    peak_rad = parts[2] / scales[2, 2]
    misfit = np.sqrt(squares.clip(0) / count) / abs(peak_rad).clip(1e-9)
    shift_m = abs(peak_rad) * np.correlate(speed_mps, swing) * ROUTE_STEP_S
    is_fast = np.correlate(speed_mps < _LANE_CHANGE_MPS, np.ones(count)) == 0
    in_bend = abs((parts[1] - scales[1, 2] * peak_rad) / scales[1, 1]) * count > abs(peak_rad)
    for first, last in runs(is_fast & (misfit < np.where(in_bend, _LANE_MISFIT_IN_BEND, _LANE_MISFIT))):
        best = first + int(misfit[first : last + 1].argmin())
        if _LANE_WIDTH_M[0] <= shift_m[best] <= _LANE_WIDTH_M[1]:
            yield (
                misfit[best],
                best + margin,
                best + margin + steps,
                "left" if peak_rad[best] > 0 else "right",
            )


def _hard_braking(speed_mps: Floats) -> Iterator[_Action]:
    braking_mps2 = -_change(speed_mps, round(0.5 / ROUTE_STEP_S))
    for first, last in runs(braking_mps2 > _BRAKING_MPS2):
        is_hard = braking_mps2[first : last + 1] >= _HARD_BRAKING_MPS2
        if is_hard.any() and speed_mps[first] - speed_mps[last] >= _SPEED_LOST_MPS:
            start_s = max(first * ROUTE_STEP_S, (first + int(is_hard.argmax())) * ROUTE_STEP_S - _LEAD_S)
            yield _Action(start_s, last * ROUTE_STEP_S, "hard braking")


def _pulling_away(speed_mps: Floats) -> Iterator[_Action]:
    for first, last in runs(speed_mps < MOVING_MPS):
        ahead_mps = speed_mps[last + 1 : last + round((HORIZON_S - _LEAD_S) / ROUTE_STEP_S)]
        under_way = np.flatnonzero(ahead_mps >= _UNDER_WAY_MPS)
        has_stood = (last - first) * ROUTE_STEP_S >= _STANDING_S
        if has_stood and len(under_way) and ahead_mps[: under_way[0] + 1].min() >= MOVING_MPS:
            # The car has rolled for about half a second when it reaches walking pace.
            yield _Action(last * ROUTE_STEP_S - 0.5, (last + under_way[0]) * ROUTE_STEP_S, "pulling away")


def _change(values: Floats, reach: int) -> Floats:
    """From `reach` places before each value to as many after it."""
    indices = np.arange(len(values))
    return values.take(indices + reach, mode="clip") - values.take(indices - reach, mode="clip")
