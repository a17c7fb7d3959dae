import numpy as np
import pytest
from playwright.sync_api import expect

from annotator.work import references, releases
from store.vocabulary import Category
from tests.support.browsing import drag, pixel, visit
from tests.support.running import serving
from tests.support.samples import drive, import_rows, row


@pytest.fixture
def page(project, open_browser):
    import_rows(project, row())
    page = open_browser()
    with serving(project.folder) as server:
        visit(page, f"{server.url}/draw")
        yield page


def save(page, project, category):
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved 25 waypoints")).to_be_visible()
    return np.array(releases.contents(project).rows[0].references[category])


def test_clicked_points_can_be_dragged_and_are_stored_in_metres(page, project):
    page.mouse.click(*pixel(page, 25, 0))
    page.mouse.wheel(0, 200)
    page.wait_for_timeout(200)
    page.mouse.click(*pixel(page, 40, 5))
    drag(page, (40, 5), (45, -8))
    page.keyboard.press("4")
    expect(page.get_by_role("button", name="Save with MMS 1")).to_be_enabled()
    waypoints = save(page, project, Category.OFF_ROAD)
    assert waypoints[-1] == pytest.approx([45, -8], abs=0.2)
    assert np.interp(25, *waypoints.T) == pytest.approx(0, abs=0.2)


def test_the_keyboard_alone_draws_and_the_draft_survives_a_reload(page, project):
    for key in ["a", "a", "a", "Backspace", "ArrowUp", *["ArrowLeft"] * 4]:
        page.keyboard.press(key)
    with page.expect_response(lambda response: "wrong_speed" in (response.request.post_data or "")):
        page.keyboard.press("2")
    page.reload()
    expect(page.locator(".readout")).to_contain_text("21 m, braking")
    assert save(page, project, Category.WRONG_SPEED)[-1] == pytest.approx([21, 1])


def test_the_driven_path_cannot_be_drawn_over(page):
    page.keyboard.press("a")
    page.keyboard.press("1")
    expect(page.get_by_text("the path that was driven")).to_be_visible()
    expect(page.get_by_role("button", name="Pick a category")).to_be_disabled()


def test_a_reference_saved_meanwhile_is_not_replaced_unseen(page, project):
    drag(page, (0, 0), (30, 3))
    page.keyboard.press("5")
    references.save(project, "colleague", "0000001", Category.CRASH, drive(12)[1])
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("while you drew")
    assert releases.contents(project).rows[0].references[Category.CRASH] == drive(12)[1]
    assert save(page, project, Category.CRASH)[-1] == pytest.approx([30, 3], abs=0.2)
