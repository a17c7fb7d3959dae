"""A release puts the action in front of each reason, so a speaker's own "I'm going to …" must go."""

import re

from annotator.driving.questions import locale
from store.vocabulary import Action, Language

_MARK = "[,.;:!…，。；：！、]"


def reason(spoken: str, action: Action, language: Language) -> str:
    """Empty if nothing but the action was said. Another action, or a longer phrase, is left as it is."""
    words = locale(language)["stem"]
    fillers = set(words["fillers"])
    phrase = locale(language)["actions"][action]
    # Chinese has no spaces, so each character counts as a word.
    kept = [word for word in (phrase.split() if " " in phrase else phrase) if word not in fillers]
    said = rf"(?:\s|{'|'.join(fillers)})*".join(map(re.escape, kept))
    opening = rf"(?:(?:{words['when']})\W*)?(?:{words['intent']})\s*"

    before = rf"^\W*(?:{opening})?{said}(?:\s*{_MARK}+\s*|\s*(?={words['because']})|\s*$)"
    after = rf"(?:\s*{_MARK}|\s*(?:{words['therefore']}))+\s*{opening}{said}(?={_MARK}?$)"
    text = re.sub(after, "", re.sub(before, "", spoken, flags=re.IGNORECASE), flags=re.IGNORECASE)
    continues_stem = re.match(words["because"], text, re.IGNORECASE)
    return text[0].lower() + text[1:] if continues_stem else text
