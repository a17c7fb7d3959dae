"""Turns a text into cues, the few meanings that matter for reading an action. cues/common.toml lists them."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib import resources
from typing import Any

from store.vocabulary import Language

# A Latin word, a number, a dash, or any other character: Chinese has no spaces, so each counts as a word.
_WORD = re.compile(r"""[a-zà-ÿ]+|\d+(?:[.,]\d+)?|[^\s_'’"*()-]|-(?=[ -])""")
_CHOICE = re.compile(r"\((.*?)\)")
_PLAIN_LETTERS = str.maketrans("áéíóúüñ", "aeiouun")
_CUES = ""  # the key under which a node of the phrase tree holds what its phrase means
_END = " "  # no phrase goes on with it

Node = dict[str, Any]


class Lexicon:
    def __init__(self, words: dict[str, Any]) -> None:
        self.modifiers_first: bool = words["modifiers_first"]
        self._implied_self = re.compile(words["implied_self"]) if "implied_self" in words else None
        self._ending = re.compile(words["ending"])
        self._uninflected = set(
            " ".join(words[key] for key in ("uninflected", "articles", "fillers")).split()
        )
        variants = (pair.split(">") for pair in words["variants"].split())
        self._variants = {self._cut(variant): self._cut(usual) for variant, usual in variants}
        self._stem = lru_cache(maxsize=20_000)(self._stem_of)
        self._articles = set(self._stems(words["articles"]))
        self._fillers = self._articles | set(self._stems(words["fillers"]))
        self._tree: Node = {filler: {_CUES: ()} for filler in self._fillers}

    def learn(self, cues_of_phrases: dict[str, str]) -> list[str]:
        """Returns the phrases that already meant something else."""
        redefined = []
        for meaning, phrases in cues_of_phrases.items():
            cues = () if meaning == "nothing" else tuple(meaning.split())
            for phrase in phrases.split("/"):
                for node in self._nodes(phrase):
                    if node.get(_CUES, cues) != cues:
                        redefined.append(phrase.strip())
                    node[_CUES] = cues
        return redefined

    def cues(self, text: str) -> list[str]:
        """The longest phrase wins. A run of unknown words gives `noun` after an article, or else `word`."""
        text = unicodedata.normalize("NFKC", text).lower().replace("\n", ".")
        if self._implied_self:
            text = self._implied_self.sub(",", text)
        stems = [*self._stems(text), _END]
        found, resume, tree, fillers = ["period"], 0, self._tree, self._fillers
        for start, stem in enumerate(stems[:-1]):
            if start < resume:
                continue
            node, cues, end = tree.get(stem), None, start + 1
            while node is not None:
                if _CUES in node:
                    cues, resume = node[_CUES], end
                if stems[end] in fillers and stem not in fillers:
                    end = self._past_fillers(node, stems, end)
                node, end = node.get(stems[end]), end + 1
            if cues is not None:
                found += cues
            elif found[-1] not in ("word", "noun"):
                found.append("noun" if stems[start - 1] in self._articles else "word")
        return found[1:]

    def _past_fillers(self, node: Node, stems: list[str], index: int) -> int:
        """Fillers may stand anywhere within a phrase, unless a phrase goes on with them."""
        while stems[index] in self._fillers:
            named = node.get(stems[index])
            if named and (_CUES in named or stems[index + 1] in named):
                break
            index += 1
        return index

    def _nodes(self, phrase: str) -> list[Node]:
        """Where "ease (off|up)" ends in the tree, which grows as needed."""
        nodes = [self._tree]
        for part in filter(None, _CHOICE.split(phrase)):
            reached = []
            for choice in part.split("|"):
                branch = nodes
                for stem in self._stems(choice):
                    branch = [node.setdefault(stem, {}) for node in branch]
                reached += branch
            nodes = reached
        return nodes

    def _stems(self, text: str) -> list[str]:
        return list(map(self._stem, _WORD.findall(text)))

    def _stem_of(self, word: str) -> str:
        stem = self._cut(word.translate(_PLAIN_LETTERS))
        return "#" if stem[0].isdigit() else self._variants.get(stem, stem)

    def _cut(self, word: str) -> str:
        # The mark keeps "cars" apart from a word whose stem is spelt so.
        return f"={word}" if word in self._uninflected else self._ending.sub("", word, count=1)


@cache
def lexicon(language: Language) -> Lexicon:
    words = word_lists(language)
    learnt = Lexicon(words)
    learnt.learn(word_lists("common")["cues"])
    learnt.learn(words["cues"])
    return learnt


def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "cues" / f"{name}.toml").read_text("utf-8"))
