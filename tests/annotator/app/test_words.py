import re

import pytest

from annotator.app.words import words_in
from annotator.work.sheets import State
from store.vocabulary import Camera, Doubt, Language, ScenarioType, SkipReason
from tests.support.samples import CHECKOUT


def placeholders(language):
    return {
        f"{section}.{name}": set(re.findall(r"\{\w+\}", text))
        for section, texts in words_in(language).items()
        for name, text in texts.items()
    }


@pytest.mark.parametrize("language", [Language.SPANISH, Language.CHINESE])
def test_every_language_has_the_same_words_with_the_same_placeholders(language):
    assert placeholders(language) == placeholders(Language.ENGLISH)


def test_every_word_that_a_page_asks_for_exists():
    code = "".join(path.read_text("utf-8") for path in (CHECKOUT / "annotator/app/browser").rglob("*.js"))
    wanted = set(re.findall(r'words\("([\w.]+)"', code))
    assert len(wanted) > 50
    for section, vocabulary in (
        ("state", set(State) - {"open"}),
        ("remark", Doubt),
        ("skip", SkipReason),
        ("camera", Camera),
    ):
        wanted |= {f"{section}.{word}" for word in vocabulary}
    wanted |= {f"type.{kind.name.lower()}" for kind in ScenarioType}
    assert wanted <= set(placeholders(Language.ENGLISH))
