"""An admin's forms beside the list of scenarios: edit, split and assign."""

from collections.abc import Callable, Collection
from typing import Any

import streamlit as st

from annotator.app import forms, visit
from annotator.app.text import as_label
from annotator.driving.questions import language_name, worded_instruction
from annotator.project import Project
from annotator.work import accounts, catalogue, curating, tasks
from annotator.work.catalogue import Entry
from store.vocabulary import Language, ScenarioType, Split, Work

_AS_IT_IS = "Leave as it is"
_TRANSLATIONS = {Language.SPANISH: "In Spanish", Language.CHINESE: "In Chinese"}


def show(project: Project, listed_ids: list[str], ticked: list[Entry]) -> None:
    ticked_ids = [entry.scenario_id for entry in ticked if not entry.exclusion]
    editing, splitting, assigning = st.tabs(["Edit", "Split", "Assign"], key="curation")
    with editing:
        if ticked:
            _edit_form(project, ticked)
        else:
            st.caption("Tick one to open it, or some to edit them; the box in the heading ticks all.")
    with splitting:
        _split_form(project, ticked_ids if ticked else catalogue.cut_ids(project) & set(listed_ids))
    with assigning:
        _assign_form(project, ticked_ids if ticked else listed_ids)


def _edit_form(project: Project, ticked: list[Entry]) -> None:
    """One scenario's fields are filled in. For many, what is left empty stays."""
    one, ids = ticked[0] if len(ticked) == 1 else None, [entry.scenario_id for entry in ticked]

    def changed_text(label: str, present: str | None, placeholder: str = "") -> str | None:
        typed = st.text_input(label, present or "", placeholder=placeholder if one else _AS_IT_IS)
        return None if typed == (present or "") else typed

    with st.form(f"edit {hash(repr(ticked))}", border=False), st.container(gap="xsmall"):
        instruction = changed_text(
            "Instruction; answers to the old one go stale", one.instruction if one else None
        )
        translations = {}
        for language, label in _TRANSLATIONS.items():
            present = one.translations.get(language) if one else None
            typed = changed_text(label, present, worded_instruction(ticked[0].instruction, language))
            if typed is not None:
                translations[language] = typed
        types = st.multiselect(
            "Types",
            list(map(str, ScenarioType)),
            one and one.types,
            format_func=as_label,
            placeholder=_AS_IT_IS,
        )
        split = st.segmented_control("Split", Split, default=one.split if one else None)
        if all(entry.exclusion for entry in ticked):
            exclusion = "" if st.checkbox("Include again") else None
        else:
            exclusion = st.text_input("Exclude, for this reason") or None
        if st.form_submit_button("Save", type="primary"):
            changes = curating.Changes(instruction, translations, types or None, split, exclusion)
            forms.submit(lambda: str(curating.edit(project, visit.author(), ids, changes)))


def _split_form(project: Project, ids: Collection[str]) -> None:
    st.caption(
        "Deals out the ticked scenarios, or else the listed cuts of own drives. Each type gets these shares."
    )
    with st.form("split", border=False):
        columns = st.columns(len(curating.USUAL_SHARES), gap="xsmall")
        shares = {
            split: float(column.number_input(f"{split}, %", 0, 100, round(share)))
            for column, (split, share) in zip(columns, curating.USUAL_SHARES.items(), strict=True)
        }

        def deal() -> str:
            sizes = curating.split_automatically(project, visit.author(), ids, shares)
            return f"Split anew: {', '.join(f'{split} {sizes[split]:,}' for split in Split)}."

        label = f"Split {len(ids):,} anew" if ids else "Tick some first"
        if st.form_submit_button(label, type="primary", disabled=not ids):
            forms.submit(deal)


def _assign_form(project: Project, ids: list[str]) -> None:
    st.caption("Keeps the ticked scenarios, or else all that are listed, for one person.")
    works = [*map(Work, project.settings.wanted_traces), Work.REFERENCES, Work.REVIEW]
    work = st.selectbox(
        "For",
        works,
        format_func=lambda work: f"answers in {language_name(work.language)}" if work.language else str(work),
    )
    names = [person["name"] for person in accounts.listing(project) if _may_do(person, work)]
    if not names:
        st.write("Nobody does this work yet. Add someone on the People page.")
        return
    name = st.selectbox("To", names, None, placeholder="Choose a person")

    def change(verb: Callable[[Project, str, Work, list[str]], int], done: str) -> None:
        forms.submit(lambda: f"Scenarios {done} {name}: {verb(project, str(name), work, ids):,}.")

    row, is_ready = st.container(horizontal=True), bool(name and ids)
    if row.button(f"Assign {len(ids):,}", type="primary", disabled=not is_ready):
        change(tasks.assign, "assigned to")
    if row.button("Take back", disabled=not is_ready):
        change(tasks.unassign, "taken back from")


def _may_do(person: dict[str, Any], work: Work) -> bool:
    """Of someone in the listing. A name without an account is held to no roles."""
    has_role = person["roles"] is None or work.role in person["roles"]
    return has_role and (not work.language or work.language in (person["languages"] or Language))
