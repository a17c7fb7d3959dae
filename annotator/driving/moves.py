"""Finds the changes of speed and of direction in one clause, each with its degree."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from annotator.driving.actions import SPEED_ACTIONS, STEERING_ACTIONS
from annotator.driving.clauses import DEGREES, DENIED, IMPLIED, STATED, SUPERSEDED, Cues
from store.vocabulary import Action

SPEED, STEERING = "speed", "steering"
NEUTRAL = {SPEED: Action.MAINTAIN, STEERING: Action.STRAIGHT}
_ACTIONS = {SPEED: SPEED_ACTIONS, STEERING: STEERING_ACTIONS}

# A level runs from -2 to 2, as the actions do. None is a change that does not say which way.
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
_MORE_OR_LESS = {"lower": -1, "release": -1, "keep": 0, "steady": 0, "raise": 1, "change": None}
_KEPT_OR_NOT = {"keep": 0, "steady": 0, "follow": 0, "change": None}
# Nouns, and the level that each verb gives them.
_WITH_A_VERB: dict[str, tuple[str, Mapping[str, int | None]]] = {
    "speed": (SPEED, _MORE_OR_LESS),
    "gas": (SPEED, _MORE_OR_LESS | {"press": 1}),
    "brake": (SPEED, {"press": -1, "release": 1}),
    "course": (STEERING, _KEPT_OR_NOT),
    "lane": (STEERING, _KEPT_OR_NOT),
    "road": (STEERING, {"keep": 0, "follow": 0}),
}
# What a word means with no more than a degree or a negation: "slight increase", "steering: none".
_UNDERSTOOD = {
    "lower": (SPEED, -1),
    "raise": (SPEED, 1),
    "press": (SPEED, 1),
    "speed": (SPEED, None),
    "course": (STEERING, None),
}
_SIDES = {"left": 1, "right": -1}
_STEERING_VERBS = {"turn": 2, "go": 2, "u_turn": 2, "shift": 1, "change": 1, "bend": 1, "pass": 1}
_VERBS_BESIDE_A_SIDE = {"keep", "follow", "handle", "avoid"}
_PLACES = {"at", "via", "away"}
_BARRIERS = {"slow", "fast", "stop", "hold", "brake", "straight", "left", "right"}
_BARRIERS_AHEAD = _BARRIERS | {"other", "at"}
_NO_CONTENT = DEGREES | {"self", "not", "needless", "or", "background"}
_BESIDE_A_BARE_SIDE = _NO_CONTENT | {"toward", "left", "right", "course", "lane"}
_NOT_AN_ACTION = _PLACES | {"word", "other", "road", "ahead", "self", ""}
_REACH = 5  # cues between words that belong together; it also keeps the time linear


class Statement(NamedTuple):
    axis: str
    action: Action
    rank: int


@dataclass(slots=True)
class _Move:
    first: int
    last: int
    axis: str
    level: int | None
    rank: int = STATED


@lru_cache(maxsize=50_000)  # texts differ far more than their clauses' cues do
def statements(clause: Cues, modifiers_first: bool) -> tuple[Statement, ...]:
    moves = _moves(clause)
    if "not" in clause or "needless" in clause or "avoid" in clause:
        _deny(moves, clause)
    if moves and not DEGREES.isdisjoint(clause):
        _grade(moves, clause, modifiers_first)
    found = []
    for move in moves:
        if move.rank == DENIED:
            if move.level != 0:
                found.append(Statement(move.axis, NEUTRAL[move.axis], DENIED))
        elif move.level is not None:
            found.append(Statement(move.axis, _ACTIONS[move.axis][2 + move.level], move.rank))
    return tuple(found)


def changes_nothing(clause: Cues) -> bool:
    """Like "carry on" and "no change", which fit either axis."""
    rest = tuple(cue for cue in clause if cue != "self")
    return rest in (("keep",), ("steady",), ("keep", "steady"), ("go", "steady"), ("not", "change"))


def _moves(clause: Cues) -> list[_Move]:
    moves: list[_Move] = []
    for index, cue in enumerate(clause):
        move = _sideways(clause, index) if cue in _SIDES else _with_its_verb(clause, index)
        if move is None and cue in _ALONE and not (cue == "stop" and _cue(clause, index - 1) in _PLACES):
            move = _Move(index, index, *_ALONE[cue])
        if move is None:
            continue
        while moves and _are_one(moves[-1], move, clause):
            earlier = moves.pop()
            move.first, move.last = min(earlier.first, move.first), max(earlier.last, move.last)
            if move.level is None or not (cue in _SIDES or cue == "stop" or earlier.level is None):
                move.level, move.rank = earlier.level, earlier.rank
        moves.append(move)
    if not moves:
        content = [index for index, cue in enumerate(clause) if cue not in _NO_CONTENT]
        if len(content) == 1 and clause[content[0]] in _UNDERSTOOD:
            moves.append(_Move(content[0], content[0], *_UNDERSTOOD[clause[content[0]]]))
    return moves


def _are_one(earlier: _Move, later: _Move, clause: Cues) -> bool:
    """As the halves of "turn left", "slow to a stop" and "keep the lane through the left bend" are."""
    if earlier.axis != later.axis:
        return False
    if later.first <= earlier.last:
        return True
    if "not" in clause[earlier.last : later.first]:
        return False
    if clause[later.last] == "stop":
        return earlier.level == -1
    if earlier.level == 0 and clause[earlier.last] in ("lane", "road"):
        return bool(later.level)
    adjacent = DEGREES.issuperset(clause[earlier.last + 1 : later.first])
    return adjacent and None in (earlier.level, later.level)


def _with_its_verb(clause: Cues, index: int) -> _Move | None:
    if clause[index] not in _WITH_A_VERB:
        return None
    axis, levels = _WITH_A_VERB[clause[index]]
    verb = _partner(clause, index, levels)
    if verb is None:
        return _Move(index, index, SPEED, 1, SUPERSEDED) if clause[index] == "gas" else None
    rank = IMPLIED if clause[index] == "road" else STATED  # the road may well bend
    return _Move(min(verb, index), max(verb, index), axis, levels[clause[verb]], rank)


def _sideways(clause: Cues, index: int) -> _Move | None:
    """None where "left" or "right" is a place, or no side at all."""
    before, after = _cue(clause, index - 1), _cue(clause, index + 1)
    if after == "other" and before != "toward":
        return None
    verb = _partner(clause, index, _STEERING_VERBS)
    if verb is None:
        return None if before in _PLACES else _without_a_steering_verb(clause, index)
    first, last, side = min(verb, index), max(verb, index), _SIDES[clause[index]]
    between = clause[first + 1 : last]
    if "away" in between and verb < index and before in ("away", "at") and "road" not in between:
        flees = clause[verb] in ("turn", "shift", "change")  # "steer away from the barrier on the left"
        return _Move(first, last, STEERING, -side, IMPLIED) if flees else None
    if before in _PLACES and verb < index and not _leads_there(clause[verb], between, side, after):
        return None
    if before in _PLACES and verb > index and (before != "via" or clause[verb] not in ("pass", "bend")):
        return None  # "in the left bend"
    if after == "word" and "word" in between and before not in ("toward", "at", "via"):
        return None  # "move my left hand"
    gentle = after in ("lane", "shift") or "lane" in between or "bend" in clause[max(first - 2, 0) : last + 3]
    return _Move(first, last, STEERING, side * (1 if gentle else _STEERING_VERBS[clause[verb]]))


def _leads_there(verb: str, between: Cues, side: int, after: str) -> bool:
    """Whether "on the left" is where the verb takes us."""
    if verb == "pass":  # "overtake the truck on the right" tells where the truck is
        return between[-1] == "via" or side > 0 or len(between) == 1
    if after in ("lane", "bend", "turn") or "other" in between:
        return False
    return (
        verb not in ("shift", "change")
        or "lane" in between
        or (between[-1] == "via" and "word" not in between)
    )


def _without_a_steering_verb(clause: Cues, index: int) -> _Move | None:
    before, after = _cue(clause, index - 1), _cue(clause, index + 1)
    side = _SIDES[clause[index]]
    directed = before == "toward" or before in DEGREES
    verb = _partner(clause, index, _VERBS_BESIDE_A_SIDE)
    if verb is not None and (directed or abs(verb - index) == 1):
        stays = after == "lane" and clause[verb] in ("keep", "follow")
        return _Move(min(verb, index), max(verb, index), STEERING, 0 if stays else side)
    end = index + 1 if after == "at" else len(clause)  # "left at the lights"
    if end <= _REACH + 1 and _BESIDE_A_BARE_SIDE.issuperset(clause[:end]):
        if after == "lane" and _cue(clause, index + 2) in DEGREES and before != "toward":
            return None  # "the left lane is tight"
        return _Move(index, index, STEERING, side * (1 if after == "lane" else 2))
    if directed:
        return _Move(index, index, STEERING, side)
    if before == "word" and (not after or after in DEGREES or after == "lane"):  # an unknown verb
        return _Move(index, index, STEERING, side, IMPLIED)
    return None


def _partner(clause: Cues, index: int, wanted: Container[str]) -> int | None:
    """The nearest wanted cue before the index, or else after it, short of another action."""
    for position in range(index - 1, max(index - _REACH - 1, -1), -1):
        if clause[position] in wanted:
            return position
        if clause[position] in _BARRIERS:
            break
    for position in range(index + 1, min(index + _REACH + 1, len(clause))):
        if clause[position] in wanted:
            return position
        if clause[position] in _BARRIERS_AHEAD:
            break
    return None


def _deny(moves: list[_Move], clause: Cues) -> None:
    """A negation holds for the next move, or else for the one just before: "braking is not needed"."""
    start, denied = 0, False
    for move in moves:
        rank = move.rank
        for index in range(start, move.last):
            cue = clause[index]
            if (
                cue == "other" and index < move.first and clause[index - 1] in ("not", "word")
            ):  # "no cars in sight"
                move.rank = rank
            elif (
                cue in ("not", "needless")
                or (cue == "or" and denied)
                or (cue == "avoid" and clause[index + 1] not in _NOT_AN_ACTION)
            ):
                move.rank = DENIED
        start, denied = move.last + 1, move.rank == DENIED
    if moves and ("needless" in clause[start : start + _REACH] or clause[start:] == ("not",)):
        moves[-1].rank = DENIED


def _grade(moves: list[_Move], clause: Cues, modifiers_first: bool) -> None:
    """Gives each word of degree to the nearest move, and each move the nearest of its degrees."""
    owners = {index: move for move in reversed(moves) for index in range(move.first, move.last + 1)}
    side = 1 if modifiers_first else -1
    grades = []
    for index, cue in enumerate(clause):
        if cue not in DEGREES:
            continue
        before, after = _cue(clause, index - 1), _cue(clause, index + 1)
        if cue in ("small", "big") and before in _NOT_AN_ACTION and after in _NOT_AN_ACTION:
            continue  # "in heavy sleet"
        if before in ("soft", "small"):
            continue  # "a bit harder"
        steps = (step * distance for distance in range(_REACH + 2) for step in (side, -side))
        offset = next((step for step in steps if index + step in owners), None)
        if offset is None:
            continue
        move = owners[index + offset]
        if cue == "brisk" and move.axis == STEERING:
            continue
        soft = cue in ("soft", "small", "excess")
        if cue == "excess":  # "don't brake too hard" denies the degree alone; "too far left" is a complaint
            move.rank = STATED if move.rank == DENIED or before in ("not", "needless") else IMPLIED
        elif before == "not" and index > move.first:  # "brake, though not hard"
            soft = not soft
        grades.append((abs(offset), 1 if soft else 2, move))
    for _, degree, move in sorted(grades, key=lambda grade: grade[:2], reverse=True):
        if move.level:
            move.level = degree if move.level > 0 else -degree


def _cue(clause: Cues, index: int) -> str:
    return clause[index] if 0 <= index < len(clause) else ""
