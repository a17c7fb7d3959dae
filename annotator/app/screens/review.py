"""The Review page: accept, correct or send back a scenario's answers and references."""

import streamlit as st

from annotator.app import desk, toolbar, visit
from annotator.app.screens import draw
from annotator.project import Project
from annotator.work import playback
from store.vocabulary import Language, Work

_STATE = st.session_state


def show(project: Project) -> None:
    if (
        "scenario" not in st.query_params
    ):  # on arrival; the scenario of another page may have nothing to review
        toolbar.follow(None)
    choice = toolbar.show(project, Work.REVIEW)
    scenario_id = choice.scenario_id
    corrected_in, reference_id = _STATE.get("correction", (None, None))
    if corrected_in == scenario_id:
        return draw.editor(project, scenario_id, lambda: _STATE.pop("correction"), reference_id)
    _STATE.pop("correction", None)
    data = {
        "task": {"author": visit.author(), "scenario_id": scenario_id},
        "playback": playback.playback(project, scenario_id),
    }
    return desk.show(
        project,
        "review",
        Language.ENGLISH,
        data,
        on_next_change=choice.go_next,
        on_correct_change=lambda: _STATE.update(correction=(scenario_id, _STATE.review.correct)),
    )
