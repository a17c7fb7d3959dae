"""Films the README's animation in the real app, on the synthetic demo and with a synthetic voice.

python -m docs.make_animation; needs Chromium.
"""

import base64
import io
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tests.support import samples
from tests.support.browsing import expect_state, launch, open_microphone, pixel, start_take, visit
from tests.support.programs import require
from tests.support.room import Room, virtual_room
from tests.support.running import longtail, serving

FILE = Path(__file__).with_name("pictures") / "animation.webp"
ANSWERS = (
    "Roadworks ahead, and cones are closing my lane.",
    "To drop in behind the van.",
    "To reach the middle lane in time.",
)
_SIZE_PX = (1024, 640)
_FRAME_S = 0.1

Shots = list[tuple[float, bytes]]


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright, virtual_room() as room:
        project = Path(name) / "demo"
        longtail("--project", project, "demo", "--no-serve")
        allowed = ["--use-fake-ui-for-media-stream"]
        page = launch(playwright, require("chromium"), allowed, scheme="dark", env=room.env).new_page()
        with serving(project, LOGNAME="demo") as server:
            scenes = [answering(page, server.url, room), drawing(page, server.url)]
    frames = [frame for shots in scenes for frame in _at_a_steady_rate(shots)]
    frames[0].save(FILE, save_all=True, append_images=frames[1:], duration=1000 * _FRAME_S, quality=60)


def answering(page: Page, url: str, room: Room) -> Shots:
    sounds = list(map(samples.speak, ANSWERS))
    visit(page, f"{url}/answer?scenario=demo-4")
    page.locator("[data-model=ready]").wait_for(state="attached", timeout=300_000)
    open_microphone(page)
    with ThreadPoolExecutor(1) as voice, _filming(page) as shots:
        for sound in sounds:
            page.wait_for_timeout(400)
            start_take(page)
            said = voice.submit(room.say, sound)
            while not said.done():  # Playwright takes pictures in only while it is called
                page.wait_for_timeout(50)
            page.keyboard.press("Space")
        expect_state(page, len(sounds), "saved")
        page.wait_for_timeout(1000)
    return shots


def drawing(page: Page, url: str) -> Shots:
    visit(page, f"{url}/draw?scenario=demo-2")
    page.locator("canvas[data-road]").wait_for()
    with _filming(page) as shots:
        page.mouse.move(*pixel(page, 0, 0))
        page.mouse.down()
        for step in range(1, 26):
            page.mouse.move(*pixel(page, step, -12 * (step / 25) ** 3))
            page.wait_for_timeout(50)
        page.mouse.up()
        for key in ("4", "Enter"):
            page.wait_for_timeout(700)
            page.keyboard.press(key)
        page.wait_for_timeout(1500)
    return shots


@contextmanager
def _filming(page: Page) -> Iterator[Shots]:
    """Chromium sends a picture, with its time, whenever the page has changed."""
    shots: Shots = []
    session = page.context.new_cdp_session(page)

    def keep(frame: dict[str, Any]) -> None:
        shots.append((frame["metadata"]["timestamp"], base64.b64decode(frame["data"])))
        session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    session.on("Page.screencastFrame", keep)
    session.send("Page.startScreencast", {"format": "jpeg", "quality": 95, "everyNthFrame": 2})
    yield shots
    session.send("Page.stopScreencast")
    shots.append((page.evaluate("Date.now() / 1000"), b""))


def _at_a_steady_rate(shots: Shots) -> Iterator[Image.Image]:
    time_s = shots[0][0]
    for (_, picture), (until_s, _) in pairwise(shots):
        while time_s < until_s:
            yield Image.open(io.BytesIO(picture)).resize(_SIZE_PX, Image.Resampling.LANCZOS)
            time_s += _FRAME_S


if __name__ == "__main__":
    main()
