"""The Answer page: watch a scenario, and answer its questions aloud or in writing."""

import streamlit as st

from annotator.app import desk, toolbar, visit
from annotator.project import Project
from annotator.work import recording
from store.vocabulary import Work


def show(project: Project) -> None:
    language = visit.language(project)
    choice = toolbar.show(project, Work(language))
    # The browser moves from scenario to scenario by itself, and tells the toolbar afterwards.
    data = {
        "task": {"author": visit.author(), "language": language},
        "scenario_id": choice.scenario_id,
        "picked": choice.picked,
        "recording": recording.RULES,
    }
    desk.show(
        project,
        "answer",
        language,
        data,
        on_scenario_change=lambda: toolbar.follow(st.session_state.answer.scenario),
    )
