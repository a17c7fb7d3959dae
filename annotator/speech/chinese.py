"""Whisper mixes Traditional characters and Western punctuation into its Chinese."""

import re

from opencc import OpenCC

_SIMPLIFIED = OpenCC("t2s")
_WIDE_MARKS = dict(zip(",.?!:;", "，。？！：；", strict=True))
_HAN = r"[\u3400-\u9fff]"
# Only beside a Chinese character, which spares 3.5 and 1,000.
_NARROW_MARK = re.compile(rf"(?:(?<={_HAN})[,.?!:;]|[,.?!:;](?=\s*{_HAN}))\s*")
_PAUSE = re.compile(rf"(?<={_HAN})\s+(?={_HAN})")


def tidy(passage: str) -> str:
    """Simplified, with Chinese punctuation to its end."""
    text = _NARROW_MARK.sub(lambda mark: _WIDE_MARKS[mark[0][0]], _SIMPLIFIED.convert(passage))
    text = _PAUSE.sub("，", text)
    return text + "。" if text[-1:].isalnum() else text
