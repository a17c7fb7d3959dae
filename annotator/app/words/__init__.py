"""The work pages' own words, one file a language. The questions are in annotator/driving/locales."""

import tomllib
from functools import cache
from importlib import resources

from store.vocabulary import Language


@cache
def words_in(language: Language) -> dict[str, dict[str, str]]:
    """By section, then by name."""
    return tomllib.loads((resources.files(__package__) / f"{language}.toml").read_text("utf-8"))
