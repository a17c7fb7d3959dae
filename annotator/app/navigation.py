"""The app's pages, and the roles that each is for."""

from collections.abc import Callable

import streamlit as st
from sqlalchemy.exc import OperationalError

from annotator.app import desk, visit
from annotator.app.screens import (
    account,
    answer,
    draw,
    people,
    progress,
    release,
    review,
    scenarios,
    score,
    welcome,
)
from annotator.app.site import Site
from annotator.app.text import as_text
from annotator.project import Project
from annotator.work import projects
from store.errors import LongtailError
from store.vocabulary import Role

Screen = Callable[[Project], None]

PAGES: dict[str, tuple[Screen, list[Role]]] = {
    "Answer": (answer.show, [Role.EXPERT]),
    "Draw": (draw.show, [Role.ANNOTATOR]),
    "Review": (review.show, [Role.REVIEWER]),
    "Progress": (progress.show, [Role.REVIEWER, Role.ADMIN]),
    "Scenarios": (scenarios.show, [Role.REVIEWER, Role.ADMIN]),
    "Score": (score.show, [Role.ANNOTATOR, Role.REVIEWER, Role.ADMIN]),
    "Release": (release.show, [Role.ADMIN]),
    "People": (people.show, [Role.ADMIN]),
    "Account": (account.show, list(Role)),
}
_NEED_NO_SCENARIO = ("Scenarios", "People", "Account")


def run(project: Project, site: Site) -> None:
    visitor = visit.begin(project, site)

    def page(title: str, screen: Screen, roles: list[Role]) -> st.Page:
        def show() -> None:
            visitor.require(*roles)
            if title in _NEED_NO_SCENARIO or not projects.is_empty(project):
                screen(project)
            else:
                welcome.show(project)

        return st.Page(
            show,
            title=title,
            url_path=title.lower(),
            visibility="visible" if visitor.has(*roles) else "hidden",
        )

    st.set_page_config(page_title="LongTail Annotator", page_icon=desk.LOGO, layout="wide")
    st.logo(desk.LOGO)
    st.html(desk.FOLDER / "frame.css")
    desk.run_once("connection.js")
    pages = [page(title, *entry) for title, entry in PAGES.items()]
    first = next(page for page in pages if page.visibility == "visible")
    # Streamlit gives its default page no path of its own, so the root only leads on.
    root = st.Page(
        lambda: st.switch_page(first, query_params=st.query_params.to_dict()),
        title="Start",
        default=True,
        visibility="hidden",
    )
    try:
        st.navigation([root, *pages], position="top").run()
    except LongtailError as error:
        st.error(as_text(str(error)))
    except OperationalError:
        st.error("The database did not answer. Reload this page; what was saved is safe.")
