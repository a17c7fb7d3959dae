from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.driving import questions
from annotator.driving.actions import ACTIONS_OF_QUESTION
from annotator.driving.lexicon import Lexicon, word_lists
from annotator.driving.reading import read_by_rules
from benchmarks import coherence
from store.vocabulary import Language

PARAPHRASES = [
    Path(coherence.__file__).parent / "paraphrases" / name for name in ("held_out.tsv", "tuning.tsv")
]
WORDS = sorted({word for row in coherence.read_paraphrases(PARAPHRASES[-1]) for word in row.text.split()})


def read(language, text):
    """The speed action and the steering action."""
    return tuple(read_by_rules([text], number, Language(language))[0] for number in (2, 3))


def cases(*rows):
    return pytest.mark.parametrize(("language", "text", "speed", "steering"), rows)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("number", ACTIONS_OF_QUESTION)
def test_our_own_phrases_and_codes_read_as_themselves(language, number):
    for action in ACTIONS_OF_QUESTION[number]:
        question = questions.question(number, "", action, language)
        texts = [question.subject, question.lead, action.value]
        assert read_by_rules(texts, number, language) == [action] * 3
        assert read_by_rules(texts[:2], 5 - number % 2, language) == [None] * 2


@cases(
    ("en", "Easing off the gas.", "decelerate_slightly", None),
    ("en", "The ego vehicle picks up speed", "accelerate_slightly", None),
    ("en", "floor it", "accelerate_strongly", None),
    ("en", "Speed is held constant.", "maintain", None),
    ("en", "I release the brake", "accelerate_slightly", None),
    ("en", "hang a right", None, "sharp_right"),
    ("en", "Hold the wheel steady", None, "straight"),
    ("es", "Levantaré el pie del acelerador.", "decelerate_slightly", None),
    ("es", "Mantenemos el ritmo", "maintain", None),
    ("es", "Tuerzo a la izquierda", None, "sharp_left"),
    ("zh", "松开油门", "decelerate_slightly", None),
    ("zh", "车速保持不变", "maintain", None),
    ("zh", "往右拐", None, "sharp_right"),
)
def test_synonyms_idioms_and_inflections(language, text, speed, steering):
    assert read(language, text) == (speed, steering)


@cases(
    ("en", "SLOW DOWN!", "decelerate_slightly", None),
    ("en", "**Steering:** slight-left", None, "slight_left"),
    ("en", "I won’t brake", "maintain", None),
    ("es", "frenare rapidamente", "decelerate_strongly", None),
    ("es", "Frenare\u0301 ra\u0301pidamente", "decelerate_strongly", None),
    ("zh", "緊急剎車，並向左轉", "decelerate_strongly", "sharp_left"),
    ("zh", "做Ｕ型转弯！", None, "sharp_left"),
)
def test_case_accents_script_and_punctuation_do_not_matter(language, text, speed, steering):
    assert read(language, text) == (speed, steering)


@cases(
    ("en", "brake", "decelerate_slightly", None),
    ("en", "accelerate moderately", "accelerate_slightly", None),
    ("en", "slam on the brakes", "decelerate_strongly", None),
    ("en", "I brake, but not too hard.", "decelerate_slightly", None),
    ("en", "Slow down, and firmly.", "decelerate_strongly", None),
    ("en", "Slow down in heavy rain", "decelerate_slightly", None),
    ("en", "turn left, but only a little", None, "slight_left"),
    ("en", "Quickly change to the left lane", None, "slight_left"),
    ("en", "follow the bend to the right", None, "slight_right"),
    ("en", "take the tight right-hand bend", None, "sharp_right"),
    ("en", "swerve left", None, "sharp_left"),
    ("en", "make a U-turn", None, "sharp_left"),
    ("en", "make a U-turn to the right", None, "sharp_right"),
    ("es", "Freno, pero no muy fuerte", "decelerate_slightly", None),
    ("es", "Piso el acelerador a fondo", "accelerate_strongly", None),
    ("es", "Me cambio al carril derecho", None, "slight_right"),
    ("zh", "踩刹车，但不要太猛", "decelerate_slightly", None),
    ("zh", "向左打一点方向", None, "slight_left"),
    ("zh", "向右变道", None, "slight_right"),
)
def test_degree(language, text, speed, steering):
    assert read(language, text) == (speed, steering)


@cases(
    ("en", "come to a stop", "decelerate_strongly", None),
    ("en", "slow to a halt", "decelerate_strongly", None),
    ("en", "gently roll to a stop", "decelerate_slightly", None),
    ("en", "remain stopped at the stop line", "maintain", None),
    ("en", "pull away from a standstill", "accelerate_slightly", None),
    ("es", "Me detengo", "decelerate_strongly", None),
    ("es", "Sigo detenido", "maintain", None),
    ("zh", "缓缓停下", "decelerate_slightly", None),
    ("zh", "原地等待", "maintain", None),
)
def test_stopping_is_strong_and_standing_is_maintaining(language, text, speed, steering):
    assert read(language, text) == (speed, steering)


@cases(
    ("en", "No braking or accelerating", "maintain", None),
    ("en", "Don't brake too hard", "decelerate_slightly", None),
    ("en", "no need to brake", "maintain", None),
    ("en", "I won't turn", None, "straight"),
    ("en", "neither speed up nor slow down", "maintain", None),
    ("en", "not left but right", None, "sharp_right"),
    ("en", "instead of braking I speed up", "accelerate_slightly", None),
    ("en", "Braking is not necessary", "maintain", None),
    ("en", "Turn left without slowing", "maintain", "sharp_left"),
    ("es", "En vez de frenar acelero", "accelerate_slightly", None),
    ("es", "No giro a la izquierda sino a la derecha", None, "sharp_right"),
    ("zh", "无需减速", "maintain", None),
    ("zh", "不是左转而是右转", None, "sharp_right"),
    ("zh", "不得不减速", "decelerate_slightly", None),
)
def test_negation(language, text, speed, steering):
    assert read(language, text) == (speed, steering)


@cases(
    ("en", "brake right away", "decelerate_slightly", None),
    ("en", "I have the right of way and go straight", None, "straight"),
    ("en", "Turn left right after the bridge", None, "sharp_left"),
    ("en", "There is no room left", None, None),
    ("en", "stay in the right lane", None, "straight"),
    ("en", "keep right", None, "slight_right"),
    ("es", "Sigo derecho", None, "straight"),
    ("es", "Sigo a la derecha", None, "slight_right"),
    ("es", "Tengo derecho de paso", None, None),
    ("zh", "保持50左右的车速", "maintain", None),
)
def test_left_and_right_are_not_always_a_way_to_steer(language, text, speed, steering):
    assert read(language, text) == (speed, steering)


@cases(
    ("en", "because the truck on the left is braking", None, None),
    ("en", "The car ahead brakes hard and turns left", None, None),
    ("en", "The car brakes hard and turns left", "decelerate_strongly", "sharp_left"),
    ("en", "The van is turning right, so I slow down", "decelerate_slightly", None),
    ("en", "Slow down for the cyclist merging left", "decelerate_slightly", None),
    ("en", "Steer right around the braking bus", None, "sharp_right"),
    ("en", "The road bends to the left", None, None),
    ("en", "The road bends to the left and I follow it", None, "slight_left"),
    ("es", "El camión frena y gira a la derecha", None, None),
    ("es", "El camión frena y giro a la derecha", None, "sharp_right"),
    ("zh", "前车急刹", None, None),
    ("zh", "减速礼让左转的车辆", "decelerate_slightly", None),
    ("zh", "左侧有卡车，向右微调方向", None, "slight_right"),
)
def test_what_others_do_and_where_things_are_is_not_our_action(language, text, speed, steering):
    assert read(language, text) == (speed, steering)


@cases(
    ("en", "Slow down to be able to stop", "decelerate_slightly", None),
    ("en", "To turn left later, I keep straight for now", None, "straight"),
    ("en", "Ready to brake if needed, I keep my speed", "maintain", None),
    ("en", "Brake gently, then accelerate hard", "decelerate_slightly", None),
    ("es", "Acelero para no tener que frenar", "accelerate_slightly", None),
    ("zh", "先向左变道，再向右转", None, "slight_left"),
)
def test_the_first_action_counts_and_a_purpose_does_not_replace_it(language, text, speed, steering):
    assert read(language, text) == (speed, steering)


@cases(
    ("en", "Brake hard and steer slightly left", "decelerate_strongly", "slight_left"),
    ("en", "accelerate gently turning sharply right", "accelerate_slightly", "sharp_right"),
    ("en", "Keep my lane and speed", "maintain", "straight"),
    ("es", "Freno fuerte girando un poco a la derecha", "decelerate_strongly", "slight_right"),
    ("zh", "稍微减速急转向左", "decelerate_slightly", "sharp_left"),
)
def test_speed_and_steering_each_keep_their_degree(language, text, speed, steering):
    assert read(language, text) == (speed, steering)


@cases(
    ("en", "I've drifted too far left, and steer gently right", None, "slight_right"),
    ("en", "At this speed I must brake hard", "decelerate_strongly", None),
    ("en", "The satnav tells me to turn right, but I go straight", None, "straight"),
    ("en", "Turning left is banned", None, "straight"),
    ("es", "Ya hice el giro a la izquierda; ahora sigo recto", None, "straight"),
    ("zh", "导航让我右转，我继续直行", None, "straight"),
)
def test_what_is_past_or_only_asked_for_yields_to_what_we_do(language, text, speed, steering):
    assert read(language, text) == (speed, steering)


@pytest.mark.parametrize("language", Language)
def test_no_phrase_has_two_meanings(language):
    """Two phrases may also meet by losing their endings."""
    words = word_lists(language)
    assert Lexicon(words).learn(words["cues"]) == []


@pytest.mark.parametrize("language", Language)
@given(text=st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_gives_an_action_of_the_asked_axis_or_none(language, text):
    for number, actions in ACTIONS_OF_QUESTION.items():
        assert read_by_rules([text, ""], number, language) in [[action, None] for action in (*actions, None)]


@pytest.mark.parametrize(
    "words",
    [
        "left ",
        "hard, ",
        "not ",
        "on the left ",
        "the car to ",
        "keep speed and ",
        "truck stop ",
        "the ",
        "slow to a stop ",
        "turn ",
        "so I ",
        "a",
        "1.",
    ],
)
def test_a_model_that_repeats_itself_is_read_for_its_first_action(words):
    assert read("en", "Brake. " + words * 30_000)[0].startswith("decelerate")


@pytest.mark.parametrize("path", PARAPHRASES, ids=lambda path: path.name)
def test_paraphrases_are_read_at_95_percent(path):
    read = coherence.readings(read_by_rules, coherence.read_paraphrases(path))
    assert sum(paraphrase.action == action for paraphrase, action in read) >= 0.95 * len(read) > 0
