"""The row above a work page: who works on which scenario. The URL holds the choice, so a reload resumes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import streamlit as st

from annotator.app.text import as_text
from annotator.driving.questions import language_name
from annotator.project import Project
from annotator.work import projects, tasks
from store.people import MAX_NAME_CHARACTERS
from store.vocabulary import Language

_STATE = st.session_state


@dataclass(frozen=True)
class Choice:
    author: str
    scenario_id: str
    go_next: Callable[[], None]


def language() -> Language:
    """The one chosen, which is known before its widget is drawn."""
    if "language" not in _STATE:
        wanted = st.query_params.get("language") or _cookie("language")
        _STATE.language = Language(wanted) if wanted in set(Language) else Language.ENGLISH
    return Language(_STATE.language)


def show(project: Project, todo: tasks.Tasks, *, with_language: bool) -> Choice:
    titles = tasks.titles(project)
    if _STATE.get("scenario") not in titles:
        wanted = st.query_params.get("scenario")
        if wanted and wanted not in titles:
            st.toast(as_text(f"This project has no scenario {wanted:.60}."))
        _STATE.scenario = wanted if wanted in titles else todo.next_after(None) or next(iter(titles))
    if not _STATE.get("author", "").strip():
        _STATE.author = _cookie("author") or projects.default_author()

    def go_next() -> None:
        if next_id := todo.next_after(_STATE.scenario):
            _STATE.scenario = next_id
        else:
            st.toast("No other scenario needs this work.")

    shared: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", wrap=False):
        st.selectbox(
            "Scenario",
            titles,
            format_func=lambda id_: f"{id_} · {titles[id_]}",
            key="scenario",
            width=380,
            **shared,
        )
        _progress(todo)
        if with_language:
            st.segmented_control(
                "Language", Language, format_func=language_name, key="language", required=True, **shared
            )
        st.text_input(
            "Your name",
            key="author",
            icon=":material/person:",
            max_chars=MAX_NAME_CHARACTERS,
            width=170,
            **shared,
        )
    st.query_params.from_dict(
        {"scenario": _STATE.scenario} | ({"language": language()} if with_language else {})
    )
    return Choice(_STATE.author, _STATE.scenario, go_next)


@st.fragment(run_every=3)
def _progress(todo: tasks.Tasks) -> None:
    done, total = todo.progress()
    st.caption(f"{done:,} of {total:,} done")


def _cookie(name: str) -> str:
    """The browser modules set these, so that the next visit starts as the last one ended."""
    return unquote(st.context.cookies.get(f"longtail_{name}", ""))
