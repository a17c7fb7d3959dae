"""The Progress page. Each figure is a link to its scenarios."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from annotator.project import Project
from annotator.work import progress
from annotator.work.progress import Coverage, Figure


def show(project: Project) -> None:
    found = progress.of_project(project)
    pace_note = (
        f"The pace is over each one's last {progress.LATEST_ANSWERS} answers, "
        f"without pauses of more than {progress.PAUSE.seconds // 60} minutes."
    )
    paces = [
        [
            escape(answers.label),
            _link(answers),
            "–" if per_hour is None else f"{per_hour:,.0f}",
            _link(assigned),
        ]
        for answers, per_hour, assigned in found.paces
    ]
    coverage = [*map(_coverage, found.by_split), ["<b>By type</b>"], *map(_coverage, found.by_type)]
    columns = [
        [
            _section(
                "Coverage",
                coverage,
                ["", "Scenarios", *found.works],
                "Without excluded scenarios and those whose future is withheld.",
            ),
            _section(
                "People",
                paces,
                ["", "Answers", "An hour", "Assigned"],
                pace_note if paces else "Nobody has answered yet.",
            ),
        ],
        [
            _section("Backlog", [[escape(figure.label), _link(figure)] for figure in found.backlog]),
            _shares(
                "Transcripts corrected",
                found.corrections,
                "" if found.corrections else "Nobody has spoken an answer yet.",
            ),
            _shares("Generated actions overridden", found.overrides),
        ],
        [
            _shares("Actions", found.actions, "Scenarios that have it in either window."),
            _shares("References", found.categories),
        ],
    ]
    st.html(Path(__file__).with_suffix(".css"))
    body = "".join(f"<div>{''.join(sections)}</div>" for sections in columns)
    st.html(f"<div class=progress>{body}</div>")


def _coverage(row: Coverage) -> list[str]:
    def cell(done: Figure, lacking: Figure) -> str:
        to_go = _link(lacking, " to go") if lacking.amount else ""
        return f"<div class=ends><span>{_link(done)}</span><small>{to_go}</small></div>{_bar(done)}"

    return [
        escape(row.scenarios.label),
        _link(row.scenarios),
        *(cell(*pair) for pair in row.done_and_lacking),
    ]


def _shares(title: str, figures: Iterable[Figure], note: str = "") -> str:
    rows = [
        [escape(one.label), _bar(one), f"{_link(one)} <small>{_share(one):.0%}</small>"] for one in figures
    ]
    return _section(title, rows, note=note)


def _section(title: str, rows: list[list[str]], heads: Iterable[str] = (), note: str = "") -> str:
    """The cells are HTML."""
    head = "".join(f"<th>{escape(text)}" for text in heads if rows)
    body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return f"<section><h3>{title}</h3><table><tr>{head}{body}</table><p>{note}</p></section>"


def _link(figure: Figure, words: str = "") -> str:
    address = escape(f"scenarios?{urlencode(figure.where)}")
    return f'<a href="{address}">{figure.amount:,}{words}</a>' if figure.amount else "0"


def _bar(figure: Figure) -> str:
    return f'<div class=bar><div style="width: {_share(figure):.1%}"></div></div>'


def _share(figure: Figure) -> float:
    return min(figure.amount / figure.out_of, 1) if figure.out_of else 0
