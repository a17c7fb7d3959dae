"""The row above a work page: who works on which scenario. The URL holds the choice, so a reload resumes."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import streamlit as st

from annotator.app import visit
from annotator.app.text import as_text
from annotator.app.words import words_in
from annotator.driving.questions import language_name, worded_instruction
from annotator.project import Project
from annotator.work import tasks
from store.people import MAX_NAME_CHARACTERS
from store.scenarios import MAX_TITLES
from store.vocabulary import Language, Work

_STATE = st.session_state
_COUNT_S = 5
_SHARED_COUNT_S = 30
_LIST_KEYS = 20  # used in turn, since Streamlit keeps each key's list for as long as the tab is open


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
    titles = _settle(todo, words["unknown"])

    worded = cache(lambda instruction: worded_instruction(instruction, shown))

    listed_id = _STATE.scenario
    list_key = _list_key(shown, listed_id, _STATE.get("picked"))

    def on_pick() -> None:
        # Streamlit also calls this when a browser that lags still sends the value of a list that is gone.
        if _STATE[list_key] == listed_id:
            return
        _STATE.scenario = _STATE[list_key]
        _STATE.picked = {"scenario_id": _STATE.scenario, "turn": uuid.uuid4().hex}

    def go_next() -> None:
        if next_id := todo.next_after(_STATE.scenario):
            _STATE.scenario = next_id
        else:
            st.toast("No other scenario needs you for this work. You can stop here.")

    is_large = _is_large(project)
    name_key = f"name {work} {todo.name}"  # not the name's own place, which a change of page can empty
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", wrap=False):
        st.selectbox(
            words["scenario"],
            titles,
            format_func=lambda id_: f"{id_} · {worded(titles.get(id_, ''))}",
            index=list(titles).index(_STATE.scenario),
            key=list_key,
            on_change=on_pick,
            label_visibility="collapsed",
            accept_new_options=is_large,  # an id from beyond the list
            width=380,
        )
        st.fragment(_progress, run_every=_SHARED_COUNT_S if is_large else _COUNT_S)(
            todo, words, is_large=is_large
        )
        if spoken and len(offered := visit.languages(project)) > 1:
            st.segmented_control(
                words["language"],
                offered,
                format_func=language_name,
                key="language",
                required=True,
                label_visibility="collapsed",
                persist_state="session",
            )
        if name := visit.visitor().name:
            st.caption(f":material/person: {as_text(name)}", width="content")
        else:
            st.text_input(
                words["name"],
                todo.name,
                key=name_key,
                on_change=lambda: visit.rename(_STATE[name_key]),
                icon=":material/person:",
                max_chars=MAX_NAME_CHARACTERS,
                width=170,
                label_visibility="collapsed",
            )
    _STATE.addressed = _STATE.scenario
    st.query_params.update({"scenario": _STATE.scenario} | ({"language": spoken} if spoken else {}))
    picked = _STATE.get("picked")
    return Choice(_STATE.scenario, picked if picked and picked["scenario_id"] in titles else None, go_next)


def _list_key(*causes: object) -> str:
    """A new list each time, never a new value: a browser that still sent the old one would seem to pick."""
    earlier, turn = _STATE.get("list_turn", (None, 0))
    turn += causes != earlier
    _STATE.list_turn = causes, turn
    return f"scenarios {turn % _LIST_KEYS}"


def _settle(todo: tasks.Tasks, unknown: str) -> dict[str, str]:
    """On the scenario chosen, or else the URL's, or else the next. Returns the list around it."""
    candidates = [_STATE.get("scenario"), st.query_params.get("scenario")]
    # If only the URL has changed, that was the browser's Back. The Answer page follows that by itself.
    if _STATE.get("addressed") == candidates[0] and not todo.work.language:
        candidates.reverse()
    for wanted in filter(None, dict.fromkeys(candidates)):
        if wanted in (titles := tasks.titles(todo.project, wanted)):
            _STATE.scenario = wanted
            return titles
        st.toast(as_text(unknown.format(scenario=wanted[:60])))
    next_id = todo.next_after(None)
    titles = tasks.titles(todo.project, next_id or "")
    _STATE.scenario = next_id or next(iter(titles))
    return titles


def _progress(todo: tasks.Tasks, words: dict[str, str], *, is_large: bool) -> None:
    own_name = todo.name if todo.work is Work.REVIEW else ""
    done, total = _shared_count(todo, todo.work, own_name) if is_large else todo.progress()
    if todo.work is Work.REVIEW:  # where a scenario without any work counts as done
        waiting = f"Scenarios to review: {total - done:,}"
        st.caption(waiting if done < total else "Nothing to review. New answers and references appear here.")
    else:
        st.caption(words["progress" if done < total else "finished"].format(done=done, total=total))


@st.cache_resource(ttl=_SHARED_COUNT_S, show_spinner=False)
def _is_large(_project: Project) -> bool:
    """Whether the list holds only the nearest scenarios."""
    return tasks.count(_project) > MAX_TITLES


@st.cache_resource(ttl=_SHARED_COUNT_S, show_spinner=False)
def _shared_count(_todo: tasks.Tasks, work: Work, name: str) -> tuple[int, int]:
    """Counting a large project for each tab would keep the server busy."""
    return _todo.progress()
