"""The time axis of a scenario, and speed and heading along its waypoints."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

STEP_S = 0.2
PAST_POINTS = 21
FUTURE_POINTS = 25
T0_INDEX = PAST_POINTS - 1
KMH_PER_MPS = 3.6
MAX_DISTANCE_M = 1000.0  # five seconds at 720 km/h

# Velocity is fitted over 1.6 s, which irons out rounding and jitter and keeps a lane change.
_FIT_POINTS = 9
# Below walking pace, the direction of travel is mostly jitter.
_MOVING_MPS = 0.8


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
    """The past, and the future if there is one, in the ego frame at t0."""

    xy_m: Floats  # (n, 2)
    speed_mps: Floats  # (n,)
    heading_rad: Floats  # (n,), left is positive; continuous, and held through a standstill

    @classmethod
    def through(cls, past_m: ArrayLike, future_m: ArrayLike | None = None) -> "Track":
        parts = [past_m] if future_m is None else [past_m, future_m]
        xy_m = np.concatenate([np.asarray(part, dtype=np.float64) for part in parts])
        velocity_mps = _per_second(xy_m)
        return cls(xy_m, np.linalg.norm(velocity_mps, axis=1), _heading_rad(velocity_mps))

    @property
    def yaw_rate_dps(self) -> Floats:
        """(n,), left is positive."""
        return np.asarray(np.degrees(_per_second(self.heading_rad[:, None])[:, 0]))


def as_points(value: object, count: int) -> Floats:
    """Checks untrusted waypoints. The ValueError completes a sentence about them: "crash holds NaN…"."""
    try:
        points = np.array(value)
    except ValueError:
        points = np.array(None)
    if points.dtype.kind not in "if" or points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(f"must be a list of {count} [x, y] pairs of numbers")
    if len(points) != count:
        raise ValueError(f"has {len(points)} points instead of {count}")
    if not np.isfinite(points).all():
        raise ValueError(f"holds NaN or infinity at point {np.isfinite(points).all(axis=1).argmin() + 1}")
    if np.abs(points).max() > MAX_DISTANCE_M:
        raise ValueError(
            f"goes more than {MAX_DISTANCE_M:.0f} m away; it must be in metres from the car at t0"
        )
    return points.astype(np.float64)


def distance_along_m(xy_m: Floats) -> Floats:
    """From the first of (n, 2) points to each."""
    return np.concatenate([[0.0], np.linalg.norm(np.diff(xy_m, axis=0), axis=1).cumsum()])


def _slope_weights() -> Floats:
    """Row i, times a run of points, is the slope at its point i of the parabola fitted to the run."""
    times_s = np.arange(_FIT_POINTS) * STEP_S
    return np.stack([np.linalg.pinv(np.vander(times_s - at_s, 3))[1] for at_s in times_s])


_SLOPE_WEIGHTS = _slope_weights()


def _per_second(values: Floats) -> Floats:
    """The rate of change of (n, d) values."""
    # A Savitzky–Golay derivative; importing SciPy's would add half a second to every command.
    index = np.arange(len(values))
    first = np.clip(index - _FIT_POINTS // 2, 0, len(values) - _FIT_POINTS)
    runs = values[first[:, None] + np.arange(_FIT_POINTS)]
    return np.asarray(np.einsum("nk,nkd->nd", _SLOPE_WEIGHTS[index - first], runs))


def _heading_rad(velocity_mps: Floats) -> Floats:
    moving = np.flatnonzero(np.linalg.norm(velocity_mps, axis=1) >= _MOVING_MPS)
    if not moving.size:
        return np.zeros(len(velocity_mps))
    # Modulo a half turn, since a car that backs up still faces the same way.
    travel_rad = np.unwrap(np.arctan2(velocity_mps[moving, 1], velocity_mps[moving, 0]), period=np.pi)
    heading_rad = np.interp(np.arange(len(velocity_mps)), moving, travel_rad)
    return np.asarray(heading_rad - np.pi * np.round(heading_rad[T0_INDEX] / np.pi))
