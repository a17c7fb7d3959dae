"""The app's pages."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from annotator.app.screens import answer, draw, release, scenarios, score, welcome
from annotator.app.text import as_text
from annotator.project import Project
from annotator.work import projects
from store.errors import LongtailError

_LOGO = (Path(__file__).with_name("browser") / "logo.svg").read_text("utf-8")
_FRAME_STYLE = """<style>
[data-testid=stMainBlockContainer] { padding-inline: 1.25rem }
[data-testid=stMain]::before { display: none } /* a focus ring that every shortcut would light */
</style>"""


def run(project: Project) -> None:
    def page(screen: Callable[[Project], None], title: str) -> st.Page:
        def show() -> None:
            (welcome.show if projects.is_empty(project) else screen)(project)

        return st.Page(show, title=title, url_path=title.lower())

    st.set_page_config(page_title="LongTail Annotator", page_icon=_LOGO, layout="wide")
    st.logo(_LOGO)
    st.html(_FRAME_STYLE)
    pages = [
        page(answer.show, "Answer"),
        page(draw.show, "Draw"),
        st.Page(lambda: scenarios.show(project), title="Scenarios", url_path="scenarios"),
        page(score.show, "Score"),
        page(release.show, "Release"),
    ]
    # Streamlit gives its default page no path of its own, so the root only leads on to /answer.
    root = st.Page(
        lambda: st.switch_page(pages[0], query_params=st.query_params.to_dict()),
        title="Start",
        default=True,
        visibility="hidden",
    )
    try:
        st.navigation([root, *pages], position="top").run()
    except LongtailError as error:
        st.error(as_text(str(error)))
