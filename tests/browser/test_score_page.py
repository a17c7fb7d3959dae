import json

from playwright.sync_api import expect

from annotator.work import references
from store.vocabulary import Category
from tests.support.browsing import MARKUP
from tests.support.samples import TRACE, drive


def upload(page, name, *records):
    content = "\n".join(map(json.dumps, records)).encode()
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def test_an_upload_is_scored_and_each_prediction_is_shown_among_its_references(url, served, open_browser):
    references.save(served, "annotator", "3", Category.WRONG_SPEED, drive(10, 0.8)[1])
    page = open_browser()
    page.goto(f"{url}/score")
    upload(
        page,
        "model.jsonl",
        {"scenario_id": "1", "future_trajectory": drive()[1], "reasoning": {"english": TRACE}},
        {"scenario_id": "3", "future_trajectory": drive(10, 0.8)[1]},
        {"scenario_id": MARKUP},
    )
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("8.50")
    expect(page.get_by_text("Problems: 1")).to_be_visible()
    page.get_by_role("tab", name="Scenario by scenario").click()
    expect(page.locator(".desk[data-scenario='3'] .headline")).to_contain_text(
        "MMS 7It matches “Wrong speed”"
    )
    expect(page.locator(".top canvas[data-road]")).to_be_visible()

    page.get_by_role("combobox").click()
    page.get_by_role("option", name="1 · MMS 10.00").click()
    expect(page.locator(".desk[data-scenario='1'] .headline")).to_contain_text("MMS 10")
    page.get_by_role("link", name="Release").click()
    page.get_by_role("button", name="Export").wait_for()
    page.get_by_role("link", name="Score").click()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("8.50")


def test_a_file_with_nothing_to_score_is_named_as_it_is(url, open_browser):
    page = open_browser()
    page.goto(f"{url}/score")
    upload(page, "**my** _model_.jsonl", {"scenario_id": "7"})
    expect(page.get_by_role("alert")).to_contain_text("**my** _model_.jsonl: nothing can be scored; line 1")
