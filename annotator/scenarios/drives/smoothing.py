"""Fits a route to fixes: closely to precise ones, loosely to noisy ones."""

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from annotator.driving.kinematics import Floats
from annotator.driving.routes import ROUTE_STEP_S, Route
from annotator.scenarios.drives.fixes import MAX_SPEED_MPS, Fixes

# By the fixes' scatter: the time that the fit averages over, the speed that cannot be told from standing,
# and the swell of speed and the sideways sway that cannot be told from a receiver's wandering.
_SCATTER_M = (0.02, 0.06, 0.5, 3.0)
_SMOOTHING_S = (0.1, 0.7, 0.9, 1.5)
_STANDING_MPS = (0.02, 0.5, 0.7, 1.2)
_WANDER_MPS = (0.0, 1.0, 1.0, 1.5)
_SWAY_M = (0.0, 0.25, 0.25, 0.25)

_PROBE_S = 0.3
_WANDER_S = 8.0
_CRUISING_MPS = 3.0
_MOST_EXTRAPOLATED_S = 1.5
_TAUTENING_ROUNDS = 30


def route_through(spans: list[Fixes], duration_s: float) -> Route:
    """From time 0 to the duration, with a gap between each span and the next."""
    scatter = np.log(max(_scatter_m(spans), _SCATTER_M[0]))
    smoothing_s, standing_mps, wander_mps, sway_m = (
        float(np.interp(scatter, np.log(_SCATTER_M), by_scatter))
        for by_scatter in (_SMOOTHING_S, _STANDING_MPS, _WANDER_MPS, _SWAY_M)
    )
    xy_m = np.full((_index(duration_s, np.floor) + 1, 2), np.nan)
    free = 0
    for span in spans:
        start_s, end_s = span.times_s[[0, -1]]
        first = 0 if span is spans[0] and start_s <= _MOST_EXTRAPOLATED_S else _index(start_s, np.ceil)
        reaches_end = span is spans[-1] and duration_s - end_s <= _MOST_EXTRAPOLATED_S
        first, last = max(first, free), len(xy_m) - 1 if reaches_end else _index(end_s, np.floor)
        if _is_lone(span):  # a lone fix counts for the distance, and parts two gaps
            lone = max(min(round(start_s / ROUTE_STEP_S), len(xy_m) - 1), 0)
            xy_m[lone], free = span.xy_m[0], lone + 2
        elif first < last:
            grid_s, fitted_m = _fit(span, smoothing_s, first, last)
            skipped = first - round(grid_s[0] / ROUTE_STEP_S)
            fitted_m = fitted_m[skipped : skipped + last - first + 1]
            xy_m[first : last + 1] = _tautened(_calmed(fitted_m, standing_mps, wander_mps), sway_m)
            free = last + 2
    too_fast = np.flatnonzero(np.linalg.norm(np.diff(xy_m, axis=0), axis=1) > MAX_SPEED_MPS * ROUTE_STEP_S)
    xy_m[too_fast] = xy_m[too_fast + 1] = np.nan
    return Route(xy_m - xy_m[np.isfinite(xy_m[:, 0]).argmax()])


def _is_lone(span: Fixes) -> bool:
    """Too short to tell a speed."""
    return bool(np.ptp(span.times_s) < ROUTE_STEP_S / 2)


def _index(time_s: float, whole: np.ufunc) -> int:
    return int(whole(round(time_s / ROUTE_STEP_S, 1)))


def _scatter_m(spans: list[Fixes]) -> float:
    """How far the fixes lie from a curve that is supple enough for any manoeuvre."""
    misses_m = []
    for span in spans:
        is_new = span.is_new
        if is_new.sum() >= 5 and not _is_lone(span):
            step_s = float(np.median(np.diff(span.times_s)))
            grid_s, fitted_m = _fit(span, max(_PROBE_S, 0.5 * step_s))
            misses_m.append(np.linalg.norm(span.xy_m - _at(span.times_s, grid_s, fitted_m), axis=1)[is_new])
    return float(np.percentile(np.concatenate(misses_m), 75)) if misses_m else 0.0


def _fit(span: Fixes, smoothing_s: float, *covered: int) -> tuple[Floats, Floats]:
    """Times and places on the route's grid: least squares with a penalty on jerk (a Whittaker smoother)."""
    places = span.times_s / ROUTE_STEP_S
    first = min([int(np.floor(places[0])), *covered])
    last = max([int(places[-1]) + 1, first + 3, *covered])
    grid_s = np.arange(first, last + 1, dtype=np.float64) * ROUTE_STEP_S
    count = len(grid_s)
    before, share = (np.floor(places) - first).astype(int), places % 1
    # So that the smoothing does not depend on the rate, nor on rows that were logged in bursts.
    weight = max(np.median(np.diff(places)), np.diff(places).mean() / 2)

    def spread(to_before: Floats, to_after: Floats) -> Floats:
        return np.asarray(
            weight * (np.bincount(before, to_before, count) + np.bincount(before + 1, to_after, count))
        )

    # Solving for the departure from straight lines keeps millimetres exact on a drive of any length.
    rough_m = _at(grid_s, span.times_s, span.xy_m)
    misses_m = span.xy_m - _at(span.times_s, grid_s, rough_m)
    pull = np.column_stack([spread((1 - share) * miss, share * miss) for miss in misses_m.T])
    bands = np.zeros((4, count))
    bands[0], bands[1] = spread((1 - share) ** 2, share**2), spread(share * (1 - share), 0 * share)
    steps = smoothing_s / ROUTE_STEP_S
    # The slight penalty on acceleration settles a span of only two fixes.
    for stencil, stiffness in (([-1, 3, -3, 1], steps**6), ([1, -2, 1], 0.05 * steps**4)):
        order = len(stencil) - 1
        for band in range(order + 1):
            products = np.multiply(stencil[band:], stencil[: order + 1 - band])
            bands[band, : count - band] += stiffness * np.convolve(np.ones(count - order), products)
        bends_m = np.diff(rough_m, order, axis=0)
        pull -= stiffness * np.column_stack([np.convolve(bend, stencil) for bend in bends_m.T])
    return grid_s, rough_m + solveh_banded(bands, pull, lower=True)


def _at(times_s: Floats, known_s: Floats, xy_m: Floats) -> Floats:
    return np.column_stack([np.interp(times_s, known_s, values) for values in xy_m.T])


def _calmed(xy_m: Floats, standing_mps: float, wander_mps: float) -> Floats:
    """The same directions, without the drift of a standing car and the slow swells of a cruising one."""
    steps_m = np.diff(xy_m, axis=0)
    fitted_mps = np.linalg.norm(steps_m, axis=1) / ROUTE_STEP_S
    speeds_mps = fitted_mps * (fitted_mps / standing_mps - 1).clip(0, 1)
    if wander_mps:
        reach = round(_WANDER_S / ROUTE_STEP_S)
        swells_mps = speeds_mps - gaussian_filter1d(speeds_mps, reach, mode="nearest")
        # Near a large swell the driver is at work, and nothing is taken away.
        nearby_mps = gaussian_filter1d(maximum_filter1d(abs(swells_mps), 2 * reach), reach / 3)
        is_wander = (3 - 2 * nearby_mps / wander_mps).clip(0, 1)
        speeds_mps -= swells_mps * is_wander * (speeds_mps / _CRUISING_MPS - 1).clip(0, 1)
    steps_m *= (speeds_mps / fitted_mps.clip(1e-9))[:, None]
    return np.vstack([xy_m[0], xy_m[0] + steps_m.cumsum(axis=0)])


def _tautened(xy_m: Floats, sway_m: float) -> Floats:
    """Like a string pulled tight within this distance either side: wiggles go, turns and lane changes stay.

    That is the heading with the least turning in all (total variation), found by reweighted least squares.
    """
    steps = np.diff(xy_m @ [1, 1j])
    moving = np.flatnonzero(steps)
    if not sway_m or len(moving) < 3:
        return xy_m
    lengths_m, fitted_rad = np.abs(steps[moving]), np.unwrap(np.angle(steps[moving]))
    heading_rad = fitted_rad
    for _ in range(_TAUTENING_ROUNDS):
        stiffness = np.r_[sway_m / (np.abs(np.diff(heading_rad)) + 1e-5), 0]
        bands = [lengths_m + stiffness + np.roll(stiffness, 1), -stiffness]
        heading_rad = solveh_banded(bands, lengths_m * fitted_rad, lower=True)
    steps[moving] = lengths_m * np.exp(1j * gaussian_filter1d(heading_rad, 3, mode="nearest"))
    return np.vstack([xy_m[0], xy_m[0] + np.column_stack([steps.real, steps.imag]).cumsum(axis=0)])
