"""Who is at the page that is being drawn."""

import uuid
from urllib.parse import unquote

import streamlit as st

from annotator.app.site import Site
from annotator.project import Project
from annotator.work import accounts, projects
from annotator.work.accounts import Visitor
from store.vocabulary import Language

_STATE = st.session_state


def begin(project: Project, site: Site) -> Visitor:
    # The guard has let this socket in. So if there are no accounts, it is local.
    found = accounts.identify(project, st.context.cookies.get(site.cookie, ""), is_local=True)
    if found is None:
        st.stop()
    _STATE.visitor = found
    return found


def visitor() -> Visitor:
    found: Visitor = _STATE.visitor
    return found


def author() -> str:
    """The account's name, or else the one in the toolbar."""
    if name := visitor().name:
        return name
    if "author" not in _STATE:
        _STATE.author = _cookie("author").strip() or projects.default_author()
    return str(_STATE.author)


def rename(name: str) -> None:
    """An empty name changes nothing."""
    _STATE.author = name.strip() or author()


def desk() -> str:
    """Names this tab in its leases."""
    return str(_STATE.setdefault("desk", uuid.uuid4().hex))


def languages(project: Project) -> list[Language]:
    """That the project offers and this person works in; failing that, the person's own."""
    own = visitor().languages or tuple(Language)
    return [language for language in own if language in project.settings.wanted_traces] or list(own)


def language(project: Project) -> Language:
    """The one chosen, which is known before its widget is drawn."""
    offered = languages(project)
    if _STATE.get("language") not in offered:
        wanted = st.query_params.get("language") or _cookie("language") or (st.context.locale or "")[:2]
        _STATE.language = Language(wanted) if wanted in offered else offered[0]
    return Language(_STATE.language)


def _cookie(name: str) -> str:
    """The browser modules set these, so that the next visit starts as the last one ended."""
    return unquote(st.context.cookies.get(f"longtail_{name}", ""))
