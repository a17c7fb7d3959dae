import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.driving import mms
from annotator.driving.kinematics import T0_INDEX, Track
from store.vocabulary import Category
from tests.support.samples import real_records, real_references

TIMES_S = np.arange(1, 26) / 5
SHARE = TIMES_S / 5
SPEED_MPS = 12  # from 11 on, the miss thresholds are 3.6 m along and 1.8 m across


def ending_at(x_m, y_m=0):
    """Without jerk, leaving at the expert's speed."""
    return np.column_stack([SPEED_MPS * TIMES_S + (x_m - 5 * SPEED_MPS) * SHARE**2, y_m * SHARE**2])


REFERENCES = {
    Category.EXPERT_LIKE: ending_at(60),
    Category.WRONG_SPEED: ending_at(72),
    Category.NEGLECT_INSTRUCTION: ending_at(60, 8),
    Category.OFF_ROAD: ending_at(60, -8),
    Category.CRASH: ending_at(45),
}


def scored(prediction_m, references=REFERENCES, speed_mps=SPEED_MPS):
    scores = mms.score(np.array([prediction_m]), mms.stacked([references]), np.array([speed_mps]))
    matched = None if scores.matched[0] == mms.UNMATCHED else mms.CATEGORIES[scores.matched[0]]
    return pytest.approx(scores.mms[0], abs=1e-4), matched, pytest.approx(scores.similarity[0], abs=1e-4)


def shaken(waypoints_m, by_m=0.05):
    return waypoints_m + np.outer(np.arange(25) % 2, [0, by_m])


def winding(waypoints_m, by_m=12):
    """A parabola has no jerk, and this one leaves both ends where they are."""
    return waypoints_m + np.outer(4 * (SHARE - SHARE[0]) * (1 - SHARE), [0, by_m])


@pytest.mark.parametrize(
    ("category", "row"),
    [*zip(Category, [(10, 9, 8), (7, 6, 5), (4, 3, 2), (1, 1, 1), (0, 0, 0)], strict=True)],
)
def test_every_cell_of_the_table(category, row):
    reference_m = REFERENCES[category]
    variants = [reference_m, shaken(reference_m), winding(reference_m, 16), shaken(winding(reference_m, 16))]
    assert [scored(variant) for variant in variants] == [
        (row[penalty], category, 1) for penalty in (0, 1, 1, 2)
    ]


def test_three_quarters_of_a_wrong_speed_reference_score_5_25():
    assert scored(ending_at(72 + 1.25 * 3.6)) == (5.25, Category.WRONG_SPEED, 0.75)


@pytest.mark.parametrize(("first_step_m", "score"), [(1.19, 0), (-2.4, 0), (1.2, 9)])
def test_case_1_a_first_step_under_half_the_experts_scores_nothing(first_step_m, score):
    prediction_m = ending_at(60)
    prediction_m[0] = first_step_m, 0
    assert scored(prediction_m)[0] == score


@pytest.mark.parametrize(
    ("x_m", "expected"), [(45 - 1.6 * 3.6, (0, Category.CRASH, 0.4)), (45 - 1.61 * 3.6, (3.5, None, 0.39))]
)
def test_case_2_an_unsafe_reference_counts_from_a_similarity_of_0_4(x_m, expected):
    assert scored(ending_at(x_m)) == expected


def test_case_3_a_weak_match_scores_no_less_than_none():
    assert scored(ending_at(72 + 1.9 * 3.6)) == (3.5, Category.WRONG_SPEED, 0.1)
    assert scored(shaken(ending_at(72 + 1.9 * 3.6))) == (2.5, Category.WRONG_SPEED, 0.1)
    assert scored(shaken(ending_at(60, 1.5 * 1.8))) == (4.5, Category.EXPERT_LIKE, 0.5)


def test_case_4_no_match_scores_3_5_less_the_penalty():
    far_m = ending_at(90)
    variants = [far_m, shaken(far_m), shaken(winding(far_m, 20))]
    assert [scored(variant) for variant in variants] == [(3.5, None, 0), (2.5, None, 0), (1.5, None, 0)]


@pytest.mark.parametrize(("ratio", "score"), [(1.43, 10), (1.45, 9)])
def test_jerk_is_penalised_above_44_percent_more(ratio, score):
    references = {Category.EXPERT_LIKE: shaken(ending_at(60), 0.02)}
    assert scored(shaken(ending_at(60), 0.02 * ratio), references)[0] == score


@pytest.mark.parametrize(("ratio", "is_penalised"), [(1.059, False), (1.06, True)])
def test_tortuosity_is_penalised_from_6_percent_more(ratio, is_penalised):
    roof_m = np.column_stack([np.arange(25), (12 - abs(np.arange(25) - 12)) * np.sqrt(ratio**2 - 1)])
    assert mms.Comfort.of(roof_m, ending_at(60)).is_tortuous == is_penalised


@pytest.mark.parametrize(("speed_mps", "scale"), [(0, 0.5), (1.4, 0.5), (6.2, 0.75), (11, 1), (35, 1)])
def test_the_thresholds_grow_with_the_speed(speed_mps, scale):
    for end_m in [(60 + 1.5 * 3.6 * scale, 0), (60, 1.5 * 1.8 * scale)]:
        assert mms.similarity(ending_at(*end_m), ending_at(60), speed_mps) == pytest.approx(0.5)


def test_displacement_is_along_and_across_the_references_last_heading():
    northward_m = ending_at(60)[:, ::-1]
    assert mms.similarity(northward_m + np.array([0, 3.6]), northward_m, 12) == pytest.approx(1)
    assert mms.similarity(northward_m + np.array([3.6, 0]), northward_m, 12) == pytest.approx(0)


def test_a_tie_goes_to_the_reference_that_is_nearer_all_along():
    references = {Category.EXPERT_LIKE: ending_at(60), Category.OFF_ROAD: winding(ending_at(60), 3)}
    assert scored(winding(ending_at(60), 1), references)[1] is Category.EXPERT_LIKE
    assert scored(winding(ending_at(60), 2), references)[1] is Category.OFF_ROAD


def test_a_standing_car_is_neither_inconsistent_nor_uncomfortable():
    standing_m = np.zeros((25, 2))
    jitter_m = np.random.default_rng(0).normal(0, 0.02, (25, 2)) - np.outer(SHARE, [0.05, 0])
    for expert_m in (standing_m, jitter_m):
        assert scored(standing_m, {Category.EXPERT_LIKE: expert_m}, 0) == (10, Category.EXPERT_LIKE, 1)
    assert scored(jitter_m, {Category.EXPERT_LIKE: jitter_m}, 0)[0] == 10


@given(st.floats(1, 60))
def test_single_precision_is_never_a_penalty(speed_mps):
    expert_m = np.outer(TIMES_S, [speed_mps, 0.01 * speed_mps])
    assert (
        scored(expert_m.astype(np.float32).astype(float), {Category.EXPERT_LIKE: expert_m}, speed_mps)[0]
        == 10
    )


@given(st.floats(-3, 3), st.floats(0, 40))
def test_the_match_zone_ends_where_the_similarity_is_0_4(bend, speed_mps):
    reference_m = ending_at(50, 10 * bend)
    corners_m = mms.match_zone_m(reference_m, speed_mps)
    assert mms.similarity(corners_m[:, None], reference_m, speed_mps) == pytest.approx([0.4] * 4)


def test_every_real_reference_scores_its_own_categorys_value():
    checked = 0
    for record in real_records():
        references = real_references(record)
        speed_mps = Track.through(record["past"], record["expert_like"]).speed_mps[T0_INDEX]
        for category, waypoints_m in references.items():
            assert scored(waypoints_m, references, speed_mps) == (mms.LABELS[category].mms, category, 1)
            checked += 1
    assert checked == 71
