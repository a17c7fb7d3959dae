"""The Release page: choose and see what would go in, write it, and look at what was written."""

from collections import Counter
from pathlib import Path

import streamlit as st

from annotator.app.screens import preview
from annotator.app.text import as_label, as_text, show_command
from annotator.driving.questions import language_name
from annotator.project import Project
from annotator.work import editions, findings, releases
from annotator.work.editions import Edition
from store.errors import LongtailError
from store.vocabulary import Language, ScenarioType, Split

_WIDTHS_PX = (1752, 876, 438)
_FINDINGS_PX = {"Scenario": 80, "Finding": 680}
_CHECKED_AT_ONCE = 1500  # scenarios; more take seconds


def show(project: Project) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.subheader("Make a release", anchor=False)
        edition = _edition()
        name = "withheld-truth" if edition.is_truth else "release"
        with st.form("export", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input("Folder on the server", str(project.folder / name))
            version = st.text_input("Version", placeholder="The next", width=100)
            is_wanted = st.form_submit_button("Export", type="primary", icon=":material/package_2:")
        folder = project.folder / Path(typed.strip() or name).expanduser()
        if is_wanted:
            _export(project, folder, edition, version)
    with right:
        tabs = ["What would go in", "What was written"]
        exports = st.session_state.get("exports", 0)
        planned, written = st.tabs(
            tabs, default=tabs[bool(exports)], key=f"tabs {exports}", on_change="rerun"
        )
        if written.open:
            with written:
                preview.show(folder)
        else:
            with planned:
                _plan(project, edition)


def _edition() -> Edition:
    with st.container(horizontal=True, gap="medium"):
        splits = st.pills("Only these splits", Split, selection_mode="multi")
        languages = st.pills(
            "Only these languages", Language, selection_mode="multi", format_func=language_name
        )
    with st.container(horizontal=True):
        types = st.multiselect(
            "Only these types", list(ScenarioType), format_func=as_label, placeholder="All"
        )
        width_px = st.selectbox(
            "Images", _WIDTHS_PX, None, "{} pixels wide".format, placeholder="As they are", width=190
        )
    return Edition(
        tuple(splits),
        tuple(types),
        tuple(languages),
        st.checkbox("Only work that a reviewer has accepted"),
        width_px,
        st.checkbox("With the audio of speakers who have agreed"),
        st.checkbox("With tables for people: JSON Lines and a spreadsheet"),
        st.checkbox("Instead, the withheld truth, for scoring in private"),
    )


def _plan(project: Project, edition: Edition) -> None:
    summary = editions.summarise(project, edition)
    if not summary.splits:
        st.write("No scenario is left by this choice. Widen it on the left.")
        return
    counts = [
        {
            "Split": f"{split} (withheld)" if tally.is_withheld else str(split),
            "Scenarios": tally.scenarios,
            "References": tally.references,
            **{f"Answers, {language_name(language)}": tally.answers[language] for language in Language},
        }
        for split, tally in summary.splits.items()
    ]
    st.table(counts, border="horizontal", hide_index=True)
    st.caption(
        "  \n".join(f"Left out, {reason}: {count:,}" for reason, count in summary.left_out.items())
        or "Nothing is left out."
    )

    st.write("**What a check finds**")
    if len(summary.split_of) <= _CHECKED_AT_ONCE or st.button(f"Check {len(summary.split_of):,} scenarios"):
        found = [finding for finding in findings.check(project) if finding.scenario_id in summary.split_of]
        kinds = Counter(as_label(finding.kind) for finding in found)
        st.caption(" · ".join(f"{kind}: {count:,}" for kind, count in kinds.items()) or "Nothing.")
        if found:
            rows = [{"Scenario": one.scenario_id, "Finding": one.message} for one in found]
            st.dataframe(
                rows,
                height=300 if found[8:] else "auto",
                column_config={name: st.column_config.Column(width=px) for name, px in _FINDINGS_PX.items()},
            )


def _export(project: Project, folder: Path, edition: Edition, version: str) -> None:
    bar = st.empty()

    def on_progress(done: int, total: int) -> None:
        bar.progress(done / total, f"Scenario {done:,} of {total:,}. Leaving this page stops the export.")

    try:
        written = releases.export(project, folder, edition, version, on_progress).manifest
    except LongtailError as error:
        bar.error(as_text(str(error)))
        return
    st.session_state.exports = st.session_state.get("exports", 0) + 1
    bar.success(as_text(f"Wrote version {written.version} to {folder}"))
    if edition.is_truth:
        st.caption("To score a model's predictions against it:")
        show_command("score", "FILE", "--truth", folder)
    else:
        st.caption("`datasets.load_dataset` opens that folder. To upload it to the Hugging Face Hub:")
        show_command("publish", folder, "OWNER/NAME")
