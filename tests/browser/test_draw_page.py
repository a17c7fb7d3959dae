import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from annotator.driving.kinematics import distance_along_m, from_origin
from annotator.work import boards, projects, references
from store.vocabulary import Camera, Category
from tests.support import filmed
from tests.support.browsing import drag, pixel, visit
from tests.support.running import eventually
from tests.support.samples import drive, import_rows, jpeg, row, rows_of

TWO_FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture
def page(url, open_browser):
    """Scenario 1 goes straight on at 10 m/s."""
    page = open_browser()
    visit(page, f"{url}/draw")
    page.locator(".top canvas[data-road]").wait_for()
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def stored(project, category, scenario_id="1"):
    (found,) = (one for one in rows_of(project) if one.scenario_id == scenario_id)
    return np.array(found.references[category]) if category in found.references else None


def save(page, project, category, scenario_id="1"):
    press(page, str(list(Category).index(category) + 1), "Enter")
    expect(page.get_by_text("Saved 25 waypoints")).to_be_visible()
    return stored(project, category, scenario_id)


def y_at(waypoints_m, x_m):
    return np.interp(x_m, *waypoints_m.T)


def length_m(waypoints_m):
    return distance_along_m(from_origin(waypoints_m))[-1]


def in_camera(page, u, v):
    """Where the page shows a point of the front image, given in shares of its width and height."""
    canvas = page.locator(".large canvas[data-frame]")
    canvas.evaluate(TWO_FRAMES)  # its tile takes the picture's shape after the first paint, and paints again
    (left, top, width, height), box = json.loads(canvas.get_attribute("data-frame")), canvas.bounding_box()
    return box["x"] + left + u * width, box["y"] + top + v * height


def drag_between(page, start_px, end_px):
    page.mouse.move(*start_px)
    page.mouse.down()
    page.mouse.move(*end_px, steps=8)
    page.mouse.up()


def test_points_are_clicked_dragged_and_inserted_in_the_top_view(page, served):
    page.mouse.click(*pixel(page, 25, 0))
    page.mouse.wheel(0, 200)
    page.wait_for_timeout(200)
    page.keyboard.down("Shift")
    drag(page, (10, 10), (14, 6))
    page.keyboard.up("Shift")
    page.mouse.click(*pixel(page, 45, 0))
    page.wait_for_timeout(300)
    drag(page, (12, 0), (12, 1))
    drag(page, (45, 0), (45, -8))
    waypoints_m = save(page, served, Category.OFF_ROAD)
    assert [y_at(waypoints_m, x_m) for x_m in (12, 25, 45)] == pytest.approx([1, 0, -8], abs=0.2)
    assert length_m(waypoints_m) == pytest.approx(50, abs=0.1)


@pytest.mark.parametrize(
    ("driven", "end_m"), [((32,), (160, -3.5)), ((0, 0.4), (5, 1))], ids=["motorway", "pull-away"]
)
def test_a_lane_is_wide_enough_to_draw_in_at_any_speed(page, url, served, driven, end_m):
    import_rows(served, row("4", past=drive(*driven)[0], expert_like=drive(*driven)[1]))
    visit(page, f"{url}/draw?scenario=4")
    assert pixel(page, 0, 0)[0] - pixel(page, 0, 3.5)[0] > 39
    page.mouse.click(*pixel(page, *end_m))
    waypoints_m = save(page, served, Category.OFF_ROAD, "4")
    assert waypoints_m[-1] == pytest.approx(end_m, rel=0.01, abs=0.1)


def test_points_on_the_camera_image_are_stored_as_their_place_on_the_road(url, served, open_browser):
    """KITTI's camera is level, 1.65 m above the road, so the metres follow from its intrinsics alone."""
    filmed.add_kitti(served, 42)
    page = open_browser()
    visit(page, f"{url}/draw?scenario=kitti-42")
    page.locator(".top canvas[data-road]").wait_for()

    def place(x_m, y_m):
        return in_camera(page, (607.19 - 718.86 * y_m / x_m) / 1241, (185.22 + 718.86 * 1.65 / x_m) / 376)

    page.mouse.click(*in_camera(page, 0.5, 0.2))  # the sky
    page.mouse.click(*place(10, 0.5))
    page.mouse.click(*place(18, 0))
    drag_between(page, place(18, 0), place(20, 3))
    press(page, "r")
    waypoints_m = save(page, served, Category.CRASH, "kitti-42")
    assert y_at(waypoints_m, 10) == pytest.approx(0.5, abs=0.1)
    assert waypoints_m[-1] == pytest.approx([20, 3], rel=0.04)


def test_a_point_on_a_later_frame_is_stored_in_the_frame_of_t0(url, served, open_browser):
    frames = [{Camera.FRONT: [jpeg("road", (800, 500))] * count} for count in (21, 25)]
    filmed.add(served, "moving", drive(10), filmed.LEVEL_RIG, *frames)
    page = open_browser()
    visit(page, f"{url}/draw?scenario=moving")
    press(page, *"." * 15)
    page.wait_for_timeout(300)
    drag_between(page, in_camera(page, 0.5, 0.9), in_camera(page, 0.35, 0.62))  # to 10 m ahead, 3 m left
    press(page, "r")
    assert save(page, served, Category.CRASH, "moving")[-1] == pytest.approx([40, 3], abs=0.25)


def test_the_speed_is_dragged_and_preset_apart_from_the_path(page, served):
    page.mouse.click(*pixel(page, 20, 0))
    page.mouse.click(*pixel(page, 40, 4))
    press(page, "q", "s")
    assert save(page, served, Category.WRONG_SPEED)[-3:] == pytest.approx(np.tile([20, 0], (3, 1)), abs=0.15)

    press(page, "2", "e")
    expect(page.get_by_role("button", name="Stop at")).to_have_attribute("aria-pressed", "true")
    press(page, "k")
    expect(page.locator(".verdict")).to_contain_text("at most 1.")
    curve = page.locator(".curve canvas")
    origin_px, unit_px = np.array(json.loads(curve.get_attribute("data-scale")))
    corner_px = np.array([curve.bounding_box()[axis] for axis in "xy"])
    drag_between(page, *(corner_px + origin_px + (unit_px - origin_px) * [5, kmh] for kmh in (36, 45)))
    waypoints_m = save(page, served, Category.WRONG_SPEED)
    assert np.linalg.norm(waypoints_m[-1] - waypoints_m[-2]) / 0.2 * 3.6 == pytest.approx(44, abs=1)
    assert y_at(waypoints_m, 40) == pytest.approx(4, abs=0.15)


def test_two_proposals_complete_a_scenario_and_enter_goes_on(page, served):
    press(page, " ")
    expect(page.get_by_text("20 % faster")).to_be_visible()
    assert stored(served, Category.WRONG_SPEED) is None
    press(page, "Enter")
    expect(page.get_by_text("Saved 25 waypoints as “Wrong speed”")).to_be_visible()
    press(page, " ", "Enter")
    expect(page.get_by_role("button", name="Next scenario")).to_be_visible()
    assert stored(served, Category.WRONG_SPEED)[-1] == pytest.approx([60, 0], abs=0.05)
    assert stored(served, Category.NEGLECT_INSTRUCTION)[-1] == pytest.approx([50, 3.5], abs=0.2)
    press(page, "Enter")
    expect(page.locator(".desk.draw")).to_have_attribute("data-scenario", "3")


def test_the_keyboard_alone_draws_undoes_and_redoes_and_the_draft_survives_a_reload(page, served):
    press(
        page,
        "a",
        "a",
        "a",
        "Backspace",
        "ArrowUp",
        *["ArrowLeft"] * 5,
        "Escape",
        "z",
        "Control+z",
        "z",
        "y",
        "r",
    )
    eventually(
        lambda: (
            (draft := boards.board(served, projects.default_author(), "1")["draft"])
            and draft["speed"]["preset"] == "reach"
        )
    )
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("A car can drive this")
    assert save(page, served, Category.WRONG_SPEED)[-1] == pytest.approx([21, 1], abs=0.01)


def test_the_checks_follow_a_drag_before_it_ends(page):
    page.mouse.click(*pixel(page, 50, -8))
    press(page, "4")
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text(re.compile("and 1 once it is saved.*clear of the other references"))
    page.mouse.down()
    page.mouse.move(*pixel(page, 50, -1.5), steps=5)
    expect(verdict).to_contain_text("so near “Expert-like”")
    expect(page.get_by_role("button", name="Save anyway")).to_be_enabled()
    page.mouse.move(*pixel(page, 3, -6), steps=5)
    expect(verdict).to_contain_text("No car")


def test_a_tried_prediction_shows_its_score_and_is_not_stored(page, served):
    references.save(served, "colleague", "1", Category.WRONG_SPEED, drive(10, 0.8)[1])
    press(page, "m", "w")
    expect(page.locator(".headline")).to_have_text("MMS 7It matches “Wrong speed” with similarity 1.00.")
    press(page, *"iii", "Enter")
    expect(page.locator(".headline")).to_contain_text("MMS 3.5")
    press(page, "m")
    expect(page.locator(".verdict")).to_contain_text("Press Space")
    board = boards.board(served, projects.default_author(), "1")
    assert (board["draft"], len(board["history"])) == (None, 1)


def test_an_imported_reference_is_edited_deleted_and_brought_back(page, url, served):
    import_rows(served, row("1", crash=drive(10, 0, 5)[1]))
    visit(page, f"{url}/draw")
    page.get_by_role("button", name="Edit crash").click()
    expect(page.locator(".headline")).to_be_visible()
    end_m = drive(10, 0, 5)[1][-1]
    drag(page, end_m, (end_m[0], end_m[1] + 2))
    press(page, "r")
    assert save(page, served, Category.CRASH)[-1, 1] == pytest.approx(end_m[1] + 2, abs=0.2)
    press(page, "5", "x")
    expect(page.get_by_text("Deleted “Crash”")).to_be_visible()
    assert stored(served, Category.CRASH) is None
    press(page, "v")
    page.get_by_role("row", name="imported").get_by_role("button").click()
    expect(page.locator(".headline")).to_be_visible()
    assert save(page, served, Category.CRASH).tolist() == drive(10, 0, 5)[1]


def test_scrubbing_moves_a_ghost_along_each_reference_also_where_the_future_is_withheld(page, url, served):
    references.save(served, "colleague", "2", Category.CRASH, drive(10, 0, 10)[1])
    visit(page, f"{url}/draw?scenario=2")
    page.locator(".top canvas[data-road]").wait_for()
    canvas = page.locator(".top canvas")

    def redness(step):
        u, v = np.subtract(
            pixel(page, *np.add(drive(10, 0, 10)[1][step], [0, 0.6])),
            [canvas.bounding_box()[a] for a in "xy"],
        )
        red, _, blue, _ = canvas.evaluate(
            "(c, [u, v]) => [...c.getContext('2d').getImageData(u, v, 1, 1).data]", [u, v]
        )
        return red - blue

    before = redness(11)
    press(page, *"." * 12)
    assert redness(11) > before + 40


def test_the_driven_path_cannot_be_drawn_over(page):
    press(page, "a", "1")
    expect(page.get_by_text("the path that was driven")).to_be_visible()
    expect(page.get_by_role("button", name="Pick a category")).to_be_disabled()


def test_a_reference_saved_meanwhile_is_not_replaced_unseen(page, served):
    drag(page, (0, 0), (30, 3))
    press(page, "r", "5")
    references.save(served, "colleague", "1", Category.CRASH, drive(12)[1])
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("while you drew")
    assert stored(served, Category.CRASH).tolist() == drive(12)[1]
    assert save(page, served, Category.CRASH)[-1] == pytest.approx([30, 3], abs=0.2)
