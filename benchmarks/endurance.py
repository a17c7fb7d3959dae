"""Whether memory stays flat while one tab works through many scenarios, on the Answer and on the Draw page.

python -m benchmarks.endurance [SCENARIOS]; needs Chromium.
"""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Page, Playwright, sync_playwright

from annotator.project import Project
from annotator.work import projects
from benchmarks.peers.material import Material
from exporters import markdown
from tests.support.browsing import ONLY_LOOPBACK, drag, fake_microphone, record, visit
from tests.support.programs import require
from tests.support.running import eventually, free_port, is_listening, serving
from tests.support.samples import speak, wav

_BATCH = 10  # scenarios
_TAKE_S = 0.6
_FLAGS = [
    "--headless",
    "--no-sandbox",
    "--window-size=1440,900",
    ONLY_LOOPBACK,
]

Attach = Callable[[], AbstractContextManager[Page]]


def answer(page: Page) -> None:
    """Speaks the first answer and types the others."""
    page.locator(".desk[data-next-ready=true]").wait_for()  # so that all frames get decoded, as in real work
    page.keyboard.press("Escape")  # out of the text field
    record(page, _TAKE_S)
    while (field := page.locator(".card[data-open=true]:not([data-number='1']) textarea")).count():
        field.fill("Because the light is green.")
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


def endure(attach: Attach, server: psutil.Process, work: Callable[[Page], None], count: int) -> None:
    samples = {}
    for done in range(_BATCH, count + 1, _BATCH):
        with attach() as page:
            for _ in range(_BATCH):
                left_id = page.locator(".desk").get_attribute("data-scenario")
                work(page)
                page.locator(f".desk:not([data-scenario='{left_id}'])").wait_for()
        if done in (_BATCH, count // 2, count):
            with attach() as page:
                page.wait_for_timeout(3000)  # until frames have loaded and takes are transcribed
                samples[f"after {done}"] = sample(page, server)
    rows = [[name, *(f"{one[name]:,.0f}" for one in samples.values())] for name in samples[f"after {count}"]]
    print(markdown.table([f"{work.__name__.title()} page", *samples], rows), end="\n\n", flush=True)


@contextmanager
def lasting_tab(playwright: Playwright, profile: Path, arguments: list[str]) -> Iterator[Attach]:
    """While Playwright is attached, a tab keeps every response for it, which would pass for a leak.

    Each attachment still leaves Playwright's own script behind: one or two dozen listeners, under 1 MB.
    """
    port = free_port()

    @contextmanager
    def attach() -> Iterator[Page]:
        with playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}") as browser:
            page = eventually(lambda: browser.contexts[0].pages)[0]
            page.set_default_timeout(300_000)  # the model may have to download
            yield page

    command = [require("chromium"), *_FLAGS, f"--remote-debugging-port={port}", f"--user-data-dir={profile}"]
    with subprocess.Popen(
        [*command, *arguments, "about:blank"], stderr=subprocess.DEVNULL, start_new_session=True
    ) as chromium:
        try:
            eventually(lambda: is_listening(port))
            yield attach
        finally:
            os.killpg(chromium.pid, signal.SIGKILL)


def main(count: int) -> None:
    if count <= 0 or count % (2 * _BATCH):
        sys.exit(f"The number of scenarios must be a multiple of {2 * _BATCH}.")
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        project = Project.open(Path(name) / "project", create=True)
        Material.film(count + 2).add_scenarios(project)
        (speech := Path(name) / "speech.wav").write_bytes(wav(speak("I can see a green light.")))
        with (
            serving(project.folder) as server,
            lasting_tab(playwright, Path(name) / "browser", fake_microphone(speech)) as attach,
        ):
            with attach() as page:
                page.add_init_script("localStorage.longtail_guide_en = true")
                visit(page, f"{server.url}/answer?language=en")
                page.locator("[data-model=ready]").wait_for(state="attached")
            endure(attach, psutil.Process(server.pid), answer, count)
            with attach() as page:
                page.get_by_role("link", name="Draw").click()
                page.locator(".desk.draw").wait_for()
            endure(attach, psutil.Process(server.pid), draw, count)
        print("Stored: {answers} answers and {references} references.".format(**projects.status(project)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
