import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.driving.actions import Thresholds, classify
from annotator.driving.kinematics import Track
from tests.support.samples import drive, real_records, shared

drives = st.builds(drive, st.floats(0, 35), st.floats(-4, 4), st.floats(-30, 30))


def actions(points):
    return [
        str(action) for action in classify(Track.through(points[:21], points[21:]), Thresholds()).values()
    ]


def turned(points, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ [[cos, sin], [-sin, cos]]


def mirrored(action):
    return action.replace("left", "right") if "left" in action else action.replace("right", "left")


@pytest.fixture(scope="module")
def clear_cases():
    lines = csv.reader(shared("kitscenes/expected_actions.csv").read_text().splitlines())
    expected = {line[0]: line[1:] for line in lines}
    return [(np.array(r["past"] + r["expert_like"]), expected[r["scenario_id"]]) for r in real_records()]


def assert_clear_cells(found, expected):
    assert [action if cell else "" for action, cell in zip(found, expected, strict=True)] == expected


@pytest.mark.parametrize("degrees", [0, -5, -2, 3, 5])
def test_every_clear_real_case_matches_however_its_frame_is_turned(clear_cases, degrees):
    for points, expected in clear_cases:
        assert_clear_cells(actions(turned(points, degrees)), expected)


def test_centimetres_of_jitter_change_no_clear_real_case(clear_cases):
    random = np.random.default_rng(0)
    for points, expected in clear_cases * 20:
        assert_clear_cells(actions(points + random.uniform(-0.03, 0.03, points.shape)), expected)


def test_mirroring_a_real_record_swaps_left_and_right(clear_cases):
    for points, _ in clear_cases:
        assert actions(points * (1, -1)) == list(map(mirrored, actions(points)))


@given(drives)
def test_mirroring_any_drive_swaps_left_and_right(past_and_future):
    points = np.concatenate(past_and_future)
    assert actions(points * (1, -1)) == list(map(mirrored, actions(points)))


@pytest.mark.parametrize(
    ("speed_mps", "acceleration_mps2", "expected"),
    [
        (10, 0.1, "maintain"),
        (10, 0.6, "accelerate_slightly"),
        (5, 2.5, "accelerate_strongly"),
        (14, -0.6, "decelerate_slightly"),
        (14, -2.5, "decelerate_strongly"),
        (30, 0.45, "maintain"),
        (30, -1.2, "decelerate_slightly"),
        (30, -2.5, "decelerate_slightly"),
        (40, -5, "decelerate_strongly"),
    ],
)
def test_speed_classes_double_their_thresholds_above_60_kmh(speed_mps, acceleration_mps2, expected):
    assert actions(np.concatenate(drive(speed_mps, acceleration_mps2)))[::2] == [expected] * 2


@pytest.mark.parametrize(
    ("speed_mps", "yaw_rate_dps", "expected"),
    [
        (10, 0.5, "straight"),
        (30, 0.8, "slight_left"),
        (2, -4.5, "slight_right"),
        (4, 15, "sharp_left"),
        (30, -4, "sharp_right"),
        (4, 65, "sharp_left"),  # past a half turn
    ],
)
def test_steering_classes(speed_mps, yaw_rate_dps, expected):
    assert actions(np.concatenate(drive(speed_mps, 0, yaw_rate_dps)))[1::2] == [expected] * 2


@given(st.integers(0, 10_000))
def test_a_standing_car_that_jitters_and_drifts_back_steers_straight(seed):
    points = np.random.default_rng(seed).normal(0, 0.02, (46, 2)) - np.outer(np.arange(46), (0.004, 0))
    assert actions(points) == ["maintain", "straight"] * 2


def test_stopping_and_backing_up_is_no_turn():
    times_s = np.arange(-20, 26) * 0.2
    assert actions(np.column_stack([3 * times_s - times_s**2, 0 * times_s]))[1::2] == ["straight"] * 2
