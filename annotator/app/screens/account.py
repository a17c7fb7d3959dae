"""The Account page: who one is, whether one's voice may be released, and the way out."""

from html import escape

import streamlit as st

from annotator.app import visit
from annotator.app.sign_in import SIGN_OUT_PATH
from annotator.app.text import as_text
from annotator.app.words import words_in
from annotator.driving.questions import language_name
from annotator.project import Project
from annotator.work import voices
from store.vocabulary import Role

_BUTTON_STYLE = (
    "padding: 7px 14px; border: 1px solid #8885; border-radius: 8px; background: none; color: inherit"
)


def show(project: Project) -> None:
    visitor, name, all_words = visit.visitor(), visit.author(), words_in(visit.language(project))
    words = all_words["account"]
    with st.container(horizontal_alignment="center"), st.container(width=760):
        st.header(as_text(name), anchor=False)
        if visitor.name:
            roles = [all_words["role"][role] for role in Role if visitor.has(role)]
            st.caption(" · ".join([*roles, *map(language_name, visitor.languages)]))
        if visitor.has(Role.EXPERT):
            st.subheader(words["voice"], anchor=False)
            st.write(words["who_hears"])
            is_shared = voices.is_shared(project, name)
            if st.checkbox(words["agree"], is_shared, key=f"{name} {is_shared}") != is_shared:
                voices.share(project, name, agrees=not is_shared)
                st.rerun()
            st.caption(words["erasure"])
        if visitor.name:
            st.divider()
            # A form of the browser's own, since the answer must take its cookie away.
            button = f'<button style="{_BUTTON_STYLE}">{escape(words["sign_out"])}</button>'
            st.html(f'<form method="post" action="{SIGN_OUT_PATH}">{button}</form>')
            st.caption(words["needs_link"])
