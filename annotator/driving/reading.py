"""Reads the driving action that a free text names. docs/reading.md has the conventions."""

from collections.abc import Callable, Sequence

from annotator.driving.actions import ACTIONS_OF_QUESTION, SPEED_ACTIONS
from annotator.driving.clauses import MAIN, SUPPOSED, own_clauses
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
    """The first in a main clause; failing that, one that is denied; failing that, one given as a reason."""
    best, best_rank = None, (SUPPOSED, False)
    clauses, said_nothing = own_clauses(words.cues(text), words.modifiers_first), True
    for rank, clause in clauses:
        for statement in statements(clause, words.modifiers_first):
            said_nothing = False
            if statement.axis == axis and (rank, statement.denied) < best_rank:
                best, best_rank = statement.action, (rank, statement.denied)
    if said_nothing and any(rank == MAIN and changes_nothing(clause) for rank, clause in clauses):
        return NEUTRAL[axis]
    return best
