"""Closed tabs, dead servers, lost networks and full disks."""

import re
import resource
import time

import httpx
import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from annotator.work import projects, takes
from annotator.work.asking import Slot
from store.vocabulary import Language
from tests.support import model_hub
from tests.support.browsing import (
    card,
    expect_open,
    expect_state,
    record,
    start_take,
    text_of,
    type_answer,
    visit,
)
from tests.support.running import eventually, serving
from tests.support.samples import import_rows, row, silence, speak, wav
from tests.support.takes import seconds_of, stored_takes

OUTBOX_SIZE = """async () => {
    const [{ name }] = (await indexedDB.databases()).filter(({ name }) => name.startsWith("longtail"));
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    return done((await done(indexedDB.open(name))).transaction("outbox").objectStore("outbox").count());
}"""
NOTE_STREAMLITS_ERROR = """() => new MutationObserver((changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes]);
    window.wasCovered ||= added.some((node) => node.textContent.includes("Connection error"));
}).observe(document.body, { childList: true, subtree: true })"""


def port_of(server):
    return "--port", server.url.rpartition(":")[2]


@pytest.mark.parametrize("ending", ["closed", "reloaded"])
def test_a_cut_off_take_loses_under_a_second_and_is_offered_on_return(
    url, served, open_browser, green_light, ending
):
    page = open_browser(hears=green_light)
    again = page.context.new_page() if ending == "closed" else page
    visit(page, url)
    start_take(page)
    started = time.monotonic()
    page.wait_for_timeout(3400)
    spoken_s = time.monotonic() - started
    page.on("dialog", lambda warning: warning.accept())
    page.close() if ending == "closed" else page.reload()
    visit(again, url)
    expect_state(again, 1, "unfinished")
    again.keyboard.press("Enter")
    expect(card(again, 1).locator("textarea")).to_have_value(re.compile("green"))
    assert seconds_of(served, *stored_takes(served)) > spoken_s - 1


def test_ten_seconds_offline_while_speaking_lose_nothing(url, open_browser):
    sentences = ["I can see a green light.", "I can turn left now.", "The road is free."]
    page = open_browser(hears=wav(silence(0.5), *(np.pad(speak(text), (0, 32_000)) for text in sentences)))
    visit(page, url)
    with page.expect_response("**/chunks/0"):
        page.keyboard.press("Space")
    page.context.set_offline(True)
    page.wait_for_timeout(10_500)
    page.keyboard.press("Space")
    expect_open(page, "1", 2)
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    expect_state(page, 1, "saving")
    page.context.set_offline(False)
    expect(card(page, 1).locator(".summary")).to_contain_text(re.compile("green.*left.*free"))


def test_what_a_tab_could_not_send_before_it_closed_is_sent_by_the_next(url, open_browser, green_light):
    page = open_browser(hears=green_light)
    visit(page, url)
    page.context.set_offline(True)
    record(page, 3)
    card(page, 2).locator("textarea").fill("half a thou")
    page.wait_for_timeout(1000)
    again = page.context.new_page()
    page.close()
    again.context.set_offline(False)
    visit(again, url)
    expect(card(again, 1).locator(".summary")).to_contain_text("green")
    assert text_of(again, 2) == "half a thou"
    assert again.evaluate(OUTBOX_SIZE) == 0


def test_chunks_sent_twice_and_out_of_order_give_the_same_sound(url, served, open_browser, green_light):
    page, held = open_browser(hears=green_light), []

    def shuffle(route):
        """Lets the server have the chunks only at the end: backwards, and twice."""
        if "/chunks/" in route.request.url:
            held.append((route.request.url, bytes(page.evaluate("sent.shift()"))))
            return route.fulfill(body="null")
        for address, chunk in held[::-1] * 2:
            httpx.put(address, content=chunk).raise_for_status()
        return route.continue_()

    page.add_init_script(
        """const send = fetch; window.sent = []; window.fetch = async (address, options) => {
            const chunk = await options?.body?.arrayBuffer?.();
            if (chunk) sent.push([...new Uint8Array(chunk)]);
            return send(address, options);
        }"""
    )
    page.route(re.compile("/chunks/|/take-ends"), shuffle)
    visit(page, url)
    record(page, 3)
    expect(card(page, 1).locator(".summary")).to_contain_text("green")
    assert len(held) > 4
    assert takes.sound(served, stored_takes(served)[0].id) == b"".join(chunk for _, chunk in held)


def test_a_full_disk_is_not_called_saved_and_is_tried_again(server, open_browser, green_light):
    page = open_browser(hears=green_light)
    visit(page, server.url)
    process, unlimited = psutil.Process(server.pid), resource.RLIM_INFINITY
    process.rlimit(psutil.RLIMIT_FSIZE, (0, unlimited))  # the kernel then refuses its every write to a file
    try:
        record(page, 3)
        expect(page.get_by_role("alert")).to_contain_text(re.compile("Not saved yet: .*disk"))
        expect_state(page, 1, "saving")
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, (unlimited, unlimited))
    expect(card(page, 1).locator(".summary")).to_contain_text("green")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_take_ends_at_its_limit_with_its_audio_kept(url, open_browser, green_light):
    page = open_browser(hears=green_light)
    page.clock.install()
    visit(page, url)
    page.keyboard.press("h")
    with page.expect_response("**/chunks/5"):
        page.keyboard.press("Space")
    page.clock.fast_forward("09:40")
    expect_state(page, 1, "recording")
    page.clock.fast_forward("00:20")
    expect(page.get_by_role("alert")).to_contain_text("limit of 10 minutes")
    expect(card(page, 1).locator(".summary")).to_contain_text("green")
    expect_state(page, 2, "open")  # nobody is there, so continuous mode starts no take


def test_a_take_outlives_a_server_killed_while_it_is_transcribed(project, open_browser):
    import_rows(project, row())
    long_answer = wav(*[np.pad(speak("I can see a green light."), (0, 40_000))] * 12)
    page = open_browser()
    with serving(project.folder, LOGNAME="expert") as server:
        visit(page, server.url)
        takes.add_whole(project, Slot("expert", "0000001", Language.ENGLISH, 1), long_answer)
        eventually(lambda: stored_takes(project)[0].worker_id)
        server.kill()
        server.stdout.read()  # until the worker is gone too
    assert projects.status(project)["takes_waiting"] == 1
    with serving(project.folder, *port_of(server), LOGNAME="expert"):
        expect(card(page, 1).locator("textarea")).to_have_value(re.compile("(green.*){12}"), timeout=60_000)


def test_a_draft_survives_a_reload_and_shows_no_future(url, open_browser):
    page = open_browser()
    visit(page, url)
    with page.expect_response("**/answer-drafts"):
        card(page, 1).locator("textarea").fill("half a thou")
    page.reload()
    expect_state(page, 1, "draft")
    assert text_of(page, 1) == "half a thou"
    expect(card(page, 2).locator(".head")).to_be_disabled()


def test_a_stale_tab_sees_both_versions_and_chooses(url, open_browser):
    page = open_browser()
    other = page.context.new_page()
    for tab in (page, other):
        visit(tab, url)
    card(page, 1).locator("textarea").fill("begun first")
    type_answer(other, 1, "saved first")
    expect_state(other, 1, "saved")
    card(page, 1).locator("textarea").press("Enter")
    expect(card(page, 1).locator("q")).to_have_text("saved first")
    page.get_by_role("button", name="Use mine").click()
    expect(card(other, 1).locator(".summary")).to_have_text("begun first")


def test_leaving_the_page_ends_the_take_and_keeps_it(url, served, open_browser, green_light):
    page = open_browser(hears=green_light)
    visit(page, url)
    with page.expect_response("**/chunks/5"):
        page.keyboard.press("Space")
    page.get_by_role("link", name="Release").click()
    assert eventually(lambda: projects.status(served)["answers"]) == 1


def test_typing_is_kept_over_a_take_and_the_transcript_is_offered(url, open_browser, green_light):
    page = open_browser(hears=green_light)
    visit(page, url)
    card(page, 1).locator("textarea").fill("typed first")
    card(page, 1).locator(".head").click()
    record(page, 3)
    expect_state(page, 1, "saved")
    card(page, 1).locator(".head").click()
    expect(card(page, 1).locator(".remark")).to_contain_text("green")
    assert text_of(page, 1) == "typed first"
    page.get_by_role("button", name="Use what was heard").click()
    expect_state(page, 1, "saved")
    page.reload()
    expect(card(page, 1).locator(".summary")).to_contain_text("green")


def test_a_take_and_the_keys_outlive_a_killed_server(project, open_browser, green_light):
    import_rows(project, row())
    page = open_browser(hears=green_light)
    with serving(project.folder) as server:
        visit(page, server.url)
        with page.expect_response("**/chunks/0"):
            page.keyboard.press("Space")
        page.evaluate(NOTE_STREAMLITS_ERROR)
        server.kill()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    page.wait_for_function("window.wasCovered")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.keyboard.press("Space")
    expect_open(page, "0000001", 2)
    with serving(project.folder, *port_of(server)):
        expect(card(page, 1).locator(".summary")).to_contain_text("green")


def test_without_a_model_takes_wait_and_the_first_use_shows_its_download(
    project, open_browser, green_light, tmp_path
):
    import_rows(project, row())
    page = open_browser(hears=green_light)
    new_machine = {"HF_HOME": str(tmp_path / "hub-home"), "LONGTAIL_MODEL": model_hub.MODEL}
    with serving(project.folder, **new_machine, HF_HUB_OFFLINE="1") as server:
        visit(page, server.url)
        expect(page.get_by_text("There is no speech model yet")).to_be_visible()
        record(page, 3)
        expect(card(page, 1).locator(".status")).to_have_text("Recorded, waiting")
    assert projects.status(project)["takes_waiting"] == 1

    with model_hub.stalling() as hub, serving(project.folder, **new_machine, HF_ENDPOINT=hub.url) as server:
        visit(page, server.url)
        expect(page.locator(".panel")).to_contain_text(re.compile(r"speech model, once: [1-9]\d* of 15\d MB"))
        hub.resume.set()
        expect(card(page, 1).locator(".summary")).to_contain_text("green", timeout=60_000)
