"""What Whisper reads before it listens, so that it spells a project's terms and writes Simplified Chinese."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from store.vocabulary import Language

_ECHO_CHARACTERS = 10
_ECHO_SHARE = 0.6
# Without an example, Whisper often writes Traditional characters and no punctuation.
_CHINESE_EXAMPLE = "以下是普通话的句子，使用简体中文。"
_DRIVING_VOCABULARY = {
    Language.ENGLISH: (
        "Driving: lane, merge, overtake, yield, brake, motorway, slip road, roundabout, junction, "
        "hard shoulder, kerb, crosswalk, roadworks, oncoming traffic, lorry, van, tram, cyclist, pedestrian."
    ),
    Language.SPANISH: (
        "Conducción: carril, incorporarse, adelantar, ceder el paso, frenar, autopista, rotonda, cruce, "
        "arcén, calzada, bordillo, semáforo, obras, camión, furgoneta, tranvía, ciclista, peatón."
    ),
    Language.CHINESE: (
        "驾驶：车道、变道、超车、让行、刹车、匝道、环岛、路口、路肩、斑马线、红绿灯、施工、货车、行人。"
    ),
}


def prompt(language: Language, terms: Sequence[str], *, driving_vocabulary: bool) -> str:
    parts = [_DRIVING_VOCABULARY[language]] if driving_vocabulary else []
    if language is Language.CHINESE:
        return "".join([_CHINESE_EXAMPLE, *parts, "、".join(terms) + "。" if terms else ""])
    return "".join(f" {part}" for part in [*parts, ", ".join(terms) + "." if terms else ""] if part)


def echoes(text: str, prompt: str) -> bool:
    """Whether most of a text is a run of the prompt."""
    shared = SequenceMatcher(None, text.casefold(), prompt.casefold(), autojunk=False).find_longest_match()
    return shared.size >= max(_ECHO_CHARACTERS, _ECHO_SHARE * len(text))
