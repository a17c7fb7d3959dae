"""Puts one contestant through its paces."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.request import urlopen

import psutil
from playwright.sync_api import BrowserContext, Page, Playwright

from benchmarks.peers.contestant import Contestant
from benchmarks.peers.material import QUESTIONS
from tests.support.browsing import ONLY_LOOPBACK
from tests.support.programs import require
from tests.support.running import is_listening

SUBMISSIONS = 20
LATER_LAUNCHES = 3
DWELL_MS = 2000
_ANSWER = "Because the light is green"
_WORKER = "annotator.speech.worker"


@dataclass
class Result:
    """A launch runs from the start of the server's process."""

    first_answer_s: float = 0
    first_views_s: float = 0
    later_answers_s: list[float] = field(default_factory=list)
    later_views_s: list[float] = field(default_factory=list)
    submissions_ms: list[float] = field(default_factory=list)
    memory_mb: float = 0


@dataclass(frozen=True)
class Launch:
    process: psutil.Popen
    started_at_s: float
    answer_s: float


def measure(playwright: Playwright, contestant: Contestant) -> Result:
    command, result = contestant.configure(), Result()
    with _open_browser(playwright, contestant.folder.with_suffix(".browser")) as browser:
        with _tab(browser, contestant) as page, _launch(contestant, command) as launch:
            result.first_answer_s = launch.answer_s
            contestant.enrol(page)
            browser.new_cdp_session(page).send("Network.clearBrowserCache")
        with _tab(browser, contestant) as page, _launch(contestant, command) as launch:
            result.first_views_s = _time_views_s(contestant, page, launch)
            result.submissions_ms = [_time_submission_ms(contestant, page) for _ in range(SUBMISSIONS)]
            page.wait_for_timeout(DWELL_MS)
            result.memory_mb = _memory_mb(launch.process)
            if (stored := contestant.count_stored(_ANSWER)) != SUBMISSIONS * len(QUESTIONS):
                raise RuntimeError(f"{contestant.name} stored {stored} answers in {SUBMISSIONS} tasks.")
        for _ in range(LATER_LAUNCHES):
            with _tab(browser, contestant) as page, _launch(contestant, command) as launch:
                result.later_answers_s.append(launch.answer_s)
                result.later_views_s.append(_time_views_s(contestant, page, launch))
    return result


def _open_browser(playwright: Playwright, profile: Path) -> BrowserContext:
    """With a profile on disk, as people have it: a private window caches no large script or compiled code."""
    browser = playwright.chromium.launch_persistent_context(
        profile,
        executable_path=require("chromium"),
        args=[ONLY_LOOPBACK],
        viewport={"width": 1440, "height": 900},
        locale="en-US",
    )
    browser.set_default_timeout(120_000)
    browser.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
    return browser


def _tab(browser: BrowserContext, contestant: Contestant) -> Page:
    page = browser.new_page()
    # Playwright's own way to block requests would turn the cache off.
    devtools = browser.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.setBlockedURLs", {"urls": contestant.blocked_urls})
    return page


@contextmanager
def _launch(contestant: Contestant, command: list[object]) -> Iterator[Launch]:
    variables = os.environ | contestant.variables | {"PYTHONDONTWRITEBYTECODE": ""}
    log_file = contestant.folder.with_suffix(".log")
    os.sync()  # so that no launch pays for earlier writes
    started_at_s = time.time()
    with (
        log_file.open("a") as log,
        psutil.Popen(
            list(map(str, command)),
            cwd=contestant.folder,
            env=variables,
            stdout=log,
            stderr=subprocess.STDOUT,
        ) as process,
    ):
        try:
            while not is_listening(contestant.port):
                if process.poll() is not None:
                    raise RuntimeError(f"{contestant.name} did not start:\n{log_file.read_text()}")
                time.sleep(0.01)
            urlopen(contestant.url).close()
            yield Launch(process, started_at_s, time.time() - started_at_s)
        finally:
            if process.poll() is None:
                process.terminate()


def _time_views_s(contestant: Contestant, page: Page, launch: Launch) -> float:
    shown_at_ms, _ = _stopwatch(page, lambda: page.goto(contestant.url + contestant.work_path))
    return shown_at_ms / 1000 - launch.started_at_s


def _time_submission_ms(contestant: Contestant, page: Page) -> float:
    contestant.answer(page, [f"{_ANSWER}, {name}." for name in QUESTIONS])
    page.wait_for_timeout(DWELL_MS)
    page.evaluate("armStopwatch()")
    shown_at_ms, pressed_at_ms = _stopwatch(page, lambda: contestant.submit(page))
    return shown_at_ms - pressed_at_ms


def _stopwatch(page: Page, act: Callable[[], object]) -> list[float]:
    with page.expect_console_message(lambda message: message.text.startswith("shown ")) as report:
        act()
    return list(map(float, report.value.text.split()[1:]))


def _memory_mb(server: psutil.Process) -> float:
    tree = [server, *server.children(recursive=True)]
    return sum(one.memory_info().rss for one in tree if _WORKER not in one.cmdline()) / 1e6
