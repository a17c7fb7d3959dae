"""The Score page: upload a model's predictions, read its scores, and look at any one among its references."""

import uuid
from dataclasses import dataclass
from typing import Any

import streamlit as st

from annotator.app import desk
from annotator.app.text import as_text
from annotator.project import Project
from annotator.work import feedback, playback, predictions, scoring
from annotator.work.predictions import Prediction
from store.vocabulary import Language

_EXAMPLE = """{"scenario_id": "0000901", "future_trajectory": [[6.4, 0.0], … 25 points in all],
 "reasoning": {"english": {"acceleration_first_3s": "maintain the current speed", …}}}"""
_FIGURES = {"mms": "MMS", "l2_m": "L2, m", "coherence": "Coherence", "similarity": "Similarity"}
_COLUMNS = {key: st.column_config.NumberColumn(title, format="%.2f") for key, title in _FIGURES.items()}


@dataclass(frozen=True)
class _Upload:
    key: str
    name: str
    predictions: list[Prediction]


def show(project: Project) -> None:
    st.file_uploader(
        "A model's predictions, as JSON Lines",
        key="predictions_file",
        on_change=st.session_state.pop,
        args=("upload", None),
        max_upload_size=predictions.MAX_FILE_MB,
    )
    # Kept apart from the widget, which forgets its file on another page.
    if "upload" not in st.session_state and (file := st.session_state.predictions_file):
        parsed = predictions.parse(file.getvalue(), file.name)
        st.session_state.upload = _Upload(uuid.uuid4().hex, file.name, parsed)
    if not (upload := st.session_state.get("upload")):
        st.write("One line a scenario, in metres from the car at t0. The reasoning is optional.")
        st.code(_EXAMPLE, "text")
        return

    report = scoring.score(project, upload.predictions, upload.name)
    _summary(upload.name, report)
    _problems(report["problems"])
    _tables_and_scenario(project, upload, report)


def _summary(name: str, report: scoring.Report) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        for key in ("mms", "l2_m", "coherence"):
            st.metric(_FIGURES[key], None if report[key] is None else f"{report[key]:.2f}", width="content")
        st.metric("Scored", f"{report['scored']:,} of {report['count']:,}", width="content")
        about = f"{name}, on {' and '.join(report['splits'])}."
        if report["scored"] < report["count"]:
            about += f" The others count as 0; without them the MMS is {report['mms_of_scored']:.2f}."
        st.caption(as_text(f"{about} This is our reading of the MMS, not the leaderboard's scorer."))


def _problems(problems: list[dict[str, Any]]) -> None:
    if problems:
        with st.expander(
            f"Problems: {len(problems):,}", expanded=bool(problems[0]["line"]), icon=":material/warning:"
        ):
            titles = {"line": "Line", "scenario_id": "Scenario", "message": "Problem"}
            st.dataframe(
                problems, column_config=titles, placeholder="–", height=min(38 + 35 * len(problems), 180)
            )


@st.fragment
def _tables_and_scenario(project: Project, upload: _Upload, report: scoring.Report) -> None:
    """A fragment, so that picking a scenario does not score them all again."""
    rows = sorted(report["scenarios"], key=lambda row: (row["l2_m"] is None, row["mms"]))
    left, right = st.columns(2)
    with left, st.container(key="scored"):
        picked = st.dataframe(
            rows,
            column_order=["scenario_id", "mms", "category", "similarity", "l2_m", "coherence"],
            column_config=_COLUMNS | {"scenario_id": "Scenario, lowest first", "category": "Matched"},
            placeholder="–",
            height=285,
            key=upload.key,
            on_select="rerun",
            selection_mode="single-row-required",
        )
    with right:
        _groups(report)

    row = rows[(picked.selection.rows or [0])[0]]
    scenario_id = row["scenario_id"]
    st.subheader(as_text(f"Scenario {scenario_id}"), anchor=False)
    if row["l2_m"] is None:
        st.write("It has no usable prediction.")
        return
    waypoints_m = next(one.waypoints_m for one in upload.predictions if one.scenario_id == scenario_id)
    assert waypoints_m is not None
    data = {
        "task": {"scenario_id": scenario_id, "upload": upload.key},
        "playback": playback.playback(project, scenario_id),
    }
    desk.show(
        project, "score", Language.ENGLISH, data | feedback.on_scored(project, scenario_id, waypoints_m)
    )


def _groups(report: scoring.Report) -> None:
    by_type, by_field = st.tabs(["By type", "Coherence by axis and window"])
    by_type.dataframe(
        [{"Type": name} | group for name, group in report["by_type"].items()],
        column_order=["Type", "mms", "l2_m", "coherence", "count"],
        column_config=_COLUMNS | {"count": "Scenarios"},
        placeholder="–",
        row_height=27,
    )
    if not report["coherence_by_field"]:
        by_field.write("The predictions hold no reasoning.")
        return
    by_field.dataframe(
        [{"Field": field} | group for field, group in report["coherence_by_field"].items()],
        column_config=_COLUMNS | {"texts": "Texts", "no_action": "With no action"},
    )
