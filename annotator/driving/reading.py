"""Reads the driving action that a free text names. docs/reading.md has the conventions."""

from collections.abc import Callable, Sequence

from annotator.driving.actions import ACTIONS_OF_QUESTION, SPEED_ACTIONS
from annotator.driving.clauses import STATED, SUPPOSED, own_clauses
from annotator.driving.lexicon import Lexicon, lexicon
from annotator.driving.moves import NEUTRAL, SPEED, STEERING, changes_nothing, statements
from store.vocabulary import Action, Language

# Texts, question number and language; None where a text names no action on the question's axis.
Reader = Callable[[Sequence[str], int, Language], list[Action | None]]


def read_by_rules(texts: Sequence[str], number: int, language: Language) -> list[Action | None]:
    axis = SPEED if ACTIONS_OF_QUESTION[number] == SPEED_ACTIONS else STEERING
    read = {text: _action(text, axis, lexicon(language)) for text in set(texts)}
    return [read[text] for text in texts]


def _action(text: str, axis: str, words: Lexicon) -> Action | None:
    """The first of those that are said most surely."""
    clauses = own_clauses(words.cues(text), words.modifiers_first)
    best, best_rank, names_any = None, SUPPOSED, False
    for clause_rank, clause in clauses:
        for its_axis, action, rank in statements(clause, words.modifiers_first):
            names_any = True
            if its_axis == axis and rank < best_rank > clause_rank:
                best, best_rank = action, max(rank, clause_rank)
    if not names_any and any(rank == STATED and changes_nothing(clause) for rank, clause in clauses):
        return NEUTRAL[axis]
    return best
