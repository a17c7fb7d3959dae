"""Turns the points that someone drew into 25 waypoints."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from annotator.driving.kinematics import FUTURE_POINTS, STEP_S, T0_INDEX, Floats, Track, distance_along_m

_HORIZON_S = FUTURE_POINTS * STEP_S
_MIN_GAP_M = 0.1
_SAMPLES = 500


@dataclass(frozen=True)
class Motion:
    waypoints_m: Floats  # (25, 2)
    length_m: float
    end_speed_mps: float
    acceleration_mps2: float


def drive_through(control_points_m: Floats, track: Track) -> Motion:
    """Leaves the car at its heading and speed, and reaches the last of (n, 2) points at one acceleration.

    Where the path is too short for that, the car brakes to a stop at its end and waits there.
    """
    curve_m = _curve_m(control_points_m, float(track.heading_rad[T0_INDEX]))
    along_m = distance_along_m(curve_m)
    length_m, speed_mps = float(along_m[-1]), float(track.speed_mps[T0_INDEX])
    if length_m == 0:
        return Motion(np.zeros((FUTURE_POINTS, 2)), 0.0, 0.0, -speed_mps / STEP_S)

    arrival_s = 2 * length_m / speed_mps if 2 * length_m < speed_mps * _HORIZON_S else _HORIZON_S
    acceleration_mps2 = 2 * (length_m - speed_mps * arrival_s) / arrival_s**2
    times_s = np.minimum(np.arange(1, FUTURE_POINTS + 1) * STEP_S, arrival_s)
    driven_m = speed_mps * times_s + acceleration_mps2 * times_s**2 / 2
    waypoints_m = np.column_stack([np.interp(driven_m, along_m, axis) for axis in curve_m.T])
    # To a tenth of a millimetre: rounding to centimetres alone would add 2 m/s³ of jerk.
    return Motion(
        waypoints_m.round(4), length_m, max(0.0, speed_mps + acceleration_mps2 * arrival_s), acceleration_mps2
    )


def _curve_m(control_points_m: Floats, heading_rad: float) -> Floats:
    knots = [np.zeros(2)]
    for point in control_points_m:
        if np.linalg.norm(point - knots[-1]) >= _MIN_GAP_M:  # a double click makes no knot
            knots.append(point)
    knots_m = np.array(knots)
    if len(knots_m) == 1:
        return knots_m
    chords_m = distance_along_m(knots_m)
    leaving = (1, [np.cos(heading_rad), np.sin(heading_rad)])
    spline = CubicSpline(chords_m, knots_m, bc_type=(leaving, "natural"))
    return np.asarray(spline(np.linspace(0, chords_m[-1], _SAMPLES)))
