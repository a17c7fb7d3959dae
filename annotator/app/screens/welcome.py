"""What every page shows while the project is empty."""

import shlex

import streamlit as st

from annotator.app import visit
from annotator.project import Project
from store.vocabulary import Role


def show(project: Project) -> None:
    with st.container(horizontal_alignment="center"), st.container(width=760):
        st.header("This project has no scenarios to work on", anchor=False)
        if not visit.visitor().has(Role.ADMIN):
            st.write("Reload this page once an admin has added some.")
            return
        st.write("Cut some from your own recording, under **Scenarios** above.")
        st.write("Or import KITScenes parquet files or a dataset's folder, then reload this page:")
        st.code(f"longtail --project {shlex.quote(str(project.folder))} import PATH", "bash", wrap_lines=True)
        st.write("Or look around first, with seven synthetic scenarios in a project of their own:")
        st.code("longtail demo", "bash")
