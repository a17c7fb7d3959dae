import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.driving.kinematics import Track
from annotator.driving.paths import drive_through
from tests.support.samples import drive

points = st.lists(st.tuples(st.floats(-50, 200), st.floats(-80, 80)), min_size=1, max_size=6)


def through(control_points, speed_mps=10):
    return drive_through(np.array(control_points, float), Track.through(*drive(speed_mps)))


def test_a_path_as_long_as_five_seconds_keeps_the_speed():
    assert through([[50, 0]]).waypoints_m == pytest.approx(np.array(drive(10)[1]), abs=0.01)


def test_a_path_leaves_the_car_at_its_heading_and_speed():
    assert through([[30, 25]]).waypoints_m[0] == pytest.approx([2, 0], abs=0.15)


def test_a_short_path_brakes_to_a_stop_and_waits():
    motion = through([[10, 0]])
    assert (motion.acceleration_mps2, motion.end_speed_mps) == pytest.approx((-5, 0), abs=0.01)
    assert (np.diff(motion.waypoints_m[:, 0]) >= 0).all()
    assert motion.waypoints_m[10:] == pytest.approx(np.tile([10, 0], (15, 1)))


def test_a_standing_car_pulls_away():
    assert through([[5, 0]], speed_mps=0).waypoints_m[[0, -1], 0] == pytest.approx([0.008, 5])


@given(points, st.floats(0, 40))
def test_any_drawing_gives_25_waypoints_that_end_at_its_last_point(control_points, speed_mps):
    waypoints_m = through(control_points, speed_mps).waypoints_m
    assert waypoints_m.shape == (25, 2)
    assert np.isfinite(waypoints_m).all()
    assert waypoints_m[-1] == pytest.approx(control_points[-1], abs=0.11)
