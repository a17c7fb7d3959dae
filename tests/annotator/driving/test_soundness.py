import numpy as np
import pytest

from annotator.driving import soundness
from annotator.driving.kinematics import Track
from annotator.driving.soundness import Tone
from store.vocabulary import Category
from tests.support.samples import drive, real_records


def future(*arguments):
    return np.array(drive(*arguments)[1])


@pytest.mark.parametrize(
    ("speed_mps", "waypoints_m", "tone", "words"),
    [
        (10, future(10, -2, 10), Tone.GOOD, "A car can drive this"),
        (0, future(0), Tone.GOOD, "at most 0.0 m/s²"),
        (20, future(20, -7), Tone.NOTE, "brakes at 7."),
        (30, future(30, -12), Tone.FAULT, "brakes at 12."),
        (10, future(10, 11), Tone.FAULT, "accelerates at 11."),
        (30, future(30, 0, 25), Tone.FAULT, "swerves at 13.1 m/s²"),
        (10, future(16), Tone.FAULT, "accelerates at 15.0 m/s² after 0.0 s"),
        (2, future(2, 0, 45), Tone.FAULT, "a radius of 2.5 m"),
        (2, future(2)[:, ::-1], Tone.FAULT, "No car turns this tightly"),
    ],
)
def test_physics_says_what_a_car_cannot_do(speed_mps, waypoints_m, tone, words):
    (remark,) = soundness.physics(waypoints_m, Track.through(*drive(speed_mps)))
    assert remark.tone is tone
    assert words in remark.text


def test_what_real_experts_drove_is_possible():
    for record in real_records():
        track = Track.through(record["past"], record["expert_like"])
        assert [remark.tone for remark in soundness.physics(np.array(record["expert_like"]), track)] == [
            Tone.GOOD
        ]


def test_a_reference_is_confused_with_those_that_it_ends_near():
    others = {Category.EXPERT_LIKE: future(12), Category.WRONG_SPEED: future(12, 1)}
    assert soundness.confusions(future(12) + np.array([0, 2.7]), others, 12) == {
        Category.EXPERT_LIKE: pytest.approx(0.5)
    }
    assert soundness.confusions(future(12) + np.array([0, 3.0]), others, 12) == {}
