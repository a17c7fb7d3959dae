"""The Multi-Maneuver Score of each category of reference."""

from typing import NamedTuple

from store.vocabulary import Category


class Label(NamedTuple):
    title: str
    mms: int  # without a comfort penalty
    meaning: str


LABELS = {
    Category.EXPERT_LIKE: Label("Expert-like", 10, "What a good driver does"),
    Category.WRONG_SPEED: Label("Wrong speed", 7, "The right way, too fast or too slow"),
    Category.NEGLECT_INSTRUCTION: Label("Neglects instruction", 4, "Safe, but not what was asked"),
    Category.OFF_ROAD: Label("Off road", 1, "Leaves the drivable surface"),
    Category.CRASH: Label("Crash", 0, "Hits a road user or an obstacle"),
}
