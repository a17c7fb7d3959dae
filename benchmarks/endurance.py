"""Whether memory stays flat while one tab works through many scenarios, on the Answer and on the Draw page.

python -m benchmarks.endurance [SCENARIOS]; needs Chromium.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from annotator.project import Project
from annotator.work import projects
from benchmarks.peers.material import Material
from exporters import markdown
from tests.support.browsing import card, drag, fake_microphone, launch, record, visit
from tests.support.programs import require
from tests.support.running import serving
from tests.support.samples import speak, wav

_WARM_UP = 10  # scenarios before the first sample
_TAKE_S = 0.6


def answer(page: Page) -> None:
    """Speaks one answer and types four."""
    page.keyboard.press("Escape")  # out of the text field
    record(page, _TAKE_S)
    page.locator(".desk[data-next-ready=true]").wait_for()  # so that all frames get decoded, as in real work
    for number in range(2, 6):
        card(page, number).locator("textarea").fill("Because the light is green.")
        page.keyboard.press("Enter")


def draw(page: Page) -> None:
    page.locator("canvas[data-road]").wait_for()
    drag(page, (0, 0), (25, 3))
    page.keyboard.press("4")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Saved").wait_for()
    page.keyboard.press("n")


def sample(page: Page, server: psutil.Process) -> dict[str, float]:
    """After collecting the garbage. Bitmaps and canvases count in the renderer, and not in its heap."""
    tab, browser = page.context.new_cdp_session(page), page.context.browser.new_browser_cdp_session()
    tab.send("HeapProfiler.collectGarbage")
    counters, processes = tab.send("Memory.getDOMCounters"), browser.send("SystemInfo.getProcessInfo")
    parts = [(one["type"], psutil.Process(one["id"])) for one in processes["processInfo"]]
    return {
        "the tab's renderer, MB": _megabytes([one for kind, one in parts if kind == "renderer"]),
        "the rest of the browser, MB": _megabytes([one for kind, one in parts if kind != "renderer"]),
        "JavaScript heap, MB": tab.send("Runtime.getHeapUsage")["usedSize"] / 1e6,
        "DOM nodes": counters["nodes"],
        "event listeners": counters["jsEventListeners"],
        "the server, MB": _megabytes([server]),
        "the worker, MB": _megabytes(server.children()),
    }


def _megabytes(processes: list[psutil.Process]) -> float:
    return sum(process.memory_info().rss for process in processes) / 1e6


def endure(page: Page, server: psutil.Process, work: Callable[[Page], None], count: int) -> None:
    samples = {}
    for done in range(1, count + 1):
        left_id = page.locator(".desk").get_attribute("data-scenario")
        work(page)
        page.locator(f".desk:not([data-scenario='{left_id}'])").wait_for()
        if done in (_WARM_UP, count // 2, count):
            page.wait_for_timeout(3000)  # until frames have loaded and takes are transcribed
            samples[f"after {done}"] = sample(page, server)
    rows = [[name, *(f"{one[name]:,.0f}" for one in samples.values())] for name in samples[f"after {count}"]]
    print(markdown.table([f"{work.__name__.title()} page", *samples], rows), end="\n\n", flush=True)


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        project = Project.open(Path(name) / "project", create=True)
        Material.film(count + 1).add_scenarios(project)
        (speech := Path(name) / "speech.wav").write_bytes(wav(speak("I can see a green light.")))
        page = launch(playwright, require("chromium"), fake_microphone(speech)).new_page()
        with serving(project.folder) as server:
            visit(page, f"{server.url}/answer")
            page.locator("[data-model=ready]").wait_for(state="attached", timeout=300_000)
            endure(page, psutil.Process(server.pid), answer, count)
            page.get_by_role("link", name="Draw").click()
            page.locator(".desk.draw").wait_for()
            endure(page, psutil.Process(server.pid), draw, count)
        print("Stored: {answers} answers and {references} references.".format(**projects.status(project)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
