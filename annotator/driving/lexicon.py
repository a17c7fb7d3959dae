"""Turns a text into cues, the few meanings that matter for reading an action. cues/common.toml lists them."""

import itertools
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import resources
from typing import Any

from store.vocabulary import Language

Cues = tuple[str, ...]

# A Latin word, a number, a dash, or any other character: Chinese has no spaces, so each counts as a word.
_WORD = re.compile(r"""[a-zà-ÿ]+|\d+(?:[.,]\d+)?|[^\s_'’"*()-]|-(?=[ -])""")
_CHOICE = re.compile(r"\((.*?)\)")
_PLAIN_LETTERS = str.maketrans("áéíóúüñ", "aeiouun")
_MEANING = ""  # the key under which a node of the phrase tree holds its cues


class Lexicon:
    def __init__(self, words: dict[str, Any], common: dict[str, Any]) -> None:
        self.modifiers_first: bool = words["modifiers_first"]
        self._implied_self = re.compile(words["implied_self"]) if "implied_self" in words else None
        self._ending = re.compile(words["ending"])
        self._uninflected = set(words["uninflected"].split())
        self._fillers = set(words["fillers"].split())
        variants = (pair.split(">") for pair in words["variants"].split())
        self._variants = {self._cut(variant): self._cut(usual) for variant, usual in variants}
        self._stem = lru_cache(maxsize=20_000)(self._stem_of)
        self._tree: dict[str, Any] = {}
        for meaning, phrases in [*common["cues"].items(), *words["cues"].items()]:
            cues = () if meaning == "nothing" else tuple(meaning.split())
            for phrase in _spelled_out(phrases):
                node = self._tree
                for stem in self._stems(phrase):
                    node = node.setdefault(stem, {})
                node[_MEANING] = cues

    def cues(self, text: str) -> list[str]:
        """The longest phrase wins. A run of unknown words gives the one cue `word`."""
        text = unicodedata.normalize("NFKC", text).lower().replace("\n", ".")
        if self._implied_self:
            text = self._implied_self.sub(",", text)
        stems = [*self._stems(text), "\0"]  # no phrase runs past the last
        found, resume, tree = ["period"], 0, self._tree
        for index, stem in enumerate(stems[:-1]):
            if index < resume:
                continue
            node, meaning = tree.get(stem), None
            while node is not None:
                index += 1
                if _MEANING in node:
                    meaning, resume = node[_MEANING], index
                node = node.get(stems[index])
            if meaning is not None:
                found += meaning
            elif found[-1] != "word":
                found.append("word")
        return found[1:]

    def _stems(self, text: str) -> Iterator[str]:
        return filter(None, map(self._stem, _WORD.findall(text)))

    def _stem_of(self, word: str) -> str:
        """Empty for a filler."""
        word = word.translate(_PLAIN_LETTERS)
        if word in self._fillers:
            return ""
        stem = self._cut(word)
        return self._variants.get(stem, stem)

    def _cut(self, word: str) -> str:
        # The mark keeps "care" apart from the stem of "cars", should the two be spelt alike.
        return f"={word}" if word in self._uninflected else self._ending.sub("", word, count=1)


@cache
def lexicon(language: Language) -> Lexicon:
    return Lexicon(_word_lists(language), _word_lists("common"))


def _word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "cues" / f"{name}.toml").read_text("utf-8"))


def _spelled_out(phrases: str) -> Iterator[str]:
    """From "ease (off|up) / coast": ease off, ease up, coast."""
    for phrase in phrases.split("/"):
        yield from map("".join, itertools.product(*(part.split("|") for part in _CHOICE.split(phrase))))
