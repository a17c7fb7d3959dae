"""The Review page: accept, correct or send back a scenario's answers and references."""

import streamlit as st

from annotator.app import desk, toolbar, visit
from annotator.app.screens import draw
from annotator.project import Project
from annotator.work import playback
from store.vocabulary import Language, Work

_URL = st.query_params


def show(project: Project) -> None:
    """While a reference is being corrected, the URL names it, so that a reload resumes."""
    named_id = _URL.get("scenario")
    if named_id is None:
        toolbar.follow(None)  # on arrival; the scenario of another page may have nothing to review
    choice = toolbar.show(project, Work.REVIEW)
    scenario_id = choice.scenario_id
    if scenario_id == named_id and _URL.get("correct", "").isdecimal():
        draw.editor(project, scenario_id, lambda: _URL.pop("correct", None), int(_URL["correct"]))
        return
    _URL.pop("correct", None)
    data = {
        "task": {"author": visit.author(), "scenario_id": scenario_id},
        "playback": playback.playback(project, scenario_id),
    }
    desk.show(
        project,
        "review",
        Language.ENGLISH,
        data,
        on_next_change=choice.go_next,
        on_correct_change=lambda: _URL.update(correct=st.session_state.review.correct),
    )
