import numpy as np
import pytest

from annotator.driving.routes import Route

TIMES_S = np.arange(601) / 10


def driven(speed_mps, heading_deg=0.0):
    places = (speed_mps * np.exp(1j * np.radians(heading_deg)) * np.ones(len(TIMES_S))).cumsum() / 10
    return Route(np.column_stack([places.real, places.imag]))


def ramp(*points):
    return np.interp(TIMES_S, *np.transpose(points))


@pytest.mark.parametrize("heading_deg", range(-180, 180, 45))
@pytest.mark.parametrize("t0_s", [4, 20.03, 55])
def test_the_ego_frame_looks_along_the_road(heading_deg, t0_s):
    points = driven(10, heading_deg).around(t0_s)
    assert points == pytest.approx(np.column_stack([np.arange(-20, 26) * 2, np.zeros(46)]), abs=1e-6)
    assert points[20].tolist() == [0, 0]


def test_left_is_positive_however_often_the_car_circles():
    route = driven(5, 20 * TIMES_S)
    assert all(route.around(t0_s)[-1, 1] > 10 for t0_s in np.arange(4, 55, 0.35))


def test_gaps_and_ends_are_unknown():
    route = driven(10)
    route.xy_m[201:300] = np.nan
    assert route.spans_s == [(0, 20), (30, 60)]
    assert (route.duration_s, route.distance_m) == (60, pytest.approx(600))
    assert np.isnan(route.speed_mps).sum() == 99
    unknown = {t0_s: np.isnan(route.around(t0_s)[:, 0]).sum() for t0_s in (3.9, 15, 15.05, 25, 34, 56, -1e9)}
    assert unknown == {3.9: 1, 15: 0, 15.05: 1, 25: 46, 34: 0, 56: 5, -1e9: 46}


def test_a_lone_fix_is_no_span():
    route = driven(10)
    route.xy_m[101:200] = route.xy_m[201:300] = np.nan
    assert route.spans_s == [(0, 10), (30, 60)]


def test_the_heading_is_held_while_standing_and_taken_from_the_first_move():
    route = driven(ramp((5, 0), (8, 5), (15, 5), (18, 0), (50, 0), (53, 5)), ramp((9, 100), (14, 190)))
    assert np.degrees(route.heading_rad[[0, 300, 600]]) == pytest.approx([100, 190, 190])


@pytest.mark.parametrize(
    "speeds",
    [
        [(0, -2), (8, -2), (10, 0), (12, 0), (20, 10)],
        [(0, 10), (20, 10), (30, 0), (33, -2), (40, -2), (44, 3)],
        [(0, 10), (20, 10), (20.1, -2), (30, -2), (31, 0)],
    ],
)
def test_a_reversing_car_faces_forward(speeds):
    assert np.degrees(driven(ramp(*speeds), 30).heading_rad) == pytest.approx(30)


def test_a_car_that_never_moves_has_a_frame_too():
    assert not driven(0).around(10).any()


def test_a_car_that_stands_after_a_gap_faces_the_way_it_leaves():
    route = driven(ramp((20, 10), (25, 0), (40, 0), (45, 10)), ramp((20, 0), (24, 90)))
    route.xy_m[190:300] = np.nan
    assert np.degrees(route.heading_rad[[180, 350]]) == pytest.approx([0, 90])
