"""What every page shows while the project is empty."""

import streamlit as st

from annotator.app import visit
from annotator.app.text import show_command
from annotator.project import Project
from store.vocabulary import Role


def show(project: Project) -> None:
    with st.container(horizontal_alignment="center"), st.container(width=760):
        st.header("This project has no scenarios to work on", anchor=False)
        if not visit.visitor().has(Role.ADMIN):
            st.write("Reload this page once an admin has added some.")
            return
        st.write("Cut some from your own recording, under **Own drives** on the Scenarios page.")
        st.write("Or import KITScenes parquet files or a dataset's folder, then reload this page:")
        show_command("--project", project.folder, "import", "PATH")
        st.write("Or look around first, with seven synthetic scenarios in a project of their own:")
        show_command("demo")
