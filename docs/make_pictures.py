"""Takes the docs' pictures from the real app, on the synthetic demo.

python -m docs.make_pictures; needs Chromium.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from annotator.project import Project
from annotator.work import playback
from annotator.work.asking import Slot
from store.vocabulary import Doubt, Language
from tests.support import samples
from tests.support.browsing import drag, fake_microphone, launch, type_answer, visit
from tests.support.driven import frames_of
from tests.support.programs import require
from tests.support.running import longtail, serving
from tests.support.samples import rows_of
from tests.support.takes import spoken

PICTURES = Path(__file__).with_name("pictures")
SPOKEN = "to move to the middle lane before the cones"
ANSWERS = {
    1: "Roadworks ahead: cones are closing my lane, and a van is in the middle lane with a gap behind it.",
    2: "to drop in behind the van at a safe distance",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        project, microphone = Path(name) / "demo", Path(name) / "microphone.wav"
        longtail("--project", project, "demo", "--no-serve")
        microphone.write_bytes(samples.wav(samples.speak(SPOKEN)))
        page = launch(playwright, require("chromium"), fake_microphone(microphone), scheme="dark").new_page()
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
            page.keyboard.press("Escape")

            visit(page, f"{server.url}/draw?scenario=demo-2")
            for key in "wt":
                page.keyboard.press(key)
                page.keyboard.press("Enter")
                page.get_by_text("Saved 25 waypoints").wait_for()
            drag(page, (0, 0), (7, -0.3), (13, -2), (25, -12))
            page.keyboard.press("4")
            page.wait_for_timeout(1000)
            page.screenshot(path=PICTURES / "draw.jpg", quality=88)

            spoken(
                Project.open(project),
                Slot("demo", "demo-4", Language.ENGLISH, 3),
                SPOKEN,
                Doubt.UNSURE,
                microphone.read_bytes(),
            )
            for title, shown in (("Review", ".review canvas[data-frame]"), ("Progress", ".progress")):
                page.get_by_role("link", name=title).click()
                page.locator(shown).first.wait_for()
                page.wait_for_timeout(1000)
                page.screenshot(path=PICTURES / f"{title.lower()}.jpg", quality=88)

            page.get_by_role("link", name="Score").click()
            page.locator("input[type=file]").set_input_files(slow_predictions(project))
            page.get_by_role("tab", name="Scenario by scenario").click()
            page.locator(".score canvas[data-road]").wait_for()
            page.wait_for_timeout(1000)
            page.screenshot(path=PICTURES / "score.jpg", quality=88)

            page.get_by_role("link", name="Scenarios").click()
            page.get_by_text("7 of 7 scenarios").wait_for()
            page.wait_for_timeout(1000)
            page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 150})
            page.wait_for_timeout(1000)
            page.screenshot(path=PICTURES / "scenarios.jpg", quality=88)

            page.get_by_role("link", name="Release").click()
            page.get_by_text("What a check finds").wait_for()
            page.get_by_label("Folder on the server").fill("release")
            page.get_by_text("Make a release").click()
            page.wait_for_timeout(1000)
            page.screenshot(path=PICTURES / "release.jpg", quality=88)

        with serving(synthetic_drive(project)) as server:
            visit(page, f"{server.url}/scenarios")
            page.wait_for_timeout(1500)
            page.screenshot(path=PICTURES / "drive.jpg", quality=88)


def synthetic_drive(demo: Path) -> Path:
    """A project with one of the demo's scenarios as a drive."""
    project, images, poses = (demo.with_name(name) for name in ("own", "images", "poses.csv"))
    images.mkdir()
    for index, frame in enumerate(frames_of(Project.open(demo), "demo-2")):
        (images / f"{index}.jpg").write_bytes(frame)
    rows = np.column_stack([np.arange(46) / 5, playback.playback(Project.open(demo), "demo-2")["xy_m"]])
    np.savetxt(poses, rows, delimiter=",", header="time,x,y", comments="")
    sources = "--poses", poses, "--camera", f"front={images}", "--fov", 72, "--height", 1.7
    longtail("--project", project, "drive", "add", "synthetic", *sources)
    return project


def slow_predictions(project: Path) -> Path:
    """Each driven path, falling behind."""
    behind = 1 - 0.15 * np.linspace(0, 1, 25)[:, None]
    lines = [
        json.dumps(
            {
                "scenario_id": row.scenario_id,
                "future_trajectory": (row.references["expert_like"] * behind).tolist(),
            }
        )
        for row in rows_of(Project.open(project))
    ]
    (project / "synthetic.jsonl").write_text("\n".join(lines))
    return project / "synthetic.jsonl"


if __name__ == "__main__":
    main()
