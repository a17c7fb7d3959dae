"""Semantic coherence: whether a model's text names the actions that its own trajectory takes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.driving.reading import Reader
from store.vocabulary import Action, Language


class Comparison(NamedTuple):
    """One text about one question."""

    prediction: int  # its index
    language: Language
    number: int
    said: Action | None  # None if the text names no action, which is never coherent
    driven: Action


def compare(
    reasonings: Sequence[Mapping[Language, Sequence[str]]],
    driven: Mapping[int, Sequence[Action]],
    read: Reader,
) -> list[Comparison]:
    """For each prediction, reasonings has a text for each question, and driven has each question's action."""
    comparisons = []
    for language in Language:
        indices = [index for index, reasoning in enumerate(reasonings) if language in reasoning]
        for position, (number, actions) in enumerate(driven.items() if indices else ()):
            said = read([reasonings[index][language][position] for index in indices], number, language)
            comparisons += [
                Comparison(index, language, number, action, actions[index])
                for index, action in zip(indices, said, strict=True)
            ]
    return comparisons
