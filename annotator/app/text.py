"""Streamlit reads most labels as Markdown. Users' words must stay as they typed them."""

import re


def as_text(words: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", words)
