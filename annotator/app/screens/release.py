"""The Release page: see what would go in, and write it."""

from pathlib import Path

import streamlit as st

from annotator.app.text import as_text
from annotator.driving.questions import language_name
from annotator.project import Project
from annotator.work import releases
from store.errors import LongtailError
from store.vocabulary import Language


def show(project: Project) -> None:
    with st.container(horizontal_alignment="center"), st.container(width=760):
        st.header("Release", anchor=False)
        st.write(
            "A folder in the KITScenes LongTail format, with a dataset card. It holds no voice, no name, "
            "no frame after t0, and no future or reasoning of a withheld split."
        )
        summary = releases.summarise(project)
        st.table(_counts(summary), border="horizontal", hide_index=True)
        for reason, count in summary.left_out.items():
            st.caption(f"Left out, {reason}: {count:,}")

        with st.form("export", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input("Folder on this machine", str(project.folder / "release"))
            wanted = st.form_submit_button("Export", type="primary", icon=":material/package_2:")
        if wanted:
            _export(project, project.folder / Path(typed.strip() or "release").expanduser())


def _counts(summary: releases.Summary) -> list[dict[str, object]]:
    return [
        {
            "Split": f"{split} (withheld)" if tally.is_withheld else str(split),
            "Scenarios": tally.scenarios,
            "References": tally.references,
            **{f"Answers, {language_name(language)}": tally.answers[language] for language in Language},
        }
        for split, tally in summary.splits.items()
    ]


def _export(project: Project, folder: Path) -> None:
    bar = st.empty()

    def on_progress(done: int, total: int) -> None:
        bar.progress(done / total, f"Scenario {done:,} of {total:,}. Leaving this page stops the export.")

    try:
        releases.export(project, folder, on_progress)
    except LongtailError as error:
        bar.error(as_text(str(error)))
        return
    bar.success(as_text(f"Wrote the release to {folder}"))
    st.code(f"from datasets import load_dataset\n\ndataset = load_dataset({str(folder)!r})", wrap_lines=True)
