"""Checks the short texts that describe drives and scenarios."""

from collections.abc import Iterable

from store.errors import LongtailError
from store.vocabulary import ScenarioType

MAX_INSTRUCTION_CHARACTERS = 500


def line(text: str, what: str, max_characters: int = MAX_INSTRUCTION_CHARACTERS) -> str:
    tidy = " ".join(text.split())
    if not (0 < len(tidy) <= max_characters and tidy.isprintable()):
        raise LongtailError(f"{what} needs 1 to {max_characters:,} printable characters.")
    return tidy


def pairs(texts: Iterable[str], what: str) -> dict[str, str]:
    """Of NAME=VALUE, with the names in lower case."""
    found: dict[str, str] = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not (name and value) or name.lower() in found:
            raise LongtailError(f"{what} takes NAME=VALUE, with each name once; not {text!r}.")
        found[name.lower()] = value
    return found


def types(names: Iterable[str]) -> list[str]:
    """As stored. Each may be given whole, by its number, or by words that only it has."""
    found = []
    for name in names:
        plain = " ".join(name.lower().replace("_", " ").split())
        matches = [known for known in ScenarioType if plain and plain in known]
        if len(matches) != 1:
            raise LongtailError(f"The type {name!r} is not one of: {', '.join(ScenarioType)}.")
        found.append(str(matches[0]))
    return list(dict.fromkeys(found)) or [str(ScenarioType.SELECTED)]
