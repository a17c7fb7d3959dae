import re

import numpy as np
import pytest
from playwright.sync_api import expect

from annotator.work import catalogue, drives, playback, releases
from store.vocabulary import Camera, Category
from tests.support.browsing import MARKUP, expect_state, type_answer, visit
from tests.support.driven import add_drive, frames_of, write_poses
from tests.support.footage import shown_number, write_folder, write_video
from tests.support.running import eventually, serving
from tests.support.samples import released_rows, released_texts, rows_of, shared


def entries(project):
    return {
        entry.scenario_id: entry
        for entry in catalogue.entries(project, catalogue.ids(project, catalogue.Filter()))
    }


def fill(page, **values):
    for label, value in values.items():
        page.get_by_label(re.compile(f"^{label}".replace("_", " "))).last.fill(str(value))


def synthetic(folder):
    poses = write_poses(folder / "poses.csv", turns_at_s=[10])
    return {
        "Pose_log": poses,
        "Front_camera": write_video(folder / "front.mp4", np.arange(401) / 10),
    }, "turn left"


def kitti(_folder):
    clip = shared("kitti_odometry_00_clip")
    return {
        "Pose_log": clip / "poses.txt",
        "Front_camera": clip / "video.mp4",
        "Times_file": clip / "times.txt",
    }, "turn right"


@pytest.mark.parametrize("recording", [synthetic, kitti])
def test_a_drive_goes_from_an_empty_project_to_a_release(project, open_browser, tmp_path, recording):
    (paths, instruction), page = recording(tmp_path), open_browser()
    with serving(project.folder, "--no-worker") as server:
        page.goto(f"{server.url}/scenarios")
        fill(page, Name=MARKUP, **paths | {"Pose_log": "absent.csv"})
        page.get_by_role("button", name="Add").click()
        expect(page.get_by_role("alert")).to_contain_text("absent.csv")
        page.get_by_text("Offset, columns").click()
        fill(page, Pose_log=f'"{paths["Pose_log"]}"', Offset=0.1)
        page.get_by_role("button", name="Add").click()

        page.get_by_role("button", name="Calibrate").click()
        fill(page, Height=1.65, Field_of_view=81.5)
        page.get_by_role("button", name="Save for this drive").click()
        expect(page.get_by_text("Saved.")).to_be_visible()
        page.get_by_role("button", name="Cut", exact=True).click()
        page.get_by_role("button", name="Accept all").click()
        page.locator(".moments").get_by_role("link", name="Answer").click()

        expect(page.locator(".desk.answer")).to_contain_text(instruction)
        expect(page.locator(".views figure:not(.top)")).to_have_count(1)
        type_answer(page, 1, "A junction.")
        expect_state(page, 1, "saved")
        page.get_by_role("link", name="Draw").click()
        page.locator(".desk.draw canvas[data-frame]").wait_for()
        page.keyboard.press("t")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Saved 25 waypoints")).to_be_visible()

    releases.export(project, tmp_path / "release")
    (row,) = released_rows(tmp_path / "release").values()
    assert (row["driving_instruction"], released_texts(project)) == (instruction, {("en", 1): "A junction."})
    assert [len(row["frames_camera_front"]), len(row["trajectory"][Category.NEGLECT_INSTRUCTION])] == [21, 25]
    assert rows_of(project)[0].rig["height_m"] == 1.65
    assert drives.describe(project, MARKUP)["cameras"]["front"]["offset_s"] == pytest.approx(0.1)


def test_the_scrubber_cuts_the_frame_that_it_shows_and_says_where_it_cannot(
    url, served, open_browser, tmp_path
):
    add_drive(served, tmp_path.name, cameras=[Camera.REAR_LEFT, Camera.REAR])
    page = open_browser()
    visit(page, f"{url}/scenarios?drive={tmp_path.name}")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".refusal")).to_contain_text("No cut at 3.8 s: it needs 4 s of past")
    timeline = page.locator(".timeline canvas")
    timeline.click(position={"x": timeline.bounding_box()["width"] / 2, "y": 40})
    expect(page.locator(".large")).to_have_attribute("data-frame", "rear 200")
    page.get_by_label("Instruction").fill("reverse")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Cut scenario 1000001, in train.")).to_be_visible()
    assert shown_number(frames_of(served, "1000001", Camera.REAR)[20]) == 20_000

    page.get_by_role("button", name="Calibrate").click()
    page.get_by_label("Camera", exact=True).select_option("rear_left")
    page.get_by_label("Offset").last.fill("1.5")
    expect(page.locator(".large")).to_have_attribute("data-frame", "rear_left 185")
    page.get_by_role("button", name="Save for this drive").click()
    expect(page.get_by_text("Scenarios cut again: 1")).to_be_visible()

    page.get_by_text("Cleared for publication").click()
    eventually(lambda: drives.describe(served, tmp_path.name)["is_cleared"])
    page.get_by_role("button", name="Replace frames").click()
    page.get_by_text("With the same frames").click()
    page.keyboard.press("c")
    expect(page.locator(".sliders")).to_be_visible()
    fill(page, Rear_camera=write_folder(tmp_path / "blurred", 401))
    page.get_by_role("button", name="Replace", exact=True).click()
    expect(page.get_by_text("Scenarios with new frames: 1")).to_be_visible()
    assert shown_number(frames_of(served, "1000001", Camera.REAR)[20]) == 200

    visit(page, f"{url}/answer?scenario=1000001")
    expect(page.locator(".views figcaption")).to_have_text(["1rear", "2rear left"])
    assert playback.playback(served, "1000001")["image_from_road"] is None


def test_drives_are_picked_back_and_forth_and_removed_and_no_toast_covers_a_button(
    url, served, open_browser, tmp_path
):
    names = [f"{tmp_path.name} {letter}" for letter in "ab"]
    for name in names:
        add_drive(served, name, np.arange(20) / 10)
    page = open_browser(size=(1280, 720))
    visit(page, f"{url}/scenarios?drive=absent")
    for name in (names[1], names[0], names[1]):
        page.get_by_label("Drive", exact=True).click()
        with page.expect_request(lambda r, name=name: r.url.endswith("/drive") and name in r.post_data):
            page.get_by_role("option", name=name).click()
    page.get_by_role("button", name="Remove").click()
    toast = page.get_by_test_id("stToast")
    expect(toast).to_contain_text(f"Removed {names[1]}")
    covered, button = toast.bounding_box(), page.get_by_role("button", name="Add a drive").bounding_box()
    assert covered["y"] + covered["height"] <= button["y"]
    assert drives.names(served) == names[:1]


def test_scenarios_are_edited_singly_and_in_bulk(url, served, open_browser):
    page = open_browser()
    with page.expect_response("**/api/frames/**") as thumbnail:
        page.goto(f"{url}/scenarios")
    assert thumbnail.value.ok
    table = page.get_by_test_id("stDataFrame")
    table.click(position={"x": 16, "y": 75})
    fill(page, Instruction="park", In_Spanish="aparca")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Scenarios changed: 1.")).to_be_visible()
    assert (entries(served)["1"].instruction, entries(served)["1"].translations) == ("park", {"es": "aparca"})

    page.get_by_placeholder("Id, instruction or drive").fill("park")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 of 3 scenarios")).to_be_visible()
    page.get_by_placeholder("Id, instruction or drive").fill("nowhere")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Clear a filter or the search")).to_be_visible()
    with page.expect_response("**/api/frames/**"):
        page.reload()
    table.click(position={"x": 16, "y": 18})
    expect(page.get_by_text("3 scenarios", exact=True)).to_be_visible()
    page.get_by_role("tab", name="Split").click()
    fill(page, **{"train, %": 0, "val, %": 0})
    page.get_by_role("button", name="Split 3 anew").click()
    expect(page.get_by_text("Split anew: train 0, val 0, test 3.")).to_be_visible()
    page.get_by_role("tab", name="Edit").click()
    fill(page, Exclude="a test")
    page.get_by_role("radio", name="val").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Scenarios changed: 3.")).to_be_visible()
    assert [(one.split, one.exclusion, one.instruction) for one in entries(served).values()] == [
        ("val", "a test", instruction) for instruction in ("park", "drive straight on", MARKUP)
    ]
