import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.driving import mms, plans, speeds
from annotator.driving.kinematics import Track, distance_along_m, from_origin
from annotator.driving.plans import Plan, Preset, Speed
from tests.support.samples import drive, real_records, real_references

points = st.lists(st.tuples(st.floats(-50, 200), st.floats(-80, 80)), min_size=1, max_size=6)


def motion(control_points, driven=(10,), **speed):
    return plans.drive(
        Plan(control_points=control_points, speed=Speed(**speed)), Track.through(*drive(*driven))
    )


def length_m(waypoints_m):
    return distance_along_m(from_origin(waypoints_m))[-1]


@pytest.mark.parametrize("preset", Preset)
def test_a_path_leaves_the_car_at_its_heading_and_speed(preset):
    assert motion([[30, 25]], preset=preset).waypoints_m[0] == pytest.approx([2, 0], abs=0.2)


def test_a_standing_car_leaves_straight_ahead_whichever_way_the_expert_turned():
    waypoints_m = motion([[8, 0]], driven=(0, 1, 20), preset=Preset.REACH).waypoints_m
    assert waypoints_m[:, 1] == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("control_points", [[[5, 0]], [[20, 0], [40, 15]], [[200, -30]]])
def test_the_speed_does_not_depend_on_the_path(control_points):
    assert length_m(motion(control_points, preset=Preset.KEEP).waypoints_m) == pytest.approx(50, abs=0.1)
    as_driven = motion(control_points, driven=(10, -1), preset=Preset.DRIVEN)
    assert length_m(as_driven.waypoints_m) == pytest.approx(37.5, abs=0.1)


def test_the_path_does_not_depend_on_the_speed():
    slow, fast = (motion([[20, 0], [40, 9]], preset=Preset.KEEP, changes_mps=[by] * 5) for by in (-1, 0))
    assert slow.waypoints_m[:, 1] == pytest.approx(
        np.interp(slow.waypoints_m[:, 0], *fast.waypoints_m.T), abs=0.03
    )


def test_a_near_stop_is_at_its_point_and_waits():
    waypoints_m = motion([[10, 0], [60, 0]], preset=Preset.STOP, point=0).waypoints_m
    assert waypoints_m[9:] == pytest.approx(np.tile([10, 0], (16, 1)), abs=0.01)


@pytest.mark.parametrize("start_mps", [0, 5, 10])
def test_a_far_stop_is_made_within_five_seconds(start_mps):
    stopped = motion([[30, 0]], driven=(start_mps,), preset=Preset.STOP)
    assert (*stopped.waypoints_m[-1], stopped.curve_mps[-1]) == pytest.approx([30, 0, 0], abs=0.01)


@pytest.mark.parametrize(("x_m", "end_m"), [(20, 50), (70, 70)])
def test_a_hit_never_brakes_and_gets_there(x_m, end_m):
    hit = motion([[x_m, 0]], preset=Preset.HIT)
    assert hit.curve_mps.min() == pytest.approx(10)
    assert hit.waypoints_m[-1, 0] == pytest.approx(end_m)


def test_a_dragged_speed_goes_through_its_handles_and_never_backwards():
    changed = motion([[50, 0]], preset=Preset.KEEP, changes_mps=[0, 2, 0, -10, -30])
    assert np.interp(range(6), speeds.TIMES_S, changed.curve_mps) == pytest.approx(
        [10, 10, 12, 10, 0, 0], abs=1e-6
    )
    assert (np.diff(changed.waypoints_m[:, 0]) >= 0).all()


def test_drawing_adds_no_jerk_of_its_own():
    steady_m = motion([[160, 0]], driven=(32,), preset=Preset.REACH).waypoints_m
    assert mms.Comfort.of(steady_m, np.array(drive(32)[1])).penalty == 0


@given(points, st.floats(0, 40))
def test_reaching_gives_25_waypoints_that_end_at_the_last_point(control_points, speed_mps):
    waypoints_m = motion(control_points, driven=(speed_mps,), preset=Preset.REACH).waypoints_m
    assert waypoints_m.shape == (25, 2)
    assert waypoints_m[-1] == pytest.approx(control_points[-1], abs=0.11 + speed_mps * 0.01)


@given(
    points, st.floats(0, 40), st.sampled_from(Preset), st.lists(st.floats(-30, 30), min_size=5, max_size=5)
)
def test_any_plan_gives_finite_waypoints(control_points, speed_mps, preset, changes_mps):
    moved = motion(control_points, driven=(speed_mps,), preset=preset, changes_mps=changes_mps, point=2)
    assert np.isfinite(moved.waypoints_m).all()


def test_real_references_become_plans_that_drive_them_again():
    for record in real_records():
        track = Track.through(record["past"], record["expert_like"])
        for waypoints_m in real_references(record).values():
            plan = plans.fit(waypoints_m, track)
            errors_m = np.linalg.norm(plans.drive(plan, track).waypoints_m - waypoints_m, axis=1)
            assert len(plan.control_points) <= 12
            assert errors_m[-1] < 0.15
            assert errors_m.max() < 1.1  # along the path, where a jump in speed is smoothed
