"""Finds the changes of speed and of direction in one clause, each with its degree."""

from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from annotator.driving.actions import SPEED_ACTIONS, STEERING_ACTIONS
from annotator.driving.clauses import DEGREES
from annotator.driving.lexicon import Cues
from store.vocabulary import Action

SPEED, STEERING = "speed", "steering"
_ACTIONS = {SPEED: SPEED_ACTIONS, STEERING: STEERING_ACTIONS}
NEUTRAL = {SPEED: Action.MAINTAIN, STEERING: Action.STRAIGHT}

# A level runs from -2 to 2, as the actions do. None is steering without a side.
_ALONE = {
    "stop": (SPEED, -2),
    "slow": (SPEED, -1),
    "brake": (SPEED, -1),
    "hold": (SPEED, 0),
    "fast": (SPEED, 1),
    "straight": (STEERING, 0),
    "u_turn": (STEERING, 2),
    "turn": (STEERING, None),
    "shift": (STEERING, None),
    "bend": (STEERING, None),
}
# Nouns, and the level that each verb gives them.
_WITH_A_VERB = {
    "speed": (SPEED, {"lower": -1, "release": -1, "keep": 0, "steady": 0, "change": None, "raise": 1}),
    "gas": (SPEED, {"lower": -1, "release": -1, "keep": 0, "steady": 0, "raise": 1, "press": 1}),
    "brake": (SPEED, {"press": -1, "release": 1}),
    "course": (STEERING, {"keep": 0, "steady": 0, "follow": 0, "change": None}),
    "lane": (STEERING, {"keep": 0, "steady": 0, "follow": 0, "change": None}),
    "road": (STEERING, {"keep": 0, "follow": 0}),
}
_SIDES = {"left": 1, "right": -1}
_STEERING_VERBS = {"turn": 2, "go": 2, "u_turn": 2, "shift": 1, "bend": 1, "pass": 1}
_ONLY_BEFORE_A_SIDE = {"keep": 1, "follow": 1, "change": 1, "handle": 1, "avoid": 1}
_PLACES = {"at", "via"}
_BARRIERS = {"slow", "fast", "stop", "hold", "brake", "straight", "left", "right"}
_BESIDE_A_BARE_SIDE = DEGREES | {"self", "not", "toward", "left", "right", "course", "lane"}
_NOT_AN_ACTION = {"word", "other", "road", "at", "via", "ahead", "self", ""}
_REACH = 5  # cues between words that belong together; it also keeps the time linear


class Statement(NamedTuple):
    axis: str
    action: Action
    denied: bool  # "I won't brake": what is left when nothing else is said


@dataclass(slots=True)
class _Move:
    first: int
    last: int
    axis: str
    level: int | None
    denied: bool = False
    degree: int = 0


@lru_cache(maxsize=50_000)  # texts differ far more than their clauses' cues do
def statements(clause: Cues, modifiers_first: bool) -> tuple[Statement, ...]:
    moves = _moves(clause)
    _deny(moves, clause)
    _grade(moves, clause, modifiers_first)
    found = []
    for move in moves:
        if move.denied:
            if move.level != 0:
                found.append(Statement(move.axis, NEUTRAL[move.axis], True))
        elif move.level is not None:
            level = move.degree * (1 if move.level > 0 else -1) if move.degree and move.level else move.level
            found.append(Statement(move.axis, _ACTIONS[move.axis][2 + level], False))
    return tuple(found)


def changes_nothing(clause: Cues) -> bool:
    """Like "carry on" and "no change", which fit either axis."""
    rest = tuple(cue for cue in clause if cue != "self")
    return rest in (("keep",), ("steady",), ("keep", "steady"), ("not", "change"))


def _moves(clause: Cues) -> list[_Move]:
    moves: list[_Move] = []
    for index, cue in enumerate(clause):
        move = None
        if cue in _SIDES:
            move = _sideways(clause, index)
        elif cue in _WITH_A_VERB:
            axis, levels = _WITH_A_VERB[cue]
            verb = _partner(clause, index, levels)
            if verb is not None:
                move = _Move(min(verb, index), max(verb, index), axis, levels[clause[verb]])
        if move is None and cue in _ALONE and not (cue == "stop" and _cue(clause, index - 1) == "at"):
            move = _Move(index, index, *_ALONE[cue])
        if move is None:
            continue
        if moves and _one_move(moves[-1], move, cue):
            earlier = moves.pop()
            level = (
                earlier.level
                if move.level is None or cue not in (*_SIDES, "stop") and earlier.level is not None
                else move.level
            )
            move = _Move(min(earlier.first, move.first), max(earlier.last, move.last), move.axis, level)
        moves.append(move)
    return moves


def _one_move(earlier: _Move, later: _Move, cue: str) -> bool:
    """As the two halves of "turn left" are, and of "slow to a stop"."""
    if earlier.axis != later.axis:
        return False
    if cue == "stop":
        return earlier.level == -1
    return later.first <= earlier.last or (later.first == earlier.last + 1 and earlier.level == later.level)


def _sideways(clause: Cues, index: int) -> _Move | None:
    """None where "left" or "right" is a place, or no side at all."""
    before, after = _cue(clause, index - 1), _cue(clause, index + 1)
    side = _SIDES[clause[index]]
    verb = _partner(clause, index, _STEERING_VERBS)
    if after == "other" and before != "toward":
        return None
    if before in _PLACES:
        taken = verb is not None and verb < index and _cue(clause, index - 2) in ("lane", "bend")
        passed = verb is not None and clause[verb] == "pass"
        if passed and before == "at" and side < 0 and "other" in clause[verb:index]:
            return None  # "overtake the truck on the right"
        if verb is None or not (passed or taken):
            return (
                _Move(index, index, STEERING, side)
                if before == "via" and "keep" in clause[:index][-3:] and after != "lane"
                else None
            )
        return _Move(min(verb, index), max(verb, index), STEERING, side)
    if verb is None:
        verb = _partner(clause, index, _ONLY_BEFORE_A_SIDE)
        if verb is not None and after == "lane" and before != "toward" and clause[verb] in ("keep", "follow"):
            return _Move(min(verb, index), index + 1, STEERING, 0)
        if verb is not None and abs(verb - index) > 1 and before != "toward" and before not in DEGREES:
            verb = None
    if verb is None:
        if len(clause) <= _REACH and _BESIDE_A_BARE_SIDE.issuperset(clause):
            return _Move(index, index, STEERING, side * (1 if after == "lane" else 2))
        return _Move(index, index, STEERING, side) if before == "toward" or before in DEGREES else None
    first, last = min(verb, index), max(verb, index)
    if after == "word" and before != "toward" and "word" in clause[first:last]:
        return None  # "turn on the left indicator"
    gentle = after in ("lane", "bend", "shift") or "bend" in clause[max(first - 2, 0) : last + 3]
    return _Move(first, last, STEERING, side * (1 if gentle else _STEERING_VERBS.get(clause[verb], 1)))


def _partner(clause: Cues, index: int, wanted: Container[str]) -> int | None:
    """The nearest wanted cue before the index, or else after it, short of another action."""
    for step in (-1, 1):
        for distance in range(1, _REACH + 1):
            cue = _cue(clause, index + step * distance)
            if cue in wanted:
                return index + step * distance
            if not cue or cue in _BARRIERS or (step > 0 and cue in ("other", "at")):
                break
    return None


def _grade(moves: list[_Move], clause: Cues, modifiers_first: bool) -> None:
    """Gives each word of degree to the nearest move. Of two, the softer holds: "a bit harder"."""
    owners = {index: move for move in moves for index in range(move.first, move.last + 1)}
    side = 1 if modifiers_first else -1
    for index, cue in enumerate(clause):
        if cue not in DEGREES:
            continue
        before, after = _cue(clause, index - 1), _cue(clause, index + 1)
        if cue in ("small", "big") and before in _NOT_AN_ACTION and after in _NOT_AN_ACTION:
            continue  # "in heavy rain"
        near = (index + step * distance for distance in range(_REACH + 2) for step in (side, -side))
        move = next((owners[position] for position in near if position in owners), None)
        if move is None or (cue == "brisk" and move.axis == STEERING):
            continue
        soft = cue in ("soft", "small", "excess")
        if cue == "excess":  # "don't brake too hard" denies the degree alone
            move.denied = False
        elif before == "not" and index > move.first:  # "brake, not too hard"
            soft = not soft
        move.degree = 1 if soft or move.degree == 1 else 2


def _deny(moves: list[_Move], clause: Cues) -> None:
    """A negation holds for the next move only: "instead of braking speed up"."""
    start = 0
    for move in moves:
        for index in range(start, move.last):
            cue, after = clause[index], clause[index + 1]
            if cue == "other":
                move.denied = False
            elif cue in ("not", "needless") or (cue == "avoid" and after not in _NOT_AN_ACTION):
                move.denied = True
        if _cue(clause, move.last + 1) == "needless":
            move.denied = True
        start = move.last + 1 + (_cue(clause, move.last + 1) == "needless")


def _cue(clause: Cues, index: int) -> str:
    return clause[index] if 0 <= index < len(clause) else ""
