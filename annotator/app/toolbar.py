"""The row above a work page: who works on which scenario. The URL holds the choice, so a reload resumes."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from annotator.app import visit
from annotator.app.text import as_text
from annotator.app.words import words_in
from annotator.driving.questions import language_name, worded_instruction
from annotator.project import Project
from annotator.work import tasks
from store.people import MAX_NAME_CHARACTERS
from store.vocabulary import Language, Work

_STATE = st.session_state


@dataclass(frozen=True)
class Choice:
    scenario_id: str
    picked: dict[str, str] | None  # the last pick from the list: its scenario_id, and a new turn each time
    go_next: Callable[[], None]


def follow(scenario_id: str | None) -> None:
    """Before the widgets are drawn. None leads to the next that needs this person."""
    _STATE.scenario = scenario_id


def show(project: Project, work: Work) -> Choice:
    """For answers, it is worded in their language, and offers the others."""
    todo, spoken = tasks.Tasks(project, visit.author(), work, visit.desk()), work.language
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
        if spoken and len(offered := visit.languages(project)) > 1:
            st.segmented_control(
                words["language"],
                offered,
                format_func=language_name,
                key="language",
                required=True,
                **shared,
            )
        if name := visit.visitor().name:
            st.caption(f":material/person: {as_text(name)}", width="content")
        else:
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


@st.fragment(run_every=10)
def _progress(todo: tasks.Tasks, wording: str) -> None:
    done, total = todo.progress()
    st.caption(wording.format(done=done, total=total))
