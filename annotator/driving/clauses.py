"""Cuts a text's cues into clauses, and keeps those that tell what our own car does."""

from typing import NamedTuple

Cues = tuple[str, ...]

# How surely something is the action that was asked for, the surest first.
STATED, SUPERSEDED, DENIED, REASON, IMPLIED, SUPPOSED = range(6)

DEGREES = {"soft", "strong", "small", "big", "brisk", "excess"}
_MOVING = {"slow", "fast", "stop", "brake", "turn", "shift", "straight", "u_turn"}
_VERBS = _MOVING | {"hold", "go", "lower", "raise", "keep", "change", "press", "release", "pass"}
_DESCRIBING = _MOVING | {"left", "right"}
_PREPOSITIONS = {"at", "via", "away", "handle", "follow", "avoid"}
_TAKING_AN_OBJECT = _VERBS | _PREPOSITIONS | {"self", "toward", "not"}
_BEFORE_ANOTHER_VEHICLE = _PREPOSITIONS | {"pass", "ahead", "left", "right", "lane"}
_AFTER_ANOTHER_VEHICLE = {"at", "via", "away", "ahead", "which", "lane", "other"}
_AFTER_A_SUBJECT = _VERBS | DEGREES | {"ahead", "toward", "bend"}
_BEFORE_A_SIDE = DEGREES | {"turn", "go", "shift", "course"}
_WAYS = {"road", "lane", "bend"}
_KEPT = {"speed", "lane", "course", "steady"}
_RANK_AFTER = {
    "period": STATED,
    "comma": STATED,
    "so": STATED,
    "self": STATED,
    "while": STATED,
    "because": REASON,
    "told": IMPLIED,
    "if": SUPPOSED,
}
_JOINTS = _RANK_AFTER.keys() - {"self"} | {"and", "to", "which", "that"}
_AMBIGUOUS = {"self", "noun", "vehicle", "bare_vehicle", "right_or_just"}
_AFTERTHOUGHT = DEGREES | {"not", "course"}
_LOOK_BACK = 20  # cues; it keeps the time linear


class Clause(NamedTuple):
    rank: int
    cues: Cues


def own_clauses(cues: list[str], modifiers_first: bool) -> list[Clause]:
    """What others do is left out."""
    clauses: list[Clause] = []
    rank, theirs, follows_the_road = STATED, False, "follow" in cues
    before_so, before_self = 0, None
    for joint, clause in _split(cues):
        if joint in _RANK_AFTER:
            rank, theirs = _RANK_AFTER[joint], theirs and joint in ("while", "because", "told")
            if joint == "so":
                before_so = len(clauses)
        elif joint == "to":
            rank = max(rank, REASON)
        elif joint == "which":  # "the road, which bends left" is still our way
            rank, theirs = max(rank, REASON), not clauses or _WAYS.isdisjoint(clauses[-1].cues[-2:])
        if not clause:
            continue
        if clause[0] == "self":
            theirs = False
            if before_self is None and joint != "and" and rank == STATED:
                before_self = len(clauses)
        elif theirs or (not modifiers_first and _describes_a_side(clause)):
            continue
        if "other" in clause or "road" in clause:
            if subject := _subject(clause):
                if subject == "road" and follows_the_road:
                    clauses.append(Clause(REASON, (*clause, "bend")))
                # "Let the van pass and turn" goes on with us, and so does "greet the cyclist and stop".
                theirs = joint != "that" and (clause[-1] != subject or len(clause) == 1)
                continue
            clause = _without_what_others_do(clause, modifiers_first)
        if clauses and _is_afterthought(clause) and len(clauses[-1].cues) < _LOOK_BACK:
            clauses[-1] = Clause(clauses[-1].rank, (*clauses[-1].cues, *clause))
        else:
            clauses.append(Clause(max(rank, IMPLIED) if "background" in clause else rank, tuple(clause)))
    if before_so or before_self:
        _demote_what_leads_up(clauses, before_so, before_self or 0)
    return clauses


def _demote_what_leads_up(clauses: list[Clause], before_so: int, before_self: int) -> None:
    """What comes before "so" is its cause, and an unknown word before the first "I" may be someone else."""
    for index, (rank, cues) in enumerate(clauses):
        if index < before_self and cues[0] == "word":
            clauses[index] = Clause(max(rank, REASON), cues)
        elif index < before_so:
            clauses[index] = Clause(max(rank, SUPERSEDED), cues)


def _split(cues: list[str]) -> list[tuple[str, list[str]]]:
    """Each clause with the cue that opens it."""
    clause: list[str] = []
    clauses = [("period", clause)]
    for cue, following in zip(cues, [*cues[1:], "period"], strict=False):
        if cue in _JOINTS:
            if not clause or not _goes_on(clause[-_LOOK_BACK:], cue, following):
                clauses.append((cue, clause := []))
        elif cue not in _AMBIGUOUS:
            clause.append(cue)
        elif (meaning := _resolved(clause[-_LOOK_BACK:], cue, following)) == "self":
            if clause and not DEGREES.issuperset(clause):
                clauses.append(("self", clause := []))
            clause.insert(0, "self")
        elif meaning:
            clause.append(meaning)
    return clauses


def _goes_on(before: list[str], joint: str, following: str) -> bool:
    """Whether the joint lies within a clause after all."""
    if joint not in ("and", "to"):
        return joint == "comma" and DEGREES.issuperset(before)  # "gently, I brake"
    if following in _KEPT and (joint == "to" or "keep" in before):  # "keep my lane and speed"
        return True
    if following == "stop" and "other" not in before:  # "slow down and stop"
        return True
    return (joint == "to" or before[-1] in ("not", "needless")) and _VERBS.isdisjoint(
        before
    )  # "I mean to go"


def _resolved(before: list[str], cue: str, following: str) -> str | None:
    """What an ambiguous cue means here. Our own car means nothing as an object: "stop the car"."""
    if cue == "self":
        return cue
    if cue == "right_or_just":
        return "right" if before and before[-1] in _BEFORE_A_SIDE else None
    if cue == "noun":
        return "other" if not before and following in _AFTER_A_SUBJECT else "word"
    if following in _AFTER_ANOTHER_VEHICLE and _VERBS.isdisjoint(before):
        return "other"
    if not before:
        return "self"
    described = cue == "bare_vehicle" and before[-1] == "word"
    return "other" if described or before[-1] in _BEFORE_ANOTHER_VEHICLE else None


def _is_afterthought(clause: list[str]) -> bool:
    """As the end of "I brake, but not hard" is."""
    return _AFTERTHOUGHT.issuperset(clause) and clause != ["not"]


def _describes_a_side(clause: list[str]) -> bool:
    """As "to the left lies a park" does."""
    return clause[0] == "toward" and clause[2:3] == ["word"] and clause[-1] == "word"


def _subject(clause: list[str]) -> str | None:
    """`other` or `road`, unless the clause is about us."""
    placed = False
    for cue, following in zip(clause, [*clause[1:], ""], strict=True):
        if cue == "other" or (cue == "road" and not placed):
            return cue
        if cue in ("at", "via", "toward") and following in ("left", "right"):
            placed = True
        elif cue in _TAKING_AN_OBJECT and not (cue in _DESCRIBING and following == "other"):
            return None
    return None


def _without_what_others_do(clause: list[str], modifiers_first: bool) -> list[str]:
    """Takes the verb out of "the braking truck" and of "the truck turning left"."""
    kept: list[str] = []
    after_other = False
    for cue, following in zip(clause, [*clause[1:], ""], strict=True):
        if cue == "other":
            while len(kept) > 1 and kept[-1] in _DESCRIBING and kept[-2] not in ("self", "toward"):
                kept.pop()
            after_other = not modifiers_first
        elif cue == "at" and following not in ("left", "right", "lane"):
            after_other = False
        elif after_other and cue in _VERBS:
            break
        kept.append(cue)
    return kept
