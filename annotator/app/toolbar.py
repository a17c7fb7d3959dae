"""The row above a work page: who works on which scenario. The URL holds the choice, so a reload resumes."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import streamlit as st

from annotator.app.text import as_text
from annotator.app.words import words_in
from annotator.driving.questions import language_name, worded_instruction
from annotator.project import Project
from annotator.work import projects, tasks
from store.people import MAX_NAME_CHARACTERS
from store.vocabulary import Language

_STATE = st.session_state


@dataclass(frozen=True)
class Choice:
    scenario_id: str
    picked: dict[str, str] | None  # the last pick from the list: its scenario_id, and a new turn each time
    go_next: Callable[[], None]


def author() -> str:
    if not _STATE.get("author", "").strip():
        _STATE.author = _cookie("author") or projects.default_author()
    return str(_STATE.author)


def follow(scenario_id: str) -> None:
    """For a callback, which runs before the widgets are drawn."""
    _STATE.scenario = scenario_id


def language() -> Language:
    """The one chosen, which is known before its widget is drawn."""
    if "language" not in _STATE:
        wanted = st.query_params.get("language") or _cookie("language") or (st.context.locale or "")[:2]
        _STATE.language = Language(wanted) if wanted in set(Language) else Language.ENGLISH
    return Language(_STATE.language)


def show(project: Project, todo: tasks.Tasks, spoken: Language | None = None) -> Choice:
    """With a language, it is worded in that one, and offers the others."""
    shown = spoken or Language.ENGLISH
    words = words_in(shown)["toolbar"]
    titles = tasks.titles(project)
    if _STATE.get("scenario") not in titles:
        wanted = st.query_params.get("scenario")
        if wanted and wanted not in titles:
            st.toast(as_text(words["unknown"].format(scenario=wanted[:60])))
        _STATE.scenario = wanted if wanted in titles else todo.next_after(None) or next(iter(titles))

    # A new list each time, never a new value: a browser that still sent the old one would seem to pick it.
    list_key = f"scenarios {shown} {_STATE.scenario} {_STATE.get('picked')}"

    def on_pick() -> None:
        _STATE.scenario = _STATE[list_key]
        _STATE.picked = {"scenario_id": _STATE.scenario, "turn": uuid.uuid4().hex}

    def go_next() -> None:
        if next_id := todo.next_after(_STATE.scenario):
            _STATE.scenario = next_id
        else:
            st.toast("No other scenario needs this work.")

    shared: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", wrap=False):
        st.selectbox(
            words["scenario"],
            titles,
            format_func=lambda id_: f"{id_} · {worded_instruction(titles[id_], shown)}",
            index=list(titles).index(_STATE.scenario),
            key=list_key,
            on_change=on_pick,
            label_visibility="collapsed",
            width=380,
        )
        _progress(todo, words["progress"])
        if spoken:
            st.segmented_control(
                words["language"],
                Language,
                format_func=language_name,
                key="language",
                required=True,
                **shared,
            )
        st.text_input(
            words["name"],
            key="author",
            icon=":material/person:",
            max_chars=MAX_NAME_CHARACTERS,
            width=170,
            **shared,
        )
    st.query_params.from_dict({"scenario": _STATE.scenario} | ({"language": spoken} if spoken else {}))
    return Choice(_STATE.scenario, _STATE.get("picked"), go_next)


@st.fragment(run_every=3)
def _progress(todo: tasks.Tasks, wording: str) -> None:
    done, total = todo.progress()
    st.caption(wording.format(done=done, total=total))


def _cookie(name: str) -> str:
    """The browser modules set these, so that the next visit starts as the last one ended."""
    return unquote(st.context.cookies.get(f"longtail_{name}", ""))
