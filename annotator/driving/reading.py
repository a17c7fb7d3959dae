"""Reads the driving action that a free text names."""

from collections.abc import Callable, Sequence

from annotator.driving.actions import ACTIONS_OF_QUESTION
from annotator.driving.questions import locale
from store.vocabulary import Action, Language

# Texts, question number and language; None where a text names no action on the question's axis.
Reader = Callable[[Sequence[str], int, Language], list[Action | None]]


def read_by_rules(texts: Sequence[str], number: int, language: Language) -> list[Action | None]:
    written = locale(language)["actions"]
    longest_first = sorted(ACTIONS_OF_QUESTION[number], key=lambda action: -len(written[action]))
    phrases = {action: written[action] for action in longest_first}
    return [
        next((action for action, phrase in phrases.items() if phrase in text or action == text), None)
        if text
        else None
        for text in texts
    ]
