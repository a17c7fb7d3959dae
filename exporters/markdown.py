"""Markdown that stays readable as a file."""

import re
from collections.abc import Iterable, Sequence


def as_text(words: str) -> str:
    """On one line, with nothing that would format it."""
    return re.sub(r"([\\`*_\[\]<>&|#$~])", r"\\\1", " ".join(words.split()))


def table(heads: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in (heads, ["---"] * len(heads), *lines))
