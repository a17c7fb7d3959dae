"""Cuts a text's cues into clauses, and keeps those that tell what our own car does."""

from annotator.driving.lexicon import Cues

# How much a clause says about the action that is asked for, the most first.
MAIN, REASON, SUPPOSED = range(3)

DEGREES = {"soft", "strong", "small", "big", "brisk", "excess"}
MOVING = {
    "slow",
    "fast",
    "stop",
    "hold",
    "brake",
    "turn",
    "shift",
    "go",
    "straight",
    "u_turn",
    "left",
    "right",
}
_VERBS = MOVING - {"left", "right"} | {"lower", "raise", "keep", "press", "release", "pass", "bend"}
_TAKING_AN_OBJECT = _VERBS - {"bend"} | {"self", "at", "via", "toward", "handle", "follow", "avoid", "not"}
_KEPT = {"speed", "lane", "course", "steady"}
_AFTER_ANOTHER_CAR = {"at", "ahead", "which", "lane"}
_BEFORE_ANOTHER_CAR = {"word", "ahead", "left", "right", "lane", "at", "handle", "follow", "pass", "avoid"}
_RANK_AFTER = {"period": MAIN, "comma": MAIN, "so": MAIN, "because": REASON, "if": SUPPOSED}
_JOINTS = {*_RANK_AFTER, "and", "to", "which", "that"}
_ONLY_A_DEGREE = DEGREES | {"not"}


def own_clauses(cues: list[str], modifiers_first: bool) -> list[tuple[int, Cues]]:
    """Each with its rank. What others do is left out."""
    clauses: list[tuple[int, Cues]] = []
    rank, theirs = MAIN, False
    follows_the_road = "follow" in cues
    for joint, clause in _split(cues):
        if joint in _RANK_AFTER:
            rank, theirs = _RANK_AFTER[joint], False
        elif joint == "to":
            rank = max(rank, REASON)
        elif joint == "which":
            theirs = True
        if not clause:
            continue
        if clause[0] == "self":
            theirs = False
            if joint != "because" and rank == REASON and "because" not in cues[:1]:
                rank = MAIN if joint == "self" else rank
            if joint == "self":
                rank = MAIN
        if theirs:
            continue
        if "other" in clause or "road" in clause:
            subject = _subject(clause)
            if subject == "road" and follows_the_road:
                clauses.append((REASON, (*clause[1:], "bend")))
            if subject:
                # A noun that ends its clause was some verb's object after all: "mind the cyclist and stop".
                theirs = clause[-1] != subject or len(clause) == 1
                continue
            clause = _without_what_others_do(clause, modifiers_first)
        if clauses and _ONLY_A_DEGREE.issuperset(clause):  # "I brake, but not too hard"
            clauses[-1] = clauses[-1][0], (*clauses[-1][1], *clause)
        else:
            clauses.append((rank, tuple(clause)))
    return clauses


def _split(cues: list[str]) -> list[tuple[str, list[str]]]:
    """Each clause with the cue that opens it."""
    clause: list[str] = []
    clauses = [("period", clause)]
    for cue, following in zip(cues, [*cues[1:], "period"], strict=False):
        if cue in _JOINTS:
            if cue == "and" and following in _KEPT and "keep" in clause:  # "keep my lane and speed"
                clause.append("keep")
            elif cue == "to" and following in _KEPT:  # "to a lower speed" has no verb
                clause.append("toward")
            elif cue == "to" and clause and _VERBS.isdisjoint(clause):  # "I decide to brake"
                pass
            elif cue != "which" and clause and _ONLY_A_DEGREE.issuperset(clause) and "not" not in clause:
                pass  # "gently, I brake"
            else:
                clauses.append((cue, clause := []))
        elif cue == "self" and clause and not DEGREES.issuperset(clause):
            clauses.append((cue, clause := [cue]))
        elif cue == "vehicle":
            if following in _AFTER_ANOTHER_CAR and _VERBS.isdisjoint(clause):
                clause.append("other")
            elif clause and clause[-1] in _BEFORE_ANOTHER_CAR:
                clause.append("other")
        else:
            clause.append(cue)
    return clauses


def _subject(clause: list[str]) -> str | None:
    """`other` or `road`, unless the clause is about us."""
    for cue, following in zip(clause, [*clause[1:], ""], strict=True):
        if cue in ("other", "road"):
            return cue
        if cue in _TAKING_AN_OBJECT and not (cue in MOVING and following == "other"):
            return None
    return None


def _without_what_others_do(clause: list[str], modifiers_first: bool) -> list[str]:
    """Takes the verb out of "the braking truck" and of "the truck turning left"."""
    kept: list[str] = []
    after_other = False
    for cue in clause:
        if cue == "other":
            while kept and kept[-1] in MOVING:
                kept.pop()
            after_other = not modifiers_first
        elif after_other and cue in _VERBS:
            break
        kept.append(cue)
    return kept
