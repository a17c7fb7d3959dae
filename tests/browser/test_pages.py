import pytest
from playwright.sync_api import expect

from tests.support.browsing import visit
from tests.support.running import serving
from tests.support.samples import import_rows, row

OVERFLOW = (
    "all => all.map(node => node.scrollHeight - node.clientHeight + node.scrollWidth - node.clientWidth)"
)


@pytest.mark.parametrize("size", [(1440, 900), (1280, 720)])
def test_work_pages_fit_the_window_and_list_their_keys(demo, open_browser, size):
    page = open_browser(size=size)
    with serving(demo.folder, "--no-worker") as server:
        for name in ("answer", "draw"):
            visit(page, f"{server.url}/{name}")
            page.keyboard.press("3")  # on Draw, this widens the save button
            assert page.locator("[data-testid=stMain], .stage, .panel").evaluate_all(OVERFLOW) == [0, 0, 0]
            page.keyboard.press("?")
            expect(page.get_by_role("dialog")).to_contain_text("Next scenario")


def test_an_empty_project_says_what_to_do(project, open_browser):
    page = open_browser()
    with serving(project.folder, "--no-worker") as server:
        page.goto(server.url)
        expect(page.get_by_text("longtail demo")).to_be_visible()


def test_the_release_page_names_a_folder_that_it_will_not_overwrite(project, open_browser, tmp_path):
    import_rows(project, row())
    occupied = tmp_path / "*my* _files_"
    (occupied / "thesis").mkdir(parents=True)
    page = open_browser()
    with serving(project.folder, "--no-worker") as server:
        page.goto(f"{server.url}/release")
        page.get_by_label("Folder on the server").fill(str(occupied))
        page.get_by_role("button", name="Export").click()
        expect(page.get_by_role("alert")).to_contain_text(f"{occupied}: already exists and is not a release")


def test_someone_alone_keeps_their_name_from_page_to_page(url, open_browser):
    page = open_browser()
    visit(page, f"{url}/draw")
    page.get_by_label("Your name").fill("alone")
    page.keyboard.press("Enter")
    page.wait_for_function("document.cookie.includes('author=alone')")
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".desk.review")).to_contain_text("Nothing here waits for your review")
    expect(page.get_by_label("Your name")).to_have_value("alone")
    page.get_by_role("link", name="Account").click()
    expect(page.get_by_role("heading", name="alone")).to_be_visible()


@pytest.mark.parametrize("name", ["answer", "draw"])
def test_the_browsers_back_button_leads_to_the_scenario_before(url, open_browser, name):
    page = open_browser()
    visit(page, f"{url}/{name}?scenario=1&language=en")
    page.get_by_label("Scenario", exact=True).click()
    page.get_by_role("option", name="2 · ").click()
    page.locator(".desk[data-scenario='2']").wait_for()
    page.wait_for_url("**scenario=2*")
    page.go_back()
    page.locator(".desk[data-scenario='1']").wait_for()
