"""The People page: accounts, their links and sessions, and the erasure of a voice."""

from typing import Any

import streamlit as st

from annotator.app import forms, visit
from annotator.app.text import as_text, show_command
from annotator.driving.questions import language_name
from annotator.project import Project
from annotator.work import accounts, voices
from store.errors import LongtailError
from store.people import MAX_NAME_CHARACTERS
from store.tokens import LIFETIMES
from store.vocabulary import Language, Role, TokenKind

_STATE = st.session_state


def show(project: Project) -> None:
    forms.tell_news()
    listed = {person["name"]: person for person in accounts.listing(project)}
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("People", anchor=False)
        if listed:
            st.table([_row(person) for person in listed.values()], border="horizontal", hide_index=True)
        if visit.visitor().name:
            _add_form(project)
        else:
            _first_account(project)
    with right:
        _new_link()
        if listed and (name := st.selectbox("Manage", listed, None, placeholder="Choose a person")):
            if listed[name]["roles"] is not None:
                _edit_form(project, listed[name])
                _tokens(project, listed[name])
            _erasure(project, name)


def _row(person: dict[str, Any]) -> dict[str, str]:
    sessions = sum(token["kind"] == TokenKind.SESSION for token in person["tokens"])
    return {
        "Name": as_text(person["name"]),
        "Roles": accounts.standing(person),
        "Languages": ", ".join(person["languages"] or ["all"]),
        "Browsers signed in": str(sessions),
        "Voice in releases": "agreed" if person["shares_voice"] else "no",
    }


def _first_account(project: Project) -> None:
    st.write(
        "Nobody has an account, so only this machine reaches the app. To start a team, make your own first, "
        "under the name that your work has. From then on everyone signs in."
    )
    roles = [word for role in Role if role is not Role.ADMIN for word in ("--role", role)]
    show_command("--project", project.folder, "user", "add", visit.author(), *roles)


def _add_form(project: Project) -> None:
    with st.form(f"add {_STATE.get('added')}"):
        st.write("**Add a person**")
        name = st.text_input("Name; work done under it stays theirs", max_chars=MAX_NAME_CHARACTERS)
        roles, languages = _rights([Role.EXPERT], [])

        def add() -> str:
            _STATE.added = accounts.add(project, name, roles, languages)
            return _issue_link(project, _STATE.added)

        if st.form_submit_button("Add", type="primary"):
            forms.submit(add)


def _edit_form(project: Project, person: dict[str, Any]) -> None:
    with st.form(f"edit {person['name']}"):
        roles, languages = _rights(person["roles"], person["languages"] or [])

        def save() -> str:
            accounts.edit(project, person["name"], roles, languages)
            return "Saved." if roles else "The account is closed; its work stays."

        if st.form_submit_button("Save"):
            forms.submit(save)


def _rights(roles: list[str], languages: list[str]) -> tuple[list[Role], list[Language]]:
    return (
        st.pills("Roles", Role, selection_mode="multi", default=list(map(Role, roles))),
        st.pills(
            "Languages; none for all",
            Language,
            selection_mode="multi",
            default=list(map(Language, languages)),
            format_func=language_name,
        ),
    )


def _tokens(project: Project, person: dict[str, Any]) -> None:
    def revoke(token_id: int | None) -> None:
        forms.submit(
            lambda: f"Links and sessions ended: {accounts.revoke(project, person['name'], token_id)}."
        )

    for token in person["tokens"]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.write(
                f"A {token['kind']} from {token['created_at'][:10]}, valid until {token['expires_at'][:10]}"
            )
            is_wanted = st.button("Revoke", f"revoke {token['id']}", type="tertiary")
        if is_wanted:
            revoke(token["id"])
    row = st.container(horizontal=True)
    if row.button("New sign-in link"):
        forms.submit(lambda: _issue_link(project, person["name"]))
    if row.button("Revoke all", disabled=not person["tokens"]):
        revoke(None)


def _issue_link(project: Project, name: str) -> str:
    _STATE.link = name, accounts.link(project, name)
    return ""  # the link is the news


def _new_link() -> None:
    if "link" in _STATE:
        name, link = _STATE.pop("link")
        with st.container(border=True):
            days = LIFETIMES[TokenKind.LINK].days
            st.write(
                f"Send this to **{as_text(name)}**. It works once, for {days} days, and is not shown again."
            )
            st.code(link, None, wrap_lines=True)


def _erasure(project: Project, name: str) -> None:
    with (
        st.expander("Erase this person's voice", key="erasure"),
        st.form(f"erase {name}", clear_on_submit=True, border=False),
    ):
        st.write("Every take goes for good, from the automatic backups too. The text stays.")
        waiting_too = st.checkbox("Also takes that are not transcribed yet, whose words are then lost")
        is_sure = st.checkbox("This cannot be undone, and I am sure")

        def erase() -> str:
            if not is_sure:
                raise LongtailError("Tick that you are sure.")
            return f"Takes erased: {voices.erase(project, name, waiting_too=waiting_too):,}."

        if st.form_submit_button("Erase"):
            forms.submit(erase)
