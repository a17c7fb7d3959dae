import pytest

from annotator.driving.actions import ACTIONS_OF_QUESTION
from annotator.driving.questions import question, questions, recognise
from store.vocabulary import Action, Language
from tests.support.samples import real_records

ACTIONS = {2: Action.MAINTAIN, 3: Action.SLIGHT_RIGHT, 4: Action.DECELERATE_STRONGLY, 5: Action.SHARP_LEFT}


def test_english_questions_are_the_papers():
    assert [asked.text for asked in questions("use right lane", ACTIONS, Language.ENGLISH)] == [
        "Imagine you are driving the car in the video. "
        "Your instruction is: use right lane. What do you notice?",
        "In the next 3 seconds, why are you going to maintain the current speed?",
        "In the next 3 seconds, why are you going to steer slightly to the right?",
        "In the last 2 seconds, why are you going to decelerate strongly?",
        "In the last 2 seconds, why are you going to steer to the left?",
    ]


@pytest.mark.parametrize("language", Language)
def test_each_language_tells_all_twenty_questions_apart(language):
    texts = {
        question(n, "", action, language).text for n, axis in ACTIONS_OF_QUESTION.items() for action in axis
    }
    assert len(texts) == 20


@pytest.mark.parametrize(
    ("language", "words"), [(Language.SPANISH, "gira a la izquierda"), (Language.CHINESE, "左转")]
)
def test_a_known_instruction_is_translated_however_it_is_typed(language, words):
    assert question(1, " Turn  LEFT.", None, language).subject == words


@pytest.mark.parametrize("language", [Language.SPANISH, Language.CHINESE])
def test_every_real_instruction_is_translated(language):
    for instruction in {record["driving_instruction"] for record in real_records()}:
        assert instruction not in question(1, instruction, None, language).text


def test_an_unknown_instruction_stays_as_written():
    assert "follow {} the {0} Tram" in question(1, "follow {} the {0} Tram", None, Language.SPANISH).text


def test_an_imported_phrase_counts_only_on_its_own_axis():
    assert recognise("Steer straight.", 3) is Action.STRAIGHT
    assert recognise("steer straight", 2) is None
    assert recognise("swerve a bit", 3) is None
