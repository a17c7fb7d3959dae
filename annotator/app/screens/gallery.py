"""The list of scenarios, with its filters."""

from collections.abc import Collection, Sequence
from typing import Any
from urllib.parse import urlencode, urljoin

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.app import visit
from annotator.app.screens import curation, welcome
from annotator.app.text import as_label, as_text
from annotator.project import Project
from annotator.scenarios import previews
from annotator.work import catalogue
from annotator.work.catalogue import Entry
from store.vocabulary import Action, Role, ScenarioState, ScenarioType, Split

_TABLE_STYLE = """<style>
.st-key-gallery { height: calc(100vh - 135px); flex: none }
.st-key-gallery [data-testid=stElementToolbar] { display: none } /* it would cover a filter */
</style>"""
_WORK_PAGES = {"Answer": Role.EXPERT, "Draw": Role.ANNOTATOR, "Review": Role.REVIEWER}
_PAGE_ROWS = 1000


def show(project: Project, row: DeltaGenerator) -> None:
    if not (count := catalogue.count(project)):
        welcome.show(project)
        return
    listed_ids = catalogue.ids(project, _filter(project, row))
    if not listed_ids:
        st.write("No scenario fits. Clear a filter or the search above.")
        return
    st.html(_TABLE_STYLE)
    table, side = st.columns([3, 1])
    with side:
        entries = catalogue.entries(project, _page_of(listed_ids))
    with table, st.container(key="gallery"):
        # Selections are row numbers, so they hold only for the same rows.
        rows = _table(entries, key=f"gallery {hash(tuple(entry.scenario_id for entry in entries))}")
    with side:
        ticked = [entries[index] for index in rows]
        _heading(ticked, f"{len(listed_ids):,} of {count:,} scenarios")
        if visit.visitor().has(Role.ADMIN):
            curation.show(project, listed_ids, ticked)
        elif not ticked:
            st.caption("Tick one to open it.")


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
            label, options, format_func=as_label, placeholder=label, key=key, label_visibility="collapsed"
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


def _heading(ticked: list[Entry], unticked_title: str) -> None:
    one = ticked[0] if len(ticked) == 1 else None
    title = one.scenario_id if one else f"{len(ticked):,} scenarios" if ticked else unticked_title
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(f"**{as_text(title)}**")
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
            "Types": ", ".join(map(as_label, entry.types)),
            "Split": str(entry.split),
            "State": ", ".join(map(as_label, entry.states))
            + (f": {entry.exclusion}" if entry.exclusion else ""),
            "Traces": ", ".join(entry.languages),
            "Cut from": entry.drive and f"{entry.drive}, {entry.at:g} s",
        }
        for entry in entries
    ]
    widths_px = {"Id": 70, "Instruction": 160, "Types": 130, "Split": 45, "State": 125, "Traces": 70}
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
