"""Words the five questions, from one locale file a language."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

from annotator.driving.actions import ACTIONS_OF_QUESTION
from annotator.driving.kinematics import FIRST_3S, LAST_2S, PAST, Window
from store.vocabulary import Action, Language

WINDOWS = {1: PAST, 2: FIRST_3S, 3: FIRST_3S, 4: LAST_2S, 5: LAST_2S}


@dataclass(frozen=True)
class Question:
    number: int
    action: Action | None
    before: str
    subject: str  # the instruction or the action's phrase, which pages stress
    after: str
    lead: str  # what stands before the answer in a trace: "(I'm going to steer straight) "

    @property
    def text(self) -> str:
        return self.before + self.subject + self.after

    @property
    def window(self) -> Window:
        return WINDOWS[self.number]


def questions(instruction: str, actions: Mapping[int, Action], language: Language) -> list[Question]:
    """Question 1, and one for each action."""
    return [question(number, instruction, actions.get(number), language) for number in (1, *sorted(actions))]


def question(number: int, instruction: str, action: Action | None, language: Language) -> Question:
    words = locale(language)
    subject = words["actions"][action] if action else worded_instruction(instruction, language)
    before, after = words["questions"][str(number)].split("{}")
    return Question(number, action, before, subject, after, lead_in(subject if action else "", language))


def lead_in(action_phrase: str, language: Language) -> str:
    return str(locale(language)["lead"].format(action_phrase)) if action_phrase else ""


def worded_instruction(instruction: str, language: Language) -> str:
    """One that the locale does not know stays as it was written."""
    return str(
        locale(language)["instructions"].get(_plain(instruction), instruction.strip().removesuffix("."))
    )


def language_name(language: Language) -> str:
    """In the language itself."""
    return str(locale(language)["name"])


def recognise(english_phrase: str, number: int) -> Action | None:
    """The action that an imported trace names for a question, if it uses one of our phrases."""
    phrases = locale(Language.ENGLISH)["actions"]
    candidates = ACTIONS_OF_QUESTION[number]
    return next((action for action in candidates if phrases[action] == _plain(english_phrase)), None)


def _plain(phrase: str) -> str:
    return " ".join(phrase.casefold().split()).removesuffix(".")


@cache
def locale(language: Language) -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "locales" / f"{language}.toml").read_text("utf-8"))
