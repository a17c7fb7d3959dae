"""For `streamlit run` in the checkout, on the project in LONGTAIL_PROJECT or else ./longtail-project."""

import os
from pathlib import Path

import streamlit as st

from annotator.app import server
from annotator.cli.terminal import DEFAULT_PROJECT
from annotator.work.projects import open_project

project = open_project(Path(os.environ.get("LONGTAIL_PROJECT", DEFAULT_PROJECT)), create=True)
app = st.App(**server.parts(project))  # Streamlit looks for this very call
