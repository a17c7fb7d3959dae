"""How fast the car goes, apart from where. A curve is the speed at each of TIMES_S, from the car's own."""

import numpy as np
import scipy  # its parts load on first use

from annotator.driving.kinematics import FUTURE_POINTS, HORIZON_S, STEP_S, Floats

PER_STEP = 10  # so that a stop between two waypoints still ends at its place
TIMES_S = np.linspace(0, HORIZON_S, FUTURE_POINTS * PER_STEP + 1)
HANDLE_TIMES_S = np.arange(1.0, HORIZON_S + 1)
_SHARE = TIMES_S / HORIZON_S


def distances_m(curve_mps: Floats) -> Floats:
    return np.asarray(scipy.integrate.cumulative_trapezoid(curve_mps, TIMES_S, initial=0))


def keeping(start_mps: float) -> Floats:
    return np.full(len(TIMES_S), start_mps)


def following(start_mps: float, at_steps_mps: Floats) -> Floats:
    """Through speeds at t0 and each waypoint. A jump at the start is spread over a second."""
    curve_mps = scipy.interpolate.CubicSpline(np.arange(len(at_steps_mps)) * STEP_S, at_steps_mps)(TIMES_S)
    return np.asarray((curve_mps + (start_mps - curve_mps[0]) * (1 - TIMES_S).clip(0) ** 2).clip(0))


def approaching(start_mps: float, end_mps: float, rate_mps2: float) -> Floats:
    return np.asarray(start_mps + np.clip(end_mps - start_mps, -rate_mps2 * TIMES_S, rate_mps2 * TIMES_S))


def reaching(start_mps: float, distance_m: float) -> Floats:
    """Is there after 5 s, at one acceleration. Where that would mean reversing, it stops there earlier."""
    end_mps = 2 * distance_m / HORIZON_S - start_mps
    return start_mps + (end_mps - start_mps) * _SHARE if end_mps >= 0 else stopping(start_mps, distance_m)


def stopping(start_mps: float, distance_m: float) -> Floats:
    """Brakes evenly. To a place too far for standing there within 5 s, it drives on first."""
    shortfall_m = distance_m - start_mps * HORIZON_S / 2
    if shortfall_m >= 0:
        return (start_mps + 6 * shortfall_m / HORIZON_S * _SHARE) * (1 - _SHARE)
    return np.asarray((start_mps - start_mps**2 / max(2 * distance_m, 1e-3) * TIMES_S).clip(0))


def hitting(start_mps: float, distance_m: float) -> Floats:
    """Never brakes, and speeds up if it would not get there within 5 s."""
    return reaching(start_mps, max(distance_m, start_mps * HORIZON_S))


def covering(curve_mps: Floats, distance_m: float) -> Floats:
    """The same start and the same stops, gaining or losing evenly so as to go this far."""
    gain_m = distances_m(curve_mps * _SHARE)[-1]
    if gain_m == 0:
        return curve_mps
    return np.asarray((curve_mps * (1 + _SHARE * (distance_m - distances_m(curve_mps)[-1]) / gain_m)).clip(0))


def changed(curve_mps: Floats, changes_mps: Floats) -> Floats:
    """By so much at each of HANDLE_TIMES_S, and smoothly in between."""
    change = scipy.interpolate.CubicSpline([0, *HANDLE_TIMES_S], [0, *changes_mps], bc_type="natural")
    return np.asarray((curve_mps + change(TIMES_S)).clip(0))
