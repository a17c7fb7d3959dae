"""Answering aloud, by keyboard alone."""

import re

from playwright.sync_api import expect

from annotator.work.asking import Slot
from annotator.work.projects import default_author
from store.vocabulary import Doubt, Language
from tests.support.browsing import (
    card,
    expect_open,
    expect_state,
    open_microphone,
    start_take,
    start_take_at_first_sound,
    visit,
)
from tests.support.samples import released_texts, silence, speak, wav
from tests.support.takes import spoken, stored_takes

ANSWERS = [
    "I can see a green light.",
    "I'm going to maintain the current speed because there is a truck in front of me.",
    "I want to stay in my lane.",
    "Because there is no traffic.",
    "People are crossing the street.",
]


def test_one_key_leads_through_five_answers_to_the_next_scenario_and_shows_the_trace(url, room, open_browser):
    page = open_browser(env=room.env)
    visit(page, url)
    page.keyboard.press("h")
    start_take(page)
    for number, answer in enumerate(ANSWERS, start=1):
        expect_state(page, number, "recording")
        room.say(silence(0.3), speak(answer))
        page.keyboard.press("Space")
    expect_open(page, "3", 1)
    expect_state(page, 1, "recording")
    page.keyboard.press("Escape")
    lines = page.locator(".trace li")
    expect(lines).to_contain_text(["green", "truck", "lane", "traffic", "street"])
    expect(lines.nth(1)).to_contain_text("(I'm going to maintain the current speed) because there is")
    expect(card(page, 2).locator(".head")).to_be_disabled()  # a discarded take shows no future


def test_a_word_begun_before_the_key_is_not_clipped(url, room, open_browser):
    page = open_browser(env=room.env)
    visit(page, url)
    open_microphone(page)
    start_take_at_first_sound(page)
    room.say(silence(0.5), speak("People are crossing the street."))
    expect_state(page, 1, "recording")
    page.keyboard.press("Space")
    expect(card(page, 1).locator(".summary")).to_contain_text(re.compile("^People are .* street"))


def test_a_false_start_and_a_finished_take_are_redone_and_can_be_listened_to(url, served, room, open_browser):
    page = open_browser(env=room.env)
    visit(page, url)
    start_take(page)
    room.say(speak("The light is red."))
    page.keyboard.press("r")
    room.say(silence(0.4), speak("I can see a green light."))
    page.keyboard.press("Space")
    expect(card(page, 1).locator(".summary")).to_contain_text("green")

    listen = page.get_by_role("button", name="Listen")
    page.keyboard.press("l")
    expect(listen).to_have_attribute("aria-pressed", "true")
    page.wait_for_function("document.querySelector('.record-bar meter').value > 0.5")  # the room hears it
    page.keyboard.press("r")
    expect_state(page, 1, "recording")
    room.say(silence(0.4), speak("I can turn left now."))
    page.keyboard.press("Space")
    expect(card(page, 1).locator(".summary")).to_contain_text("left")
    expect(listen).to_have_attribute("aria-pressed", "false")
    assert [take.state for take in stored_takes(served)] == ["discarded", "transcribed", "transcribed"]


def test_doubtful_and_silent_takes_of_earlier_scenarios_are_brought_back(url, served, open_browser):
    slots = [Slot(default_author(), "1", Language.ENGLISH, number) for number in (1, 2)]
    spoken(served, slots[1], "")
    spoken(served, slots[0], "It is a green light.", Doubt.OTHER_LANGUAGE)
    page = open_browser()
    visit(page, f"{url}/answer?scenario=3")
    expect(page.locator(".check")).to_contain_text("Takes to check: 2")
    page.keyboard.press("c")
    expect(card(page, 1)).to_contain_text("did not sound like English")
    page.keyboard.press("Enter")
    expect_state(page, 1, "saved")
    expect_open(page, "1", 2)
    expect(card(page, 2).locator(".status")).to_have_text("Nothing heard")
    expect(page.locator(".check")).to_be_hidden()
    assert released_texts(served) == {("en", 1): "It is a green light."}


def test_a_dead_microphone_is_noticed_during_the_first_take(url, open_browser):
    page = open_browser(hears=wav(silence(3)))
    visit(page, url)
    start_take(page)
    expect(page.get_by_role("alert")).to_contain_text("No sound comes from the microphone. Unmute it")
    page.keyboard.press("Space")
    expect(card(page, 1).locator(".status")).to_have_text("Nothing heard")
    expect_open(page, "1", 1)


def test_a_denied_microphone_is_explained(url, open_browser):
    page = open_browser(
        arguments=["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream=deny"]
    )
    visit(page, url)
    page.keyboard.press("Space")
    expect(page.get_by_role("alert")).to_contain_text("Allow it beside the address bar")


def test_sound_that_never_starts_is_explained(url, open_browser):
    """As in Firefox on a machine without speakers."""
    page = open_browser(hears=wav(silence(1)))
    page.add_init_script(
        "AudioContext.prototype.resume = () => new Promise(() => (window.isResuming = true));"
        "navigator.permissions.query = async () => ({ state: 'prompt' })"
    )
    page.clock.install()
    visit(page, url)
    page.keyboard.press("Space")
    page.wait_for_function("window.isResuming")
    page.clock.fast_forward("00:10")
    expect(page.get_by_role("alert")).to_contain_text("speakers or headphones")
