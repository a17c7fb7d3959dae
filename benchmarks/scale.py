"""Every command and page whose work can grow with a project. Frames are tiny; half the scenarios are done.

python -m benchmarks.scale [SCENARIOS ...]; needs Chromium.
"""

import json
import os
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
from playwright.sync_api import BrowserContext, sync_playwright

from annotator.project import Project
from annotator.work import accounts
from benchmarks import populating, synthetic
from benchmarks.pages import page_times_ms
from benchmarks.timing import LONGTAIL, run
from exporters.markdown import table
from tests.support.browsing import launch, sign_in
from tests.support.driven import write_poses
from tests.support.footage import write_video
from tests.support.programs import require
from tests.support.running import serving
from tests.support.samples import drive

_COMMANDS = {  # by project
    "worked": """
        --help
        status
        questions 0000000
        answer 0000000 1 --language en --text 'A green light.' --as someone
        reference 0000000 off_road waypoints.json --as someone
        review
        check
        score predictions.jsonl
        scenario list
        scenario edit 0000001 --type rain
        scenario split 0000002 0000003 0000004
        scenario assign 'expert 0' --work en --only lacks-en
        user add new --role expert
        user link new
        user list
        user edit new --role reviewer
        user revoke new
        backup backup.zip
        export release
        publish release owner/name --dry-run
        user erase-voice 'expert 1' --yes
    """,
    "restored": "restore backup.zip",
    "imported": """
        import train.parquet
        drive add town --poses poses.csv --camera front=front.mp4
        drive list
        drive suggest town
        drive cut town --at 10 --instruction park
        drive adjust town --fov 80
        drive replace town --camera front=front.mp4
        drive clear town
    """,
}


def measure(count: int, browser: BrowserContext) -> Iterator[tuple[str, str]]:
    """In an empty working folder."""
    project = Project.open(Path("worked"), create=True)
    populating.fill(project, count, 6)
    _write_inputs(count)
    with serving(project.folder, "--no-worker"), browser.new_page() as page:
        sign_in(page, accounts.link(project, "admin"))
        yield from ((f"{title} page", f"{ms:.0f} ms") for title, ms in page_times_ms(page))
    project.database.close()
    for folder, lines in _COMMANDS.items():
        for words in map(shlex.split, lines.strip().splitlines()):
            name = " ".join(words[: 2 if words[0] in ("scenario", "user", "drive") else 1])
            yield f"`{name}`", str(run(LONGTAIL, "--project", folder, *words))


def _write_inputs(count: int) -> None:
    future = drive()[1]
    Path("waypoints.json").write_text(json.dumps(future))
    predictions = ({"scenario_id": f"{index:07}", "future_trajectory": future} for index in range(count))
    Path("predictions.jsonl").write_text("\n".join(map(json.dumps, predictions)))
    synthetic.write(Path("train.parquet"), count, full_size=False)
    write_poses(Path("poses.csv"), turns_at_s=[20])
    write_video(Path("front.mp4"), np.arange(401) / 10)
    os.sync()


def main(counts: list[int]) -> None:
    columns = []
    with sync_playwright() as playwright:
        browser = launch(playwright, require("chromium"))
        for count in counts:
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                columns.append(dict(measure(count, browser)))
    lines = [(name, *(column[name] for column in columns)) for name in columns[0]]
    print(table(["scenarios", *(f"{count:,}" for count in counts)], lines))


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [100, 1000, 10_000])
