"""Several people, each in a browser of their own."""

import re

import pytest
from playwright.sync_api import expect

from annotator.app.navigation import PAGES
from annotator.work import accounts, answers, dockets, references, reviews, voices
from annotator.work.asking import Slot
from store.vocabulary import Category, Doubt, Role
from tests.support.browsing import MARKUP, card, expect_open, expect_state, sign_in, text_of, type_answer
from tests.support.running import eventually
from tests.support.samples import drive, silence, wav
from tests.support.takes import card_of, spoken
from tests.support.team import EN, add_team, answer_all, entry_id


@pytest.fixture
def enter(served, url, open_browser):
    """Gives a page that is signed in under a name."""
    add_team(served)

    def enter(name, page=None):
        page = page or open_browser()
        sign_in(page, f"{url}/sign-in?{accounts.link(served, name).partition('?')[2]}")
        return page

    return enter


def go(page, title):
    page.get_by_role("link", name=title, exact=True).click()


def verdicts(project, scenario_id):
    return [entry["verdict"] for entry in dockets.docket(project, "reviewer", scenario_id)["entries"]]


def test_a_reviewer_works_by_keyboard_and_the_author_meets_the_note(served, enter):
    answer_all(served, "expert", "1")
    answer_all(served, "expert", "3")
    spoken(served, Slot("expert", "3", EN, 4), "the night is keen", Doubt.UNSURE, wav(silence(30)))
    references.save(served, "annotator", "3", Category.CRASH, drive(12)[1])
    page = enter("reviewer")
    opened = page.locator(".desk.review[data-scenario='3'] .card[data-open=true]")
    expect(opened).to_contain_text("Whisper is unsure")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("button", name="Listen")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("e")
    opened.get_by_role("textbox").fill("the light is green")
    page.reload()
    expect(opened).to_contain_text("Your correction is not saved")
    page.keyboard.press("Enter")
    expect(opened.locator(".number")).to_have_text("5")
    for key in ("s", "4"):
        page.keyboard.press(key)
    page.keyboard.insert_text(MARKUP)
    page.keyboard.press("Enter")
    expect(opened).to_contain_text("Crash, by annotator")
    page.keyboard.press("e")
    expect(page.get_by_role("button", name="Replace")).to_be_enabled()
    page.keyboard.press("4")
    page.reload()
    expect(page.get_by_role("radio", name="Off road")).to_be_checked()
    page.keyboard.press("Enter")
    expect(page.locator(".desk.review")).to_contain_text("Off road, by annotator")
    page.keyboard.press("a")
    page.locator(".desk.review[data-scenario='1']").wait_for()
    assert verdicts(served, "3") == ["accepted"] * 4 + ["sent_back", "accepted"]
    for _ in range(5):
        page.keyboard.press("Enter")
    eventually(lambda: verdicts(served, "1") == ["accepted"] * 5)

    enter("expert", page)
    expect_open(page, "3", 5)
    expect(card(page, 5)).to_contain_text(f"A reviewer sent this back: {MARKUP}")
    card(page, 4).locator(".head").click()
    page.keyboard.press("v")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("the light is green.*changed by reviewer"))
    page.get_by_role("button", name="Restore").last.click()
    eventually(lambda: text_of(page, 4) == "words 4")


def test_an_expert_is_told_of_anothers_lease_and_a_revoked_one_loses_no_word(served, enter):
    first = enter("expert")
    expect_open(first, "1", 1)
    expect(first.locator(".desk[data-next-ready=true]")).to_be_attached()
    second = enter("other")  # for whom nothing is left, so the first scenario shows
    expect(second.locator(".panel")).to_contain_text("Someone else is working on this scenario")

    first.context.set_offline(True)
    type_answer(first, 1, "typed while the session ended")
    accounts.revoke(served, "expert")
    first.context.set_offline(False)
    expect(first.locator(".panel")).to_contain_text("you are signed out")
    enter("expert", first.context.new_page())
    expect_state(first, 1, "saved")
    assert card_of(served, Slot("expert", "1", EN, 1))["answer"]["text"] == "typed while the session ended"


def test_an_admin_adds_someone_who_sees_only_their_pages_and_signs_out(served, url, enter):
    page = enter("admin")
    go(page, "People")
    page.get_by_label("Name;").fill("new")
    page.get_by_role("button", name="Add", exact=True).click()
    sign_in(page, f"{url}/sign-in?{page.locator('code').inner_text().partition('?')[2]}")
    page.locator(".desk.answer").wait_for()
    expect(page.get_by_test_id("stTopNavLink")).to_have_text(["Answer", "Account"])
    page.goto(f"{url}/release")
    expect(page.get_by_role("alert")).to_have_text("This needs the role admin, which new does not have.")
    go(page, "Account")
    page.get_by_text("I agree that releases").click()
    eventually(lambda: voices.is_shared(served, "new"))
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("You need a sign-in link")).to_be_visible()


def test_an_admin_assigns_edits_erases_and_revokes_and_then_meets_the_sign_in_page(served, enter):
    spoken(served, Slot("expert", "1", EN, 1), "a green light")
    page = enter("admin")
    go(page, "Scenarios")
    page.get_by_role("tab", name="Assign").click()
    page.get_by_label("To", exact=True).click()
    expect(page.get_by_role("option")).to_have_text(["expert", "other"])
    page.get_by_role("option", name="other").click()
    page.get_by_role("button", name="Assign 3").click()
    expect(page.get_by_text("Scenarios assigned to other: 2.")).to_be_visible()

    go(page, "People")
    page.get_by_label("Manage").click()
    page.get_by_role("option", name="expert").click()
    page.get_by_text("Erase this person's voice").click()
    page.get_by_text("This cannot be undone").click()
    page.get_by_role("button", name="Erase", exact=True).click()
    expect(page.get_by_text("Takes erased: 1.")).to_be_visible()
    page.get_by_role("button", name="reviewer").last.click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("cell", name="expert, reviewer")).to_be_visible()

    page.get_by_label("Manage").fill("admin")
    page.get_by_role("option", name="admin").click()
    page.get_by_role("button", name="Revoke", exact=True).click()
    expect(page.get_by_text("You need a sign-in link")).to_be_visible()


def test_names_and_answers_show_as_typed_on_every_page_and_a_figure_leads_to_its_scenarios(
    served, url, enter
):
    accounts.add(served, MARKUP, list(Role))
    answers.save(served, Slot(MARKUP, "1", EN, 1), MARKUP)
    references.save(served, MARKUP, "1", Category.CRASH, drive(12)[1])
    reviews.decide(
        served,
        "reviewer",
        ["reference-" + str(dockets.docket(served, "reviewer", "1")["entries"][1]["id"])],
        accept=False,
        note=MARKUP,
    )
    reviews.decide(
        served, "reviewer", [entry_id(served, Slot(MARKUP, "1", EN, 1))], accept=False, note=MARKUP
    )
    page = enter(MARKUP)
    shows_it = {
        "Answer": ".card",
        "Draw": ".panel",
        "Review": ".cards",
        "Progress": ".progress",
        "People": "table",
        "Account": "h2",
    }
    for title in PAGES:
        go(page, title)
        if title in shows_it:
            expect(page.locator(shows_it[title]).first).to_contain_text(MARKUP)
        expect(page.locator("img[src=x], [data-testid=stException]")).to_have_count(0)

    go(page, "Progress")
    page.get_by_role("row", name="Sent back").get_by_role("link").click()
    expect(page.get_by_text("1 of 3 scenarios")).to_be_visible()
