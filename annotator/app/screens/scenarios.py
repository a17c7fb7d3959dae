"""The Scenarios page: the project's scenarios, or the drives that more are cut from."""

import streamlit as st

from annotator.app import forms, visit
from annotator.app.screens import drives, gallery
from annotator.project import Project
from annotator.work import catalogue
from store.vocabulary import Role

_SCENARIOS, _DRIVES = "Scenarios", "Own drives"


def show(project: Project) -> None:
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    forms.tell_news()
    if not visit.visitor().has(Role.ADMIN):  # drives are read from paths on the server
        return gallery.show(project, row)
    if "scenarios_view" not in st.session_state:
        starts_with_drives = "drive" in st.query_params or not catalogue.count(project)
        st.session_state.scenarios_view = _DRIVES if starts_with_drives else _SCENARIOS
    view = row.segmented_control(
        "Show", [_SCENARIOS, _DRIVES], key="scenarios_view", required=True, label_visibility="collapsed"
    )
    return (drives.show if view == _DRIVES else gallery.show)(project, row)
