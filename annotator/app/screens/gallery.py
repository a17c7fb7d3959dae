"""The list of scenarios, with filters, and forms for those that are selected."""

from collections.abc import Callable, Collection, Sequence
from typing import Any
from urllib.parse import urlencode, urljoin

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.app import forms, visit
from annotator.app.text import as_text
from annotator.driving.questions import language_name, worded_instruction
from annotator.project import Project
from annotator.scenarios import previews
from annotator.work import accounts, catalogue, curating, tasks
from annotator.work.catalogue import Entry
from store.errors import LongtailError
from store.vocabulary import Action, Language, Role, ScenarioState, ScenarioType, Split, Work

_TABLE_STYLE = """<style>
.st-key-gallery { height: calc(100vh - 135px); flex: none }
.st-key-gallery [data-testid=stElementToolbar] { display: none } /* it would cover a filter */
</style>"""
_WORK_PAGES = {"Answer": Role.EXPERT, "Draw": Role.ANNOTATOR, "Review": Role.REVIEWER}
_PAGE_ROWS = 1000
_AS_IT_IS = "Leave as it is"


def show(project: Project, row: DeltaGenerator) -> None:
    wanted, may_edit = _filter(project, row), visit.visitor().has(Role.ADMIN)
    listed_ids = catalogue.ids(project, wanted)
    st.html(_TABLE_STYLE)
    table, side = st.columns([3, 1])
    with side:
        entries = catalogue.entries(project, _page_of(listed_ids))
    with table, st.container(key="gallery"):
        # Selections are row numbers, so they hold only for the same rows.
        picked = _table(entries, key=f"gallery {hash(tuple(entry.scenario_id for entry in entries))}")
    with side:
        selected = [entries[index] for index in picked]
        if selected and may_edit:
            _edit_form(project, selected)
        elif selected:
            _heading(selected)
        else:
            st.write(f"**{len(listed_ids):,} of {catalogue.count(project):,} scenarios**")
            st.caption(
                "Tick one to open it"
                + (", or some to edit them; the box in the heading ticks all." if may_edit else ".")
            )
        if may_edit:
            ticked_ids = [entry.scenario_id for entry in selected if not entry.exclusion]
            _split_form(project, ticked_ids if selected else catalogue.cut_ids(project) & set(listed_ids))
            _assign_form(project, ticked_ids if selected else listed_ids)


def _page_of(ids: list[str]) -> list[str]:
    if len(ids) <= _PAGE_ROWS:
        return ids
    start = st.selectbox(
        "Rows",
        range(0, len(ids), _PAGE_ROWS),
        format_func=lambda start: f"Rows {start + 1:,} to {min(start + _PAGE_ROWS, len(ids)):,}",
        label_visibility="collapsed",
    )
    return ids[start : start + _PAGE_ROWS]


def _filter(project: Project, row: DeltaGenerator) -> catalogue.Filter:
    """It starts from the URL, where the Progress page puts one, and stays there."""

    def start_from_url(name: str, options: Collection[str], *, is_single: bool = False) -> str:
        named = [option for option in options if option in st.query_params.get_all(name)]
        st.session_state.setdefault(key := f"filter {name}", next(iter(named), None) if is_single else named)
        return key

    def some(label: str, options: Sequence[str]) -> list[Any]:
        key = start_from_url(label.lower(), options)
        return row.multiselect(
            label, options, format_func=_spoken, placeholder=label, key=key, label_visibility="collapsed"
        )

    labels = catalogue.selection_labels(project)
    wanted = catalogue.Filter(
        some("Split", list(Split)),
        some("Type", list(ScenarioType)),
        some("Action", list(Action)),
        some("State", list(ScenarioState)),
        row.selectbox(
            "Only",
            labels,
            None,
            labels.__getitem__,
            start_from_url("only", labels, is_single=True),
            placeholder="Only",
            label_visibility="collapsed",
        )
        or "",
        row.text_input(
            "Search",
            placeholder="Id, instruction or drive",
            icon=":material/search:",
            label_visibility="collapsed",
        ),
    )
    named = {
        "split": wanted.splits,
        "type": wanted.types,
        "action": wanted.actions,
        "state": wanted.states,
        "only": wanted.only,
    }
    st.query_params.from_dict({name: values for name, values in named.items() if values})
    return wanted


def _heading(selected: list[Entry]) -> None:
    one = selected[0] if len(selected) == 1 else None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(f"**{as_text(one.scenario_id) if one else f'{len(selected):,} scenarios'}**")
        for page, role in _WORK_PAGES.items():
            if one and not one.exclusion and visit.visitor().has(role):
                st.markdown(
                    f"[{page}]({page.lower()}?{urlencode({'scenario': one.scenario_id})})", width="content"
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
        _heading(selected)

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
            forms.submit(lambda: str(curating.edit(project, visit.author(), ids, changes)))


def _split_form(project: Project, ids: Collection[str]) -> None:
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
            sizes = curating.split_automatically(project, visit.author(), ids, shares)
            return ", ".join(f"{split} {sizes[split]:,}" for split in Split)

        if st.form_submit_button(f"Split these {len(ids):,} anew", disabled=not ids):
            forms.submit(deal)


def _assign_form(project: Project, scenario_ids: list[str]) -> None:
    with st.expander("Assign to someone"), st.form("assign", border=False):
        st.caption("The ticked scenarios, or else all that are listed. They are kept for that person.")
        name = st.selectbox(
            "To", [person["name"] for person in accounts.listing(project) if person["roles"] != []], None
        )
        works = [*map(Work, project.settings.wanted_traces), Work.REFERENCES, Work.REVIEW]
        work = st.selectbox(
            "For",
            works,
            format_func=lambda work: (
                f"answers in {language_name(work.language)}" if work.language else str(work)
            ),
        )

        def change(verb: Callable[[Project, str, Work, list[str]], int], done: str) -> str:
            if name is None:
                raise LongtailError("Choose a person first.")
            return f"{done}: {verb(project, name, work, scenario_ids):,}."

        row = st.container(horizontal=True)
        if row.form_submit_button(f"Assign {len(scenario_ids):,}", disabled=not scenario_ids):
            forms.submit(lambda: change(tasks.assign, "Scenarios assigned"))
        if row.form_submit_button("Take back", disabled=not scenario_ids):
            forms.submit(lambda: change(tasks.unassign, "Scenarios taken back"))


def _spoken(code: str) -> str:
    return code.lstrip("0123456789 ").replace("_", " ")
