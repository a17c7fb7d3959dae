"""The Score page: upload a model's predictions, read its scores, and look at any one among its references."""

import uuid
from dataclasses import dataclass
from typing import Any

import streamlit as st

from annotator.app import desk
from annotator.app.text import as_label, as_text
from annotator.project import Project
from annotator.work import feedback, playback, predictions, scoring
from annotator.work.predictions import Prediction
from store.vocabulary import Language

_EXAMPLE = """{"scenario_id": "0000901", "future_trajectory": [[6.4, 0.0], … 25 points in all], \
"reasoning": {"english": {"acceleration_first_3s": "maintain the current speed", …}}}"""
_FIGURES = {"mms": "MMS", "l2_m": "L2, m", "coherence": "Coherence", "similarity": "Similarity"}
_COLUMNS = {key: st.column_config.NumberColumn(title, format="%.2f") for key, title in _FIGURES.items()}


@dataclass(frozen=True)
class _Upload:
    key: str
    name: str
    predictions: list[Prediction]


def show(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        upload = _upload()
        figures = st.container(gap=None)
    if not upload:
        st.write("A line for each scenario, in metres from the car at t0. The reasoning is optional.")
        st.code(_EXAMPLE, "text", wrap_lines=True)
        return

    report = scoring.score(scoring.Standard.of_project(project), upload.predictions, upload.name)
    with figures:
        _figures(upload.name, report)
    lowest_first = sorted(report["scenarios"], key=lambda row: row["mms"])
    overview, one_by_one = st.tabs(["Overview", "Scenario by scenario"])
    with overview:
        _problems(report["problems"])
        _tables(report, lowest_first)
    with one_by_one:
        _scenario(
            project, upload, {row["scenario_id"]: row for row in lowest_first if row["l2_m"] is not None}
        )


def _upload() -> _Upload | None:
    """Kept apart from the widget, which forgets its file on another page."""
    file = st.file_uploader(
        "A model's predictions, as JSON Lines",
        on_change=st.session_state.pop,
        args=("upload", None),
        max_upload_size=predictions.MAX_FILE_MB,
        width=360,
    )
    if file and "upload" not in st.session_state:
        st.session_state.upload = _Upload(
            uuid.uuid4().hex, file.name, predictions.parse(file.getvalue(), file.name)
        )
    return st.session_state.get("upload")


def _figures(name: str, report: scoring.Report) -> None:
    row = st.container(horizontal=True, gap="large")
    for key in ("mms", "l2_m", "coherence"):
        row.metric(_FIGURES[key], None if report[key] is None else f"{report[key]:.2f}", width="content")
    row.metric("Scored", f"{report['scored']:,} of {report['count']:,}", width="content")
    about = f"{name}, on {' and '.join(report['splits'])}."
    if report["scored"] < report["count"]:
        about += f" Unscored scenarios count as 0; without them the MMS is {report['mms_of_scored']:.2f}."
    st.caption(as_text(f"{about} This is our reading of the MMS, not the leaderboard's scorer."))


def _problems(problems: list[dict[str, Any]]) -> None:
    if problems:
        title, has_faulty_line = f"Problems: {len(problems):,}", bool(problems[0]["line"])
        columns = {
            "line": st.column_config.NumberColumn("Line", width=60),
            "scenario_id": st.column_config.TextColumn("Scenario", width=120),
            "message": st.column_config.TextColumn("Problem", width=900),
        }
        with st.expander(title, expanded=has_faulty_line, icon=":material/warning:"):
            st.dataframe(
                problems, column_config=columns, placeholder="–", height=180 if problems[4:] else "auto"
            )


def _tables(report: scoring.Report, rows: list[scoring.Report]) -> None:
    def table(records: list[scoring.Report], titles: dict[str, str], *order: str) -> None:
        st.dataframe(
            records,
            column_order=order or None,
            column_config=_COLUMNS | titles,
            placeholder="–",
            row_height=28,
        )

    left, right = st.columns(2)
    with left:
        by_type = [{"Type": as_label(name)} | group for name, group in report["by_type"].items()]
        table(by_type, {"count": "Scenarios"}, "Type", "mms", "l2_m", "coherence", "count")
        if by_field := [
            {"Reasoning": field} | group for field, group in report["coherence_by_field"].items()
        ]:
            table(by_field, {"texts": "Texts", "no_action": "With no action"})
    with right:
        titles = {"scenario_id": "Scenario", "category": "Matched"}
        table(rows, titles, "scenario_id", "mms", "category", "similarity", "l2_m", "coherence")


@st.fragment
def _scenario(project: Project, upload: _Upload, rows: dict[str, scoring.Report]) -> None:
    """A fragment, so that picking one does not score them all again."""
    scenario_id = st.selectbox(
        "Scenario, the lowest MMS first",
        rows,
        format_func=lambda id_: f"{id_} · MMS {rows[id_]['mms']:.2f}",
        label_visibility="collapsed",
        width=360,
    )
    waypoints_m = next(one.waypoints_m for one in upload.predictions if one.scenario_id == scenario_id)
    assert waypoints_m is not None
    data = {
        "task": {"scenario_id": scenario_id, "upload": upload.key},
        "playback": playback.playback(project, scenario_id),
    }
    desk.show(
        project, "score", Language.ENGLISH, data | feedback.on_scored(project, scenario_id, waypoints_m)
    )
