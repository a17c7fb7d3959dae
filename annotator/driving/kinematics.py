"""The time axis of a scenario, and speed and heading along its waypoints."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import FailFast, StrictFloat, TypeAdapter, ValidationError

Floats = NDArray[np.float64]

STEP_S = 0.2
PAST_POINTS = 21
FUTURE_POINTS = 25
T0_INDEX = PAST_POINTS - 1
KMH_PER_MPS = 3.6
HORIZON_S = FUTURE_POINTS * STEP_S
TRACK_TIMES_S = np.arange(-T0_INDEX, FUTURE_POINTS + 1, dtype=np.float64) * STEP_S
MAX_DISTANCE_M = 1000.0  # five seconds at 720 km/h
MOVING_MPS = 0.8  # below walking pace, the direction of travel is mostly jitter

# Velocity is fitted over 1.6 s, which irons out rounding and jitter and keeps a lane change.
_FIT_POINTS = 9
_AT_ORIGIN_M = 0.3
# Not NumPy alone, which takes true for 1, and widens every number to the longest text among them.
_PAIRS = TypeAdapter[list[tuple[float, float]]](Annotated[list[tuple[StrictFloat, StrictFloat]], FailFast()])


class Window(NamedTuple):
    """A span of time around t0."""

    start_s: float
    end_s: float

    @property
    def indices(self) -> tuple[int, int]:
        """Of its first and last point in a track."""
        return T0_INDEX + round(self.start_s / STEP_S), T0_INDEX + round(self.end_s / STEP_S)


PAST = Window(-4, 0)
FIRST_3S = Window(0, 3)
LAST_2S = Window(3, 5)


@dataclass(frozen=True)
class Track:
    """The past, and the future if there is one, in the ego frame at t0. Leading axes hold many tracks."""

    xy_m: Floats  # (..., n, 2)
    speed_mps: Floats  # (..., n)
    heading_rad: Floats  # (..., n), left is positive; continuous, and held through a standstill

    @classmethod
    def through(cls, past_m: ArrayLike, future_m: ArrayLike | None = None) -> "Track":
        parts = [past_m] if future_m is None else [past_m, future_m]
        xy_m = np.concatenate([np.asarray(part, dtype=np.float64) for part in parts], axis=-2)
        x_mps, y_mps = _per_second(xy_m[..., 0]), _per_second(xy_m[..., 1])
        speed_mps = np.hypot(x_mps, y_mps)
        return cls(xy_m, speed_mps, _heading_rad(np.arctan2(y_mps, x_mps), speed_mps >= MOVING_MPS))

    @property
    def has_future(self) -> bool:
        return bool(self.speed_mps.shape[-1] > PAST_POINTS)

    @cached_property
    def facing_rad(self) -> Floats:
        """The heading, but +x while the car stands at its place of t0, whichever way it then drives off."""
        is_moving = self.speed_mps >= MOVING_MPS
        is_waiting = ~is_moving & (np.linalg.norm(self.xy_m, axis=-1) < _AT_ORIGIN_M)
        return _heading_rad(np.where(is_waiting, 0, self.heading_rad), is_moving | is_waiting)

    @property
    def yaw_rate_dps(self) -> Floats:
        """(..., n), left is positive."""
        return np.asarray(np.degrees(_per_second(self.heading_rad)))


def as_points(value: object, count: int) -> Floats:
    """Checks untrusted waypoints. The ValueError completes a sentence about them: "crash holds NaN…"."""
    try:
        pairs = _PAIRS.validate_python(value.tolist() if isinstance(value, np.ndarray) else value)
    except ValidationError as error:
        raise ValueError(f"must be a list of {count} [x, y] pairs of numbers") from error
    if len(pairs) != count:
        raise ValueError(f"has {len(pairs)} points instead of {count}")
    points = np.fromiter(chain.from_iterable(pairs), np.float64).reshape(count, 2)
    if np.abs(points).max() <= MAX_DISTANCE_M:  # which NaN is not
        return points
    if not np.isfinite(points).all():
        raise ValueError(f"holds NaN or infinity at point {np.isfinite(points).all(axis=1).argmin() + 1}")
    raise ValueError(f"goes more than {MAX_DISTANCE_M:.0f} m away; it must be in metres from the car at t0")


def from_origin(waypoints_m: Floats) -> Floats:
    """(..., n + 1, 2): the car's place at t0, then the waypoints."""
    return np.concatenate([np.zeros_like(waypoints_m[..., :1, :]), waypoints_m], axis=-2)


def distance_along_m(xy_m: Floats) -> Floats:
    """From the first of (n, 2) points to each."""
    return np.concatenate([[0.0], np.linalg.norm(np.diff(xy_m, axis=0), axis=1).cumsum()])


def _per_second(values: Floats) -> Floats:
    """The rate of change along the last axis."""
    # A Savitzky–Golay derivative; importing SciPy's would add half a second to every command.
    return values @ _slope_weights(values.shape[-1]).T


@cache
def _slope_weights(count: int) -> Floats:
    """Row i, times all the points, is the slope at point i of the parabola fitted to the run around it."""
    weights = np.zeros((count, count))
    for index in range(count):
        run = np.arange(_FIT_POINTS) + np.clip(index - _FIT_POINTS // 2, 0, count - _FIT_POINTS)
        weights[index, run] = np.linalg.pinv(np.vander((run - index) * STEP_S, 3))[1]
    return weights


def _heading_rad(travel_rad: Floats, is_moving: NDArray[np.bool_]) -> Floats:
    """Through a standstill it goes evenly from the last direction of travel to the next."""
    count = is_moving.shape[-1]
    steps = np.arange(count)
    before = np.maximum.accumulate(np.where(is_moving, steps, -1), axis=-1)
    after = np.minimum.accumulate(np.where(is_moving, steps, count)[..., ::-1], axis=-1)[..., ::-1]
    before, after = np.where(before < 0, after, before), np.where(after == count, before, after)
    before, after = before % count, after % count  # a car that never moves has neither, and faces +x

    held_rad = np.take_along_axis(travel_rad * is_moving, before, -1)
    # Modulo a half turn, since a car that backs up still faces the same way.
    held_rad = np.unwrap(held_rad, period=np.pi)
    share = (steps - before) / np.maximum(after - before, 1)
    heading_rad = held_rad + share * (np.take_along_axis(held_rad, after, -1) - held_rad)
    return np.asarray(heading_rad - np.pi * np.round(heading_rad[..., T0_INDEX, None] / np.pi))
