"""The Answer page: watch a scenario, and answer its questions aloud or in writing."""

import streamlit as st

from annotator.app import desk, toolbar
from annotator.project import Project
from annotator.work import recording, tasks


def show(project: Project) -> None:
    author, language = toolbar.author(), toolbar.language()
    choice = toolbar.show(project, tasks.to_answer(project, author, language), language)
    # The browser moves from scenario to scenario by itself, and tells the toolbar afterwards.
    data = {
        "task": {"author": author, "language": language},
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
