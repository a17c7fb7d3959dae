"""Takes the docs' pictures from the real app, on the synthetic demo.

python -m docs.make_pictures; needs Chromium and espeak-ng.
"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support import samples
from tests.support.browsing import drag, fake_microphone, launch, type_answer, visit
from tests.support.running import longtail, serving

PICTURES = Path(__file__).with_name("pictures")
ANSWERS = {
    1: "Roadworks ahead: cones are closing my lane, and a van is in the middle lane with a gap behind it.",
    2: "to drop in behind the van at a safe distance",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        project, microphone = Path(name) / "demo", Path(name) / "microphone.wav"
        longtail("--project", project, "demo", "--no-serve")
        microphone.write_bytes(samples.wav(samples.speak("to move to the middle lane before the cones")))
        page = launch(
            playwright, shutil.which("chromium"), fake_microphone(microphone), scheme="dark"
        ).new_page()
        with serving(project, LOGNAME="demo") as server:
            visit(page, f"{server.url}/answer?scenario=demo-4")
            page.locator("[data-model=ready]").wait_for(state="attached", timeout=300_000)
            for number, text in ANSWERS.items():
                type_answer(page, number, text)
            page.keyboard.press("Escape")
            page.keyboard.press("Space")
            page.wait_for_timeout(1200)
            page.locator(".timeline canvas").click(position={"x": 372, "y": 20})
            page.screenshot(path=PICTURES / "answer.jpg", quality=88)

            visit(page, f"{server.url}/draw?scenario=demo-2")
            drag(page, (0, 0), (29, 0))
            page.keyboard.press("3")
            page.keyboard.press("Enter")
            page.get_by_text("Saved 25 waypoints").wait_for()
            drag(page, (0, 0), (10, -0.3), (19, -3), (26, -9))
            page.keyboard.press("4")
            page.wait_for_timeout(500)
            page.screenshot(path=PICTURES / "draw.jpg", quality=88)


if __name__ == "__main__":
    main()
