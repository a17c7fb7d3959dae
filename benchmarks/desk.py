"""What an expert waits for on the Answer page, in Chromium, with full-size scenarios and the default model.

python -m benchmarks.desk SPEECH_FILE; needs Chromium, and a recording of about 6 s of English.
"""

import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from annotator.speech import audio
from annotator.work import projects, takes
from annotator.work.asking import Slot
from benchmarks import synthetic
from store.vocabulary import Language
from tests.support.browsing import fake_microphone, launch, start_take, visit
from tests.support.running import longtail, serving
from tests.support.samples import wav

SCENARIOS = 11
ANSWER_S = 6
_SHORT_TAKE_MS = 700
# From the key's own time to the end of the first frame that is painted with the condition met.
_TIME_NEXT_KEY = """(condition) => {
    const isMet = new Function(`return ${condition}`);
    window.timed = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const afterPaint = () => isMet() ? resolve(performance.now() - timeStamp) : nextFrame();
        const nextFrame = () => requestAnimationFrame(() => setTimeout(afterPaint));
        nextFrame();
    }, { once: true, capture: true }));
}"""
_HEAR_KEYS_FIRST = "Event.prototype.stopImmediatePropagation = Event.prototype.stopPropagation"
# Counts a camera as showing once a frame is drawn on its canvas; reading pixels back would itself take time.
_MARK_DRAWN = """const draw = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...all) {
    this.canvas.dataset.drawn = true;
    draw.apply(this, all);
}"""


def time_space(page: Page, condition: str) -> float:
    page.evaluate(_TIME_NEXT_KEY, condition)
    page.keyboard.press("Space")
    return float(page.evaluate("timed"))


def time_moves(page: Page) -> dict[str, list[float]]:
    """Takes are far shorter than real ones, which leaves the browser less time to prepare."""
    times_ms = defaultdict(list)
    for _ in range(SCENARIOS - 1):
        left_id = page.locator(".desk").get_attribute("data-scenario")
        for number in range(1, 6):
            start_take(page)
            page.wait_for_timeout(_SHORT_TAKE_MS)
            if number < 5:
                shown = f"document.querySelector('.card[data-open=true]').dataset.number == {number + 1}"
                times_ms["key to the next question"].append(time_space(page, shown))
            else:
                drawn = f".desk:not([data-scenario='{left_id}']) .tile canvas[data-drawn]"
                shown = f'document.querySelectorAll("{drawn}").length == 6'
                times_ms["key to the next scenario's six views"].append(time_space(page, shown))
    return times_ms


def time_texts(page: Page) -> list[float]:
    times_ms = []
    for number in [1, 2, 3, 4] * 3:
        start_take(page)
        page.wait_for_timeout(ANSWER_S * 1000)
        shown = f"document.querySelector('.card[data-number=\"{number}\"] .summary').textContent"
        times_ms.append(time_space(page, shown))
        if number == 4:
            page.keyboard.press("n")
            page.locator(".card[data-number='1'][data-open=true]").wait_for()
    return times_ms


def report(name: str, times_ms: list[float]) -> None:
    print(
        f"{name}: median {statistics.median(times_ms):.0f} ms, worst {max(times_ms):.0f} ms of {len(times_ms)}"
    )


def main(speech_file: str) -> None:
    speech = audio.read(Path(speech_file))[1]
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, microphone = Path(name) / "project", Path(name) / "microphone.wav"
        source = synthetic.write(Path(name) / "train.parquet", SCENARIOS, full_size=True, with_traces=False)
        longtail("--project", folder, "import", source)
        project = projects.open_project(folder)
        microphone.write_bytes(wav(speech))
        page = launch(playwright, shutil.which("chromium"), fake_microphone(microphone)).new_page()
        page.add_init_script(f"{_HEAR_KEYS_FIRST}; {_MARK_DRAWN}")
        with serving(folder) as server:
            visit(page, server.url)
            page.locator("[data-model=ready]").wait_for(state="attached", timeout=300_000)
            report(f"key to the text of a {ANSWER_S} s answer, worker idle", time_texts(page))

            for _ in range(20):
                takes.add_whole(
                    project, Slot("colleague", "0000000", Language.ENGLISH, 1), wav(np.tile(speech, 10))
                )
            visit(page, f"{server.url}/answer?language=es")
            for step, times_ms in time_moves(page).items():
                report(f"{step}, worker busy", times_ms)
            print(f"takes still waiting: {projects.status(project)['takes_waiting']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
