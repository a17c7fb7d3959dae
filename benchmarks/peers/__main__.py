"""Prints the table. The first run installs the peers, each in an environment of its own.

python -m benchmarks.peers; needs Chromium.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.longtail import LongTail
from benchmarks.peers.material import Material
from benchmarks.peers.measuring import SUBMISSIONS, Result, measure
from benchmarks.peers.potato import Potato
from exporters import markdown

TASKS = 1000
CONTESTANTS = (LongTail, Potato, LabelStudio)
_MS, _S, _MB = "{:.0f} ms", "{:.2f} s", "{:.0f} MB"
ROWS: list[tuple[str, str, Callable[[Result], float]]] = [
    (f"submit to the next six views, median of {SUBMISSIONS}", _MS, lambda one: median(one.submissions_ms)),
    ("the same, worst", _MS, lambda one: max(one.submissions_ms)),
    ("launch to the server answering, without a database", _S, lambda one: one.first_answer_s),
    ("the same, later", _S, lambda one: median(one.later_answers_s)),
    ("launch to the first six views, browser's cache empty", _S, lambda one: one.first_views_s),
    ("the same, later", _S, lambda one: median(one.later_views_s)),
    ("server memory, without the speech model", _MB, lambda one: one.memory_mb),
]


def table(results: list[Result]) -> str:
    lines = []
    for title, unit, figure in ROWS:
        ours, *peers = figures = list(map(figure, results))
        lines.append([title, *map(unit.format, figures), f"{min(peers) / ours:.2f}×"])
    return markdown.table(["", *(one.name for one in CONTESTANTS), "the better peer ÷ ours"], lines)


def main() -> None:
    material, results = Material.film(TASKS), []
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        for contestant in CONTESTANTS:
            print(f"Measuring {contestant.name}", file=sys.stderr)
            (folder := Path(name) / contestant.__name__).mkdir()
            results.append(measure(playwright, contestant(folder, material)))
    print(table(results))


if __name__ == "__main__":
    main()
