import sys

import pytest

from annotator.driving.actions import ACTIONS_OF_QUESTION
from annotator.driving.reading import read_by_rules
from annotator.work import embeddings
from store.errors import LongtailError
from store.vocabulary import Language

SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"  # English only


@pytest.fixture(scope="module")
def installed():
    pytest.importorskip("sentence_transformers", reason=f"needs the extra: {embeddings.INSTALL_COMMAND}")


@pytest.fixture(scope="module")
def read(installed):
    return embeddings.load(SMALL_MODEL)


def test_a_text_names_the_action_of_the_nearest_centroid(read):
    speed = ["I will brake very hard", "I keep a constant speed", "I will brake very hard"]
    assert read(speed, 2, Language.ENGLISH) == ["decelerate_strongly", "maintain", "decelerate_strongly"]
    steering = ["continue straight ahead in my lane", "I move over to the left lane"]
    assert read(steering, 5, Language.ENGLISH) == ["straight", "slight_left"]


def test_only_an_empty_text_names_no_action(read):
    assert read([], 2, Language.ENGLISH) == []
    assert read(["", " \n"], 2, Language.ENGLISH) == [None, None]
    empty, weather = read(["", "It is raining."], 3, Language.ENGLISH)
    assert empty is None
    assert weather in ACTIONS_OF_QUESTION[3]


def test_a_folder_without_a_model_is_refused(installed, tmp_path):
    with pytest.raises(LongtailError, match=r"cannot be loaded.*Name a Hub id or a folder"):
        embeddings.load(str(tmp_path))


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(LongtailError, match=r"pip install .*\[embeddings\]"):
        embeddings.load(SMALL_MODEL)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("number", [2, 3])
def test_both_readers_follow_the_same_conventions(language, number):
    for action in ACTIONS_OF_QUESTION[number]:
        phrases = embeddings.reference_phrases(action, language)
        assert read_by_rules(phrases, number, language) == [action] * len(phrases)
