"""What an expert waits for on the Answer page, in Chromium, with full-size scenarios and the default model.

python -m benchmarks.desk FOLDER, a folder as for benchmarks.transcription; needs Chromium and PulseAudio.
"""

import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright
from scipy.signal import correlate, correlation_lags

from annotator.speech import audio
from annotator.work import projects, takes
from annotator.work.asking import Slot
from benchmarks import synthetic
from benchmarks.transcription import read_clips
from store.vocabulary import Language
from tests.support.browsing import launch, open_microphone, start_take, start_take_at_first_sound, visit
from tests.support.room import Room, virtual_room
from tests.support.running import longtail, serving
from tests.support.samples import wav
from tests.support.takes import samples_of, stored_takes

SCENARIOS = 11
ANSWER_S = 6
_SHORT_TAKE_MS = 700
_AUDIBLE = 0.05  # of the loudest sample
# From the key's own time to the end of the first frame that is painted with the condition met.
_TIME_NEXT_KEY = """(condition) => {
    const isMet = new Function(`return ${condition}`);
    window.timed = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const afterPaint = () => isMet() ? resolve(performance.now() - timeStamp) : nextFrame();
        const nextFrame = () => requestAnimationFrame(() => setTimeout(afterPaint));
        nextFrame();
    }, { once: true, capture: true }));
}"""
HEAR_KEYS_TOO = "Event.prototype.stopImmediatePropagation = Event.prototype.stopPropagation"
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
                drawn = f".desk:not([data-scenario='{left_id}']) .tile:not(.top) canvas[data-drawn]"
                shown = f'document.querySelectorAll("{drawn}").length == 6'
                times_ms["key to the next scenario's six views"].append(time_space(page, shown))
    return times_ms


def time_texts(page: Page, room: Room, answers: list[audio.Samples]) -> list[float]:
    times_ms = []
    open_microphone(page)
    for speech in answers:
        number = page.locator(".card[data-open=true]").get_attribute("data-number")
        start_take_at_first_sound(page)
        room.say(speech)
        times_ms.append(time_space(page, f"document.querySelectorAll('.summary')[{number} - 1].textContent"))
        if number == "4":
            page.keyboard.press("n")
            page.locator(".card[data-number='1'][data-open=true]").wait_for()
    return times_ms


def margin_ms(speech: audio.Samples, take: audio.Samples) -> float:
    """How long before the speech's first sound the take begins; negative if that is clipped."""
    lag = correlation_lags(len(take), len(speech))[np.abs(correlate(take, speech)).argmax()]
    onset = np.argmax(np.abs(speech) > _AUDIBLE * np.abs(speech).max())
    return 1000 * float(lag + onset) / audio.SAMPLE_RATE_HZ


def report(name: str, times_ms: list[float]) -> None:
    median_ms = statistics.median(times_ms)
    print(f"{name}: median {median_ms:.0f} ms, worst {max(times_ms):.0f} ms of {len(times_ms)}")


def main(speech_folder: str) -> None:
    spoken = defaultdict(list)
    for clip in read_clips(speech_folder):
        speech = audio.read(clip.path)[1]
        if abs(len(speech) / audio.SAMPLE_RATE_HZ - ANSWER_S) <= 1:
            spoken[clip.language].append(speech / np.abs(speech).max() / 2)
    answers = [speech for group in spoken.values() for speech in group]

    with tempfile.TemporaryDirectory() as name, virtual_room() as room, sync_playwright() as playwright:
        source = synthetic.write(Path(name) / "train.parquet", SCENARIOS, full_size=True, with_traces=False)
        project = projects.open_project(Path(name) / "project", create=True)
        longtail("--project", project.folder, "import", source)
        context = launch(
            playwright, shutil.which("chromium"), ["--use-fake-ui-for-media-stream"], env=room.env
        )
        page = context.new_page()
        page.add_init_script(f"{HEAR_KEYS_TOO}; {_MARK_DRAWN}")
        with serving(project.folder) as server:
            times_ms = []
            for language, group in spoken.items():
                visit(page, f"{server.url}/answer?language={language}")
                page.locator("[data-model=ready]").wait_for(state="attached", timeout=300_000)
                times_ms += time_texts(page, room, group)
            report(f"key to the text of a {ANSWER_S} s answer, worker idle", times_ms)
            recorded = [samples_of(project, take) for take in stored_takes(project)]
            margins_ms = list(map(margin_ms, answers, recorded))
            print(f"takes begin {min(margins_ms):.0f} to {max(margins_ms):.0f} ms before the first syllable")

            backlog = wav(*spoken[Language.ENGLISH] * 3)
            for _ in range(20):
                takes.add_whole(project, Slot("colleague", "0000000", Language.ENGLISH, 1), backlog)
            context.add_cookies([{"name": "longtail_author", "value": "newcomer", "url": server.url}])
            visit(page, f"{server.url}/answer?language=en&scenario=0000000")
            open_microphone(page)
            room.say(answers[0])  # the page does not move on before the microphone has given a sound
            for step, times_ms in time_moves(page).items():
                report(f"{step}, worker busy", times_ms)
            print(f"takes still waiting: {projects.status(project)['takes_waiting']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
