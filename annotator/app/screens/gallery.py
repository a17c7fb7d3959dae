"""The list of scenarios, with filters, and forms for those that are selected."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode, urljoin

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.app import forms, toolbar
from annotator.app.text import as_text
from annotator.driving.questions import worded_instruction
from annotator.project import Project
from annotator.scenarios import previews
from annotator.work import catalogue, curating
from annotator.work.catalogue import Entry
from store.vocabulary import Action, Language, ScenarioState, ScenarioType, Split

_TABLE_STYLE = """<style>
.st-key-gallery { height: calc(100vh - 135px); flex: none }
.st-key-gallery [data-testid=stElementToolbar] { display: none } /* it would cover a filter */
</style>"""
_AS_IT_IS = "Leave as it is"


def show(project: Project, row: DeltaGenerator) -> None:
    st.query_params.clear()
    wanted = _filter(row)
    entries = catalogue.entries(project, wanted)
    st.html(_TABLE_STYLE)
    table, side = st.columns([3, 1])
    with table, st.container(key="gallery"):
        # Selections are row numbers, so they hold only for the same rows.
        picked = _table(entries, key=f"gallery {hash(tuple(entry.scenario_id for entry in entries))}")
    with side:
        if selected := [entries[index] for index in picked]:
            _edit_form(project, selected)
        else:
            st.write(f"**{len(entries):,} of {catalogue.count(project):,} scenarios**")
            st.caption("Tick some to edit or exclude them; the box in the heading ticks all.")
        cuts = [entry for entry in entries if entry.drive]
        _split_form(project, [entry for entry in selected or cuts if not entry.exclusion])


def _filter(row: DeltaGenerator) -> catalogue.Filter:
    def some(label: str, options: Sequence[str]) -> list[Any]:
        return row.multiselect(
            label, options, format_func=_spoken, placeholder=label, label_visibility="collapsed"
        )

    return catalogue.Filter(
        some("Split", list(Split)),
        some("Type", list(ScenarioType)),
        some("Action", list(Action)),
        some("State", list(ScenarioState)),
        row.text_input(
            "Search",
            placeholder="Id, instruction or drive",
            icon=":material/search:",
            label_visibility="collapsed",
        ),
    )


def _table(entries: list[Entry], key: str) -> list[int]:
    frames = urljoin(st.context.url or "", f"api/frames/{previews.SMALL_PX}/")
    rows = [
        {
            "At t0": entry.frame and frames + entry.frame,
            "Id": entry.scenario_id,
            "Instruction": entry.instruction,
            "Types": ", ".join(name[2:] for name in entry.types),
            "Split": str(entry.split),
            "State": ", ".join(map(_spoken, entry.states))
            + (f": {entry.exclusion}" if entry.exclusion else ""),
            "Traces": ", ".join(entry.languages),
            "Cut from": entry.drive and f"{entry.drive}, {entry.at:g} s",
        }
        for entry in entries
    ]
    widths_px = {"Id": 75, "Instruction": 170, "Types": 150, "Split": 50, "State": 190, "Traces": 75}
    columns = {name: st.column_config.Column(width=width_px) for name, width_px in widths_px.items()}
    shown = st.dataframe(
        rows,
        column_config=columns | {"At t0": st.column_config.ImageColumn(width=125)},
        row_height=76,
        height="stretch",
        placeholder="",
        key=key,
        on_select="rerun",
    )
    return list(shown.selection.rows)


def _edit_form(project: Project, selected: list[Entry]) -> None:
    """One scenario's fields are filled in. For many, what is left empty stays."""
    one, ids = selected[0] if len(selected) == 1 else None, [entry.scenario_id for entry in selected]
    is_excluded = all(entry.exclusion for entry in selected)
    with st.form(f"edit {hash(repr(selected))}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.write(f"**{as_text(one.scenario_id) if one else f'{len(ids):,} scenarios'}**")
            for page in ("Answer", "Draw") if one and not one.exclusion else ():
                st.markdown(f"[{page}]({page.lower()}?{urlencode({'scenario': ids[0]})})", width="content")

        def text(label: str, present: str | None, placeholder: str = "") -> str | None:
            typed = st.text_input(label, present or "", placeholder=placeholder if one else _AS_IT_IS)
            return None if typed == (present or "") else typed

        instruction = text("Instruction; answers to the old one go stale", one.instruction if one else None)
        translations = {
            language: typed
            for language, label in ((Language.SPANISH, "In Spanish"), (Language.CHINESE, "In Chinese"))
            if (
                typed := text(
                    label,
                    one.translations.get(language) if one else None,
                    worded_instruction(selected[0].instruction, language),
                )
            )
            is not None
        }
        types = st.multiselect(
            "Types",
            list(map(str, ScenarioType)),
            one and one.types,
            format_func=_spoken,
            placeholder=_AS_IT_IS,
        )
        split = st.segmented_control("Split", Split, default=one.split if one else None)
        if is_excluded:
            exclusion = "" if st.checkbox("Include again") else None
        else:
            exclusion = st.text_input("Exclude, for this reason") or None
        if st.form_submit_button("Save", type="primary"):
            changes = curating.Changes(instruction, translations, types or None, split, exclusion)
            forms.submit(lambda: str(curating.edit(project, toolbar.author(), ids, changes)))


def _split_form(project: Project, entries: list[Entry]) -> None:
    with st.expander("Split automatically"), st.form("split", border=False):
        st.caption(
            "For the ticked scenarios, or else the listed cuts of own drives. Each type gets these shares."
        )
        with st.container(horizontal=True):
            shares = {
                split: float(st.number_input(f"{split}, %", 0, 100, round(share)))
                for split, share in curating.USUAL_SHARES.items()
            }

        def deal() -> str:
            ids = [entry.scenario_id for entry in entries]
            sizes = curating.split_automatically(project, toolbar.author(), ids, shares)
            return ", ".join(f"{split} {sizes[split]:,}" for split in Split)

        if st.form_submit_button(f"Split these {len(entries):,} anew", disabled=not entries):
            forms.submit(deal)


def _spoken(code: str) -> str:
    return code.lstrip("0123456789 ").replace("_", " ")
