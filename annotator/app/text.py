"""Words as Streamlit's elements should show them."""

import re
import shlex

import streamlit as st


def as_text(words: str) -> str:
    """Most labels are read as Markdown, but users' words must stay as they typed them."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", words)


def as_label(code: str) -> str:
    """Of a word of the vocabulary, such as "needs_answers" or "4 intersection"."""
    return code.lstrip("0123456789 ").replace("_", " ")


def show_command(*arguments: object) -> None:
    """For copying into a terminal."""
    st.code(shlex.join(["longtail", *map(str, arguments)]), "text", wrap_lines=True)
