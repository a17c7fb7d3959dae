"""What an annotator waits for on the Draw page, in Chromium, with full-size scenarios never opened before.

python -m benchmarks.editor; needs Chromium.
"""

import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks import synthetic
from benchmarks.desk import HEAR_KEYS_TOO, report
from tests.support.browsing import launch, pixel, visit
from tests.support.running import longtail, serving

SCENARIOS = 11
_MOVES = 120
_FRAME_MS = 1000 / 60
# From the key's own time to the end of the first frame that is painted with each part on it.
_TIME_OPENING = """(selectors) => {
    window.timed = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const times = {};
        const afterPaint = () => {
            for (const [name, selector] of Object.entries(selectors))
                if (document.querySelector(selector)) times[name] ??= performance.now() - timeStamp;
            Object.keys(times).length === Object.keys(selectors).length ? resolve(times) : nextFrame();
        };
        const nextFrame = () => requestAnimationFrame(() => setTimeout(afterPaint));
        nextFrame();
    }, { once: true, capture: true }));
}"""
# A move is answered by the first request sent after it, once the checks that it brings are painted.
_WATCH_DRAG = """() => {
    const [unasked, send] = [[], window.realFetch ??= fetch];
    Object.assign(window, { lags: [], frames_: [] });
    window.watching?.abort();
    const { signal } = (window.watching = new AbortController());
    addEventListener("pointermove", (event) => unasked.push(event.timeStamp), { capture: true, signal });
    window.fetch = async (address, options) => {
        const moves = String(address).endsWith("/motion") ? unasked.splice(0) : [];
        const response = await send(address, options);
        if (moves.length) new MutationObserver((_, observer) => {
            observer.disconnect();
            const afterPaint = () => lags.push(...moves.map((at) => performance.now() - at));
            requestAnimationFrame(() => setTimeout(afterPaint));
        }).observe(document.querySelector(".verdict"), { childList: true });
        return response;
    };
    const tick = (at) => signal.aborted || (frames_.push(at), requestAnimationFrame(tick));
    requestAnimationFrame(tick);
}"""


def time_opening(page: Page) -> dict[str, float]:
    new = f".desk:not([data-scenario='{page.locator('.desk').get_attribute('data-scenario')}'])"
    parts = {
        "usable, with the camera": f"{new} canvas[data-frame]",
        "with the road": f"{new} canvas[data-road]",
    }
    page.evaluate(_TIME_OPENING, parts)
    page.keyboard.press("n")
    return dict(page.evaluate("timed"))


def time_drag(page: Page, name: str, start_px: tuple[float, float]) -> None:
    page.keyboard.press("Escape")
    page.keyboard.press("4")
    page.mouse.click(*start_px)
    page.locator(".headline").wait_for()
    page.mouse.down()
    page.evaluate(_WATCH_DRAG)
    for move in range(1, _MOVES):  # each waits for the page's next frame
        page.mouse.move(start_px[0] + 60 * np.sin(move / 10), start_px[1])
    frames_ms = np.diff(page.evaluate("frames_"))
    page.wait_for_timeout(300)
    page.mouse.up()
    report(f"drag in the {name}, pointer to checks", page.evaluate("lags"))
    late = (frames_ms > 1.5 * _FRAME_MS).sum()
    print(f"  {1000 / frames_ms.mean():.0f} frames a second; {late} of {len(frames_ms)} late")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        source = synthetic.write(Path(name) / "train.parquet", SCENARIOS, full_size=True, with_traces=False)
        longtail("--project", Path(name) / "project", "import", source)
        page = launch(playwright, shutil.which("chromium")).new_page()
        page.add_init_script(HEAR_KEYS_TOO)
        with serving(Path(name) / "project") as server:
            visit(page, f"{server.url}/answer")
            page.locator("[data-model=ready]").wait_for(state="attached", timeout=300_000)
            visit(page, f"{server.url}/draw")
            times_ms = defaultdict(list)
            for _ in range(SCENARIOS - 1):
                page.wait_for_timeout(1500)
                for part, ms in time_opening(page).items():
                    times_ms[part].append(ms)
            for part, times in times_ms.items():
                report(f"key to the next scenario, {part}", times)
            time_drag(page, "top view", pixel(page, 25, 3))
            box = page.locator(".large canvas").bounding_box()
            time_drag(page, "camera", (box["x"] + box["width"] / 2, box["y"] + 0.58 * box["height"]))


if __name__ == "__main__":
    main()
