"""Commands and pages as a project grows. Frames are tiny, and half the scenarios have all their work.

python -m benchmarks.scale [SCENARIOS ...]; needs Chromium.
"""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from annotator.project import Project
from annotator.work import accounts
from benchmarks import populating, synthetic
from benchmarks.pages import time_pages
from benchmarks.timing import LONGTAIL, run
from tests.support.browsing import launch, sign_in
from tests.support.programs import require
from tests.support.running import serving


def main(counts: list[int]) -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        print(f"--help: {run(LONGTAIL, '--help')}")
        context = launch(playwright, require("chromium"))
        for count in counts:
            project = Project.open(Path(name) / str(count), create=True)
            populating.fill(project, count, 6)
            commands = {
                "status": ("status",),
                "answer --text": ("answer", "0000000", 1, "--language", "en", "--text", "A green light."),
                "scenario list": ("scenario", "list"),
                "backup": ("backup", project.folder / "backup.zip"),
                "export": ("export", project.folder / "release"),
            }
            print(f"{count} scenarios")
            for title, command in commands.items():
                print(f"  {title}: {run(LONGTAIL, '--project', project.folder, *command)}", flush=True)
            with serving(project.folder, "--no-worker"), context.new_page() as page:
                sign_in(page, accounts.link(project, "admin"))
                time_pages(page)
            source = synthetic.write(Path(name) / f"train-{count}.parquet", count, full_size=False)
            print(
                f"  import: {run(LONGTAIL, '--project', Path(name) / f'imported-{count}', 'import', source)}"
            )


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [100, 1000, 10_000])
