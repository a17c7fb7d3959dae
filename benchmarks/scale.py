"""Commands and pages as a project grows. Frames are tiny, and half the scenarios have three traces.

python -m benchmarks.scale [SCENARIOS ...]; needs Chromium.
"""

import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks import synthetic
from benchmarks.timing import LONGTAIL, run
from tests.support.browsing import launch
from tests.support.running import serving


def time_pages(page: Page, url: str) -> None:
    def report(name: str, act: Callable[[], object], selector: Callable[[], str]) -> None:
        times_ms = []
        for _ in range(5):
            if name != "next scenario":
                page.get_by_role("link", name="Draw" if name == "Answer page" else "Answer").click()
            page.wait_for_timeout(1000)
            wanted, started = selector(), time.perf_counter()
            act()
            page.wait_for_function("selector => document.querySelector(selector)", arg=wanted)
            times_ms.append(1000 * (time.perf_counter() - started))
        print(f"  {name}: {statistics.median(times_ms):.0f} ms")

    def another_desk() -> str:
        return f".desk:not([data-scenario='{page.locator('.desk').get_attribute('data-scenario')}'])"

    page.goto(url)
    page.locator("[data-model=ready]").wait_for(state="attached", timeout=300_000)
    report("next scenario", lambda: page.keyboard.press("n"), another_desk)
    for title, shown in {
        "Answer": ".desk.answer",
        "Draw": ".desk.draw",
        "Scenarios": ".st-key-gallery canvas",
        "Release": "table",
    }.items():
        report(
            f"{title} page", page.get_by_role("link", name=title, exact=True).click, lambda shown=shown: shown
        )


def main(counts: list[int]) -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        print(f"demo: {run(LONGTAIL, '--project', Path(name) / 'demo', 'demo', '--no-serve')}")
        print(f"--help: {run(LONGTAIL, '--help')}")
        context = launch(playwright, shutil.which("chromium"))
        for count in counts:
            project = Path(name) / str(count)
            commands = [
                ("import", synthetic.write(Path(name) / f"train-{count}.parquet", count, full_size=False)),
                ("status",),
                ("questions", "0000000"),
                ("answer", "0000000", 1, "--language", "en", "--text", "A green light."),
                ("check",),
                ("scenario", "list"),
                ("export", project / "release"),
            ]
            print(f"{count} scenarios")
            for command in commands:
                print(f"  {command[0]}: {run(LONGTAIL, '--project', project, *command)}", flush=True)
            with serving(project) as server, context.new_page() as page:
                time_pages(page, server.url)


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [100, 1000, 10_000])
