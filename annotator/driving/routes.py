"""Where a car went during a whole drive, and that seen from the car at any moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotator.driving.kinematics import MOVING_MPS, T0_INDEX, TRACK_TIMES_S, Floats

ROUTE_STEP_S = 0.1

_SHORTEST_MOVE_M = 1.5
# Nobody reverses this far or this fast.
_FORWARD_M = 60.0
_FORWARD_MPS = 7.0
_REVERSAL_RAD = np.radians(120)


@dataclass(frozen=True)
class Route:
    """A smooth path on an even clock that starts at the first pose."""

    xy_m: Floats  # (n, 2), every ROUTE_STEP_S; right-handed seen from above; NaN inside gaps

    @property
    def duration_s(self) -> float:
        return _seconds(len(self.xy_m) - 1)

    @property
    def distance_m(self) -> float:
        """Gaps count as straight lines."""
        return float(np.linalg.norm(np.diff(self.xy_m[self._is_known], axis=0), axis=1).sum())

    @cached_property
    def speed_mps(self) -> Floats:
        """(n,), NaN in gaps."""
        return np.asarray(np.linalg.norm(self._velocity_mps, axis=1))

    @cached_property
    def heading_rad(self) -> Floats:
        """(n,), continuous: the direction of travel, or its opposite in reverse; held while standing."""
        travel_rad = np.arctan2(self._velocity_mps[:, 1], self._velocity_mps[:, 0])
        moves = self._moves(travel_rad)
        if not moves:
            return np.zeros(len(travel_rad))
        moving = np.concatenate([np.arange(first, last + 1) for first, last in moves])
        in_reverse = np.repeat(self._in_reverse(moves, travel_rad), np.diff(moves)[:, 0] + 1)
        facing_rad = np.unwrap(travel_rad[moving] + np.pi * in_reverse)
        latest = np.searchsorted(moving, np.arange(len(travel_rad)), side="right") - 1
        # After a gap, as at the start, only the next move tells which way a standing car faces.
        latest += (latest >= 0) & (self._missing != self._missing[moving[latest]]) & self._is_known
        return np.asarray(facing_rad.take(latest, mode="clip"))

    @property
    def spans_s(self) -> list[tuple[float, float]]:
        """The stretches without a gap. A lone fix between two gaps is none."""
        return [(_seconds(first), _seconds(last)) for first, last in runs(self._is_known) if first < last]

    def around(self, t0_s: float) -> Floats:
        """(46, 2): past and future in the ego frame at t0; NaN in a gap and beyond an end."""
        times_s = t0_s + TRACK_TIMES_S
        xy_m = _sampled(self.xy_m, times_s)
        heading_rad = _sampled(self.heading_rad[:, None], times_s)[T0_INDEX, 0]
        cos, sin = np.cos(heading_rad), np.sin(heading_rad)
        return np.asarray((xy_m - xy_m[T0_INDEX]) @ np.array([[cos, -sin], [sin, cos]]) + 0.0)  # never -0.0

    @cached_property
    def _is_known(self) -> NDArray[np.bool_]:
        return np.asarray(np.isfinite(self.xy_m).all(axis=1))

    @cached_property
    def _missing(self) -> NDArray[np.intp]:
        """How many samples so far lie in gaps: the same throughout a span."""
        return (~self._is_known).cumsum()

    @cached_property
    def _velocity_mps(self) -> Floats:
        velocity_mps = np.full(self.xy_m.shape, np.nan)
        for first, last in runs(self._is_known):
            if first < last:
                velocity_mps[first : last + 1] = np.gradient(
                    self.xy_m[first : last + 1], ROUTE_STEP_S, axis=0
                )
        return velocity_mps

    def _moves(self, travel_rad: Floats) -> list[tuple[int, int]]:
        """The first and last index of each stretch between standstills, gaps and changes of gear."""
        keeps_direction = np.cos(np.diff(travel_rad, prepend=travel_rad[0])) > 0
        return [
            (first, last)
            for first, last in runs((self.speed_mps >= MOVING_MPS) & keeps_direction)
            if self.speed_mps[first : last + 1].sum() * ROUTE_STEP_S >= _SHORTEST_MOVE_M
        ]

    def _in_reverse(self, moves: list[tuple[int, int]], travel_rad: Floats) -> NDArray[np.bool_]:
        """For each move: whether an odd number of reversals parts it from one that is plainly forward."""
        speeds_mps = [self.speed_mps[first : last + 1] for first, last in moves]
        lengths_m = np.array([speeds.sum() * ROUTE_STEP_S for speeds in speeds_mps])
        is_fast = np.array([speeds.max() > _FORWARD_MPS for speeds in speeds_mps])
        forward = np.flatnonzero(is_fast | (lengths_m >= min(_FORWARD_M, lengths_m.max())))
        firsts, lasts = np.transpose(moves)
        turns_back = np.cos(travel_rad[firsts[1:]] - travel_rad[lasts[:-1]]) < np.cos(_REVERSAL_RAD)
        is_unbroken = self._missing[firsts[1:]] == self._missing[lasts[:-1]]
        reversals = np.append(0, turns_back & is_unbroken).cumsum()
        latest = np.searchsorted(forward, np.arange(len(moves)), side="right") - 1
        return np.asarray((reversals - reversals[forward[latest.clip(0)]]) % 2 == 1)


def runs(holds: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The first and last index of each unbroken stretch of True."""
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2)
    return [(first, end - 1) for first, end in edges.tolist()]


def _seconds(index: int) -> float:
    return round(index * ROUTE_STEP_S, 6)


def _sampled(values: Floats, times_s: Floats) -> Floats:
    """Rows of (n, k) values, interpolated; NaN beyond either end."""
    places = np.round(times_s / ROUTE_STEP_S, 6)  # so that a span's last sample ignores the NaN beside it
    is_inside = (places >= 0) & (places <= len(values) - 1)
    places = np.where(is_inside, places, 0)
    before, after = values[np.floor(places).astype(int)], values[np.ceil(places).astype(int)]
    return np.where(is_inside[:, None], before + (places % 1)[:, None] * (after - before), np.nan)
