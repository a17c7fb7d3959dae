"""What a dialog or form does with its verb's outcome."""

from collections.abc import Callable

import streamlit as st

from annotator.app.text import as_text
from store.errors import LongtailError


def submit(verb: Callable[[], str]) -> None:
    """A mistake is shown in place, so that nothing typed is lost. Otherwise the page is drawn anew."""
    try:
        st.session_state.news = as_text(verb())
    except LongtailError as error:
        st.error(as_text(str(error)))
    except OSError as error:
        st.error(as_text(f"{error.filename}: {error.strerror}."))
    else:
        st.rerun()


def tell_news() -> None:
    if news := st.session_state.pop("news", None):
        st.toast(news, duration="long")
