import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.driving import plans, soundness
from annotator.driving.kinematics import T0_INDEX, Track, distance_along_m, from_origin
from annotator.driving.proposals import propose
from store.vocabulary import Category
from tests.support.samples import drive, real_records


def proposed(past, future=None):
    track = Track.through(past, future)
    return {proposal.name: plans.drive(proposal.plan, track).waypoints_m for proposal in propose(track)}


def length_m(waypoints_m):
    return distance_along_m(from_origin(np.array(waypoints_m)))[-1]


def test_real_wrong_speeds_are_a_fifth_off_and_start_as_the_car_goes():
    for record in real_records():
        track, driven_m = (
            Track.through(record["past"], record["expert_like"]),
            np.array(record["expert_like"]),
        )
        waypoints = proposed(record["past"], driven_m)
        for name, share in (("faster", 1.2), ("slower", 0.8)):
            assert length_m(waypoints[name]) / length_m(driven_m) == pytest.approx(share, abs=0.002)
            assert np.linalg.norm(waypoints[name][0]) / 0.2 == pytest.approx(
                track.speed_mps[T0_INDEX], abs=0.6
            )


def test_every_real_scenario_gets_sound_proposals_of_three_categories():
    for record in real_records():
        track = Track.through(record["past"], record["expert_like"])
        proposals = propose(track)
        assert {p.category for p in proposals} >= {
            Category.WRONG_SPEED,
            Category.NEGLECT_INSTRUCTION,
            Category.OFF_ROAD,
        }
        for waypoints_m in proposed(record["past"], record["expert_like"]).values():
            remarks = [
                *soundness.physics(waypoints_m, track),
                soundness.past(waypoints_m, track.xy_m[T0_INDEX + 1 :]),
            ]
            assert soundness.Tone.FAULT not in [remark.tone for remark in remarks]


def test_a_faster_drive_goes_on_round_the_bend():
    end_m = proposed(*drive(25, 0, 3))["faster"][-1]
    radius_m = 25 / np.radians(3)
    assert np.hypot(end_m[0], end_m[1] - radius_m) == pytest.approx(radius_m, abs=0.5)


def test_a_faster_drive_goes_straight_on_after_a_turn_that_has_ended():
    past, future = drive(6, 0, 22.5)
    future = [*future[:20], *([future[19][0], future[19][1] + 1.2 * step] for step in range(1, 6))]
    assert proposed(past, future)["faster"][-1, 0] == pytest.approx(future[-1][0], abs=0.3)


def test_the_neighbouring_lanes_and_the_drifts_end_beside_the_driven_path():
    waypoints = proposed(*drive(30))
    ends_m = [waypoints[name][-1, 1] for name in ("lane_left", "lane_right", "drift_left", "drift_right")]
    assert ends_m == pytest.approx([3.5, -3.5, 7, -7], abs=0.1)
    assert not {"turn_left", "straight_on", "not_braking"} & set(waypoints)


def test_a_turn_has_straight_on_and_the_other_turn():
    past, future = drive(6, 0, 18)
    waypoints = proposed(past, future)
    assert abs(waypoints["straight_on"][-1, 1]) < 2.5
    assert waypoints["other_turn"][-1, 1] < -0.8 * future[-1][1]


def test_a_straight_drive_in_town_has_both_turns():
    waypoints = proposed(*drive(9))
    assert waypoints["turn_left"][-1, 1] > 10 > -10 > waypoints["turn_right"][-1, 1]


def test_not_braking_keeps_the_speed():
    assert proposed(*drive(14, -2))["not_braking"][-1] == pytest.approx([70, 0], abs=2)


def test_a_standing_car_has_no_wrong_speed_but_can_pull_away():
    waypoints = proposed(*drive(0))
    assert "faster" not in waypoints
    assert waypoints["not_waiting"][-1, 0] > 15


def test_a_withheld_future_has_proposals_from_going_straight_on():
    assert proposed(drive(10)[0])["faster"][-1] == pytest.approx([60, 0], abs=0.1)


@given(st.floats(0, 45), st.floats(-8, 4), st.floats(-40, 40))
def test_any_drive_gives_finite_proposals(speed_mps, acceleration_mps2, yaw_rate_dps):
    waypoints = proposed(*drive(speed_mps, acceleration_mps2, yaw_rate_dps))
    assert np.isfinite(list(waypoints.values())).all()
