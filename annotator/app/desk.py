"""Puts a browser module on a page: the part that plays, records or draws."""

import hashlib
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from annotator.app import visit
from annotator.app.words import words_in
from annotator.project import Project
from store.vocabulary import Language

FOLDER = Path(__file__).with_name("browser")
LOGO = (FOLDER / "logo.svg").read_text("utf-8")
# In the URL, so that no browser runs an earlier version's modules from its cache.
_CODE = b"".join(path.read_bytes() for path in sorted(FOLDER.rglob("*.js")))
_VERSION = hashlib.sha256(_CODE).hexdigest()[:12]
MODULES = Mount(f"/browser/{_VERSION}", StaticFiles(directory=FOLDER))

_SHARED_SHEETS = ("style.css", "dialogs.css", "cards.css")
_OWN_SHEETS = (f"{part}/style.css" for part in ("player", "answer", "draw", "review", "drive"))
_STYLE = "".join((FOLDER / sheet).read_text("utf-8") for sheet in (*_SHARED_SHEETS, *_OWN_SHEETS))
# Streamlit runs this from a blob URL, where a static import would fail.
_LOADER = f"""
export default function (component) {{
  const loading = import(new URL("browser/{_VERSION}/mount.js", document.baseURI));
  loading.then((module) => module.mount(component));
  return () => loading.then((module) => module.unmount(component));
}}
"""


def show(project: Project, page: str, language: Language, data: dict[str, Any], **callbacks: Any) -> None:
    """page names a folder of browser modules; callbacks are Streamlit's, as in on_next_change."""
    project_key = hashlib.sha256(bytes(project.folder)).hexdigest()[:12]
    common = {
        "page": page,
        "words": words_in(language),
        "project": project_key,
        "account": visit.visitor().name,
        "desk": visit.desk(),
    }
    component = st.components.v2.component("desk", js=_LOADER, css=_STYLE, isolate_styles=False)
    # Outside a keyed container, a new element above would remount it and cut a take short.
    with st.container(key=f"{page}_desk"):
        # In a list, since Streamlit would load pandas to look for tables in a dictionary.
        component(key=page, data=[data | common], **callbacks)


def run_once(module: str) -> None:
    """For a module that shows nothing. A browser runs it once a tab, however often it is imported."""
    st.html(f'<script>import("./browser/{_VERSION}/{module}")</script>', unsafe_allow_javascript=True)
