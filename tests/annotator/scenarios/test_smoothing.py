import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.driving import moments
from annotator.driving.actions import Thresholds, classify
from annotator.driving.kinematics import Track
from annotator.scenarios.drives import fixes, smoothing
from store.vocabulary import Action

TIMES_S = np.arange(3001) / 50


def driven(speeds, headings=((0, 30),)):
    speed_mps, heading_deg = (np.interp(TIMES_S, *np.transpose(points)) for points in (speeds, headings))
    places = (speed_mps * np.exp(1j * np.radians(heading_deg))).cumsum() / 50
    return np.column_stack([places.real, places.imag])


def received(xy_m, rate_hz, noise_m, seed=0):
    """As a logger at 50 Hz stores a slower receiver's fixes."""
    noisy_m = xy_m + np.random.default_rng(seed).normal(0, noise_m, xy_m.shape)
    return noisy_m[np.arange(len(xy_m)) // (50 // rate_hz) * (50 // rate_hz)]


def smoothed(xy_m):
    return smoothing.route_through(fixes.spans(fixes.in_order(TIMES_S, xy_m)), 60)


def actions(route):
    tracks = (route.around(t0_s) for t0_s in range(4, 56))
    return {one for xy in tracks for one in classify(Track.through(xy[:21], xy[21:]), Thresholds()).values()}


TOWN_M = driven([(8, 15), (11, 0), (30, 0), (35, 6)], [(40, 0), (44, -90)])


def test_precise_poses_keep_their_manoeuvres():
    assert smoothed(TOWN_M).xy_m == pytest.approx(TOWN_M[::5] - TOWN_M[0], abs=0.02)


@pytest.mark.parametrize(("rate_hz", "noise_m"), [(1, 0), (10, 0), (10, 0.05), (10, 0.3), (5, 0.2), (1, 0.1)])
def test_repeats_and_jitter_are_neither_braking_nor_steering(rate_hz, noise_m):
    route = smoothed(received(driven([(0, 14)]), rate_hz, noise_m))
    assert actions(route) == {Action.MAINTAIN, Action.STRAIGHT}


@pytest.mark.parametrize(("rate_hz", "noise_m"), [(1, 0), (10, 0), (10, 0.3), (1, 0.2)])
def test_manoeuvres_survive_and_a_standing_car_stands(rate_hz, noise_m):
    route = smoothed(received(TOWN_M, rate_hz, noise_m))
    assert route.spans_s == [(0, 60)]
    assert route.speed_mps[150:270].max() < 0.01
    found = [moment.what for moment in moments.find(route, [(4, 55)])]
    assert found == ["hard braking", "pulling away", "right turn"]


def test_a_parked_car_has_a_route():
    route = smoothed(np.ones((len(TIMES_S), 2)))
    assert (route.spans_s, route.distance_m) == ([(0, 60)], 0)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 3000), st.floats(3, 1e6))
def test_a_lone_outlier_does_no_harm(row, off_m):
    xy_m = TOWN_M.copy()
    xy_m[row, 1] += off_m
    assert smoothed(xy_m).xy_m == pytest.approx(TOWN_M[::5] - TOWN_M[0], abs=0.05)


def test_a_small_jump_is_mended_and_a_large_one_is_a_gap():
    xy_m = driven([(0, 14)])
    xy_m[1000:, 1] += 5
    assert actions(smoothed(xy_m)) == {Action.MAINTAIN, Action.STRAIGHT}
    xy_m[2000:, 1] += 500
    assert smoothed(xy_m).spans_s == [(0, 39.9), (40.1, 60)]


@pytest.mark.parametrize("leap_m", [10, 1000])
def test_many_leaps_in_a_row_are_a_gap(leap_m):
    xy_m = driven([(0, 14)])
    xy_m[:, 1] += leap_m * (np.arange(len(xy_m)) - 1000).clip(0, 50)
    (_, end_s), (start_s, _) = smoothed(xy_m).spans_s
    assert (end_s, start_s) == pytest.approx((20, 21), abs=0.21)


@pytest.mark.parametrize("step_s", [1e-6, 2e-6])
def test_a_burst_of_rows_between_two_gaps_is_a_lone_fix(step_s):
    times_s = np.r_[0:10:1, 15.2 + step_s * np.arange(7), 20:31:1]
    found = fixes.in_order(times_s, np.outer(times_s, [10, 0]))
    assert smoothing.route_through(fixes.spans(found), 30).spans_s == [(0, 9), (20, 30)]


@pytest.mark.parametrize("is_frozen", [False, True])
def test_a_tunnel_is_a_gap(is_frozen):
    xy_m = driven([(0, 14)])
    xy_m[1001:1500] = xy_m[1000] if is_frozen else np.nan
    route = smoothed(xy_m)
    assert route.spans_s == [(0, 20), (30, 60)]
    assert np.nanmin(route.speed_mps) == pytest.approx(14)


def test_a_short_dropout_is_bridged():
    xy_m = TOWN_M.copy()
    xy_m[2050:2150] = np.nan
    assert smoothed(xy_m).xy_m == pytest.approx(TOWN_M[::5] - TOWN_M[0], abs=0.05)


@pytest.mark.parametrize(("rate_hz", "noise_m"), [(1, 0), (10, 0.05), (10, 0.3)])
def test_a_lane_change_survives(rate_hz, noise_m):
    route = smoothed(received(driven([(0, 25)], [(20, 0), (22.5, 3.2), (25, 0)]), rate_hz, noise_m))
    assert [moment.instruction for moment in moments.find(route, [(4, 55)])] == ["use left lane"]
