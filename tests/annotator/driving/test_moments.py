import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.driving import moments
from annotator.driving.routes import Route
from store.vocabulary import ScenarioType

TIMES_S = np.arange(601) / 10


def found(speed_mps, heading_deg=0.0, allowed_s=((4, 55),)):
    places = (speed_mps * np.exp(1j * np.radians(heading_deg)) * np.ones(len(TIMES_S))).cumsum() / 10
    return moments.find(Route(np.column_stack([places.real, places.imag])), allowed_s)


def ramp(*points):
    return np.interp(TIMES_S, *np.transpose(points))


def swerve_deg(shift_m, speed_mps, duration_s, start_s=20):
    share = ((TIMES_S - start_s) / duration_s).clip(0, 1)
    return np.degrees(shift_m * np.pi / 2 / duration_s * np.sin(np.pi * share) / speed_mps)


@pytest.mark.parametrize(
    ("angle_deg", "what", "instruction"),
    [(90, "left turn", "turn left"), (-70, "right turn", "turn right"), (180, "u-turn", "u-turn")],
)
def test_a_turn_is_found_just_before_it_begins(angle_deg, what, instruction):
    [moment] = found(5, ramp((20, 0), (25, angle_deg)))
    assert moment == (pytest.approx(19, abs=0.5), what, instruction, ScenarioType.INTERSECTION)


@pytest.mark.parametrize(("shift_m", "side"), [(3.5, "left"), (-3.5, "right")])
@pytest.mark.parametrize(("speed_mps", "duration_s"), [(10, 3), (14, 4), (30, 5), (33, 7)])
@pytest.mark.parametrize("bend_dps", [0, 1])
def test_a_lane_change_is_found_on_a_straight_and_in_a_bend(shift_m, side, speed_mps, duration_s, bend_dps):
    [moment] = found(speed_mps, swerve_deg(shift_m, speed_mps, duration_s) + bend_dps * TIMES_S)
    assert 17.5 <= moment.at_s <= 20
    assert (moment.instruction, moment.type) == (f"use {side} lane", ScenarioType.LANE_CHANGE)


def test_overtaking_is_two_lane_changes():
    heading_deg = swerve_deg(3.5, 25, 4) + swerve_deg(-3.5, 25, 4, start_s=28)
    assert [moment.instruction for moment in found(25, heading_deg)] == ["use left lane", "use right lane"]


@pytest.mark.parametrize(
    "heading_deg",
    [
        ramp((10, 0), (30, 90)),
        ramp((10, 0), (40, -180)),
        ramp((20, 0), (23, 8)),
        ramp((15, 0), (20, 15), (25, 0)),
        swerve_deg(1, 14, 4),
        3 * np.sin(TIMES_S),
    ],
)
def test_bends_kinks_and_weaving_are_nothing(heading_deg):
    assert found(14, heading_deg) == []


def test_only_hard_braking_counts():
    [moment] = found(ramp((10, 20), (20, 10), (30, 20), (40, 20), (43, 5)))
    assert moment[:3] == (pytest.approx(38.8, abs=0.4), "hard braking", "drive straight on")


def test_pulling_away_counts_but_creeping_does_not():
    [moment] = found(ramp((10, 0), (12, 1.5), (14, 0), (30, 0), (36, 10)))
    assert moment[:2] == (pytest.approx(29, abs=0.3), "pulling away")


@pytest.mark.parametrize(
    ("speeds", "headings"),
    [
        ([(20, 0), (23, 5)], [(22, 0), (26, 90)]),
        ([(17, 15), (20, 5)], [(20, 0), (24, 90)]),
        ([(20, 5), (22, 0), (30, 0), (32, 5)], [(19, 0), (21.5, 40), (30.5, 40), (33, 90)]),
    ],
)
def test_one_manoeuvre_is_one_moment(speeds, headings):
    assert [moment.what for moment in found(ramp(*speeds), ramp(*headings))] == ["left turn"]


@pytest.mark.parametrize(
    ("allowed_s", "expected_s"),
    [([(4, 18.26)], [18.2]), ([(19.51, 30)], [19.6]), ([(4, 12), (22, 55)], []), ([], [])],
)
def test_a_moment_moves_only_while_its_action_stays_in_the_future(allowed_s, expected_s):
    assert [moment.at_s for moment in found(5, ramp((20, 0), (25, 90)), allowed_s)] == expected_s


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 2**32 - 1), st.floats(0, 30), st.floats(0, 30))
def test_moments_are_in_order_and_allowed(seed, low_s, length_s):
    random = np.random.default_rng(seed)
    speed_mps, heading_deg = (
        np.interp(TIMES_S, np.arange(0, 61, 4), values)
        for values in (random.uniform(-5, 15, 16).clip(0), random.normal(0, 60, 16).cumsum())
    )
    times_s = [moment.at_s for moment in found(speed_mps, heading_deg, [(low_s, low_s + length_s)])]
    assert times_s == sorted(set(times_s))
    assert all(low_s - 1e-6 <= at_s <= low_s + length_s + 1e-6 for at_s in times_s)
