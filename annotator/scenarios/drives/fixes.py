"""Sorts a log's positions into unbroken spans of fixes, without repeats, outliers and jumps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from annotator.driving.kinematics import Floats

GAP_S = 2.5
MAX_SPEED_MPS = 90.0

_SHORTEST_STAND_S = 1.0
_STAND_LEFT_M = 3.0
_STOPPABLE_MPS = 5.0
_SMALLEST_JUMP_M = 1.0
_LARGEST_MENDED_M = 15.0
_HARDEST_MPS2 = 10.0
_MOST_OUTLIERS = 5  # in a row


class Fixes(NamedTuple):
    times_s: Floats  # (n,), rising
    xy_m: Floats  # (n, 2)

    def only(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Fixes":
        return Fixes(self.times_s[chosen], self.xy_m[chosen])

    @property
    def is_new(self) -> NDArray[np.bool_]:
        """Whether each lies elsewhere than the one before."""
        return np.append(True, np.diff(self.xy_m, axis=0).any(axis=1))

    @property
    def rate_hz(self) -> float:
        """Of distinct fixes, gaps and stands aside."""
        steps_s = np.diff(self.times_s[self.is_new] if self.is_new.sum() > 2 else self.times_s)
        return float(1 / steps_s[steps_s <= 2.5 * np.median(steps_s)].mean())


def in_order(times_s: Floats, xy_m: Floats) -> Fixes:
    """The first known position at each time."""
    known = Fixes(times_s, xy_m).only(np.isfinite(xy_m).all(axis=1) & np.isfinite(times_s))
    return known.only(np.unique(known.times_s, return_index=True)[1])


def spans(fixes: Fixes) -> list[Fixes]:
    """Parted by gaps and by jumps too far to mend."""
    fixes = _without_outliers(_without_repeats(fixes))
    if len(fixes.times_s) < 2:
        return []
    jumps_m, steps_s = _jumps_m(fixes), np.diff(fixes.times_s)
    # Among many leaps in a row, none stands out as a jump.
    too_far_m = np.linalg.norm(np.diff(fixes.xy_m, axis=0), axis=1) - MAX_SPEED_MPS * steps_s
    is_break = (steps_s > GAP_S) | (
        np.maximum(np.linalg.norm(jumps_m, axis=1), too_far_m) > _LARGEST_MENDED_M
    )
    # A receiver that corrects itself shifts all later fixes; the car made no such move.
    jumps_m[is_break] = 0
    xy_m = fixes.xy_m - np.vstack([np.zeros(2), jumps_m.cumsum(axis=0)])
    cuts = np.flatnonzero(is_break) + 1
    return list(map(Fixes, np.split(fixes.times_s, cuts), np.split(xy_m, cuts)))


def _without_repeats(fixes: Fixes) -> Fixes:
    """A logger repeats a fix until the next one comes. Only a standing car's repeats say where it is."""
    is_new, step_s = fixes.is_new, min(1 / fixes.rate_hz, GAP_S)
    new = fixes.only(is_new)
    until_s = np.append(new.times_s[1:], fixes.times_s[-1] + step_s)
    steps_m = np.linalg.norm(np.diff(new.xy_m, axis=0), axis=1)
    speeds_mps = np.pad(steps_m / np.diff(new.times_s), (1, 2))
    arriving_mps, leaving_mps = speeds_mps[:-2], speeds_mps[2:]
    # A receiver without a signal repeats its last fix too, but then resumes far away.
    resumes_near = steps_m <= _STAND_LEFT_M + 2 * step_s * np.maximum(arriving_mps, leaving_mps)[:-1]
    stands = np.append(resumes_near, arriving_mps[-1] < _STOPPABLE_MPS)
    stands &= until_s - new.times_s > max(_SHORTEST_STAND_S, 1.5 * step_s)
    fix = is_new.cumsum() - 1
    return fixes.only(is_new | (stands[fix] & (fixes.times_s <= until_s[fix] - 0.9 * step_s)))


def _without_outliers(fixes: Fixes) -> Fixes:
    """Drops the few fixes between a jump and the next jump, gap or end."""
    if len(fixes.times_s) < 2:
        return fixes
    is_jump = np.linalg.norm(_jumps_m(fixes), axis=1) > 0
    is_cut = is_jump | (np.diff(fixes.times_s) > GAP_S)
    piece = np.append(0, is_cut.cumsum())
    jumps = np.pad(is_jump[is_cut], 1)
    is_stray = (jumps[:-1] | jumps[1:]) & (np.bincount(piece) <= _MOST_OUTLIERS)
    return fixes.only(~is_stray[piece])


def _jumps_m(fixes: Fixes) -> Floats:
    """(n - 1, 2): by how much each step departs from its neighbours', if neither driving nor noise can."""
    steps_s, steps_m = np.diff(fixes.times_s)[:, None], np.diff(fixes.xy_m, axis=0)
    usual_mps = np.column_stack([median_filter(speeds, 7, mode="mirror") for speeds in (steps_m / steps_s).T])
    departures_m = steps_m - usual_mps * steps_s
    sizes_m = np.linalg.norm(departures_m, axis=1, keepdims=True)
    possible_m = _SMALLEST_JUMP_M + 4 * np.percentile(sizes_m, 75) + _HARDEST_MPS2 * steps_s**2
    return np.where((sizes_m > possible_m) & (steps_s <= GAP_S), departures_m, 0)
