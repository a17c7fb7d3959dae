import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotator.work import projects
from tests.support import model_hub
from tests.support.browsing import card, expect_state, record, text_of, type_answer, visit
from tests.support.programs import require
from tests.support.running import eventually, serving
from tests.support.samples import MISSING, import_rows, row, silence, speak, wav

MARKUP = '<img src=x onerror=alert(1)> **bold** :red[x] "quoted" $1$'


@pytest.fixture
def url(project):
    import_rows(project, row("1", 21), row("2", expert_like=MISSING), row("3", driving_instruction=MARKUP))
    with serving(project.folder) as server:
        yield server.url


@pytest.fixture
def green_light():
    return wav(silence(0.5), speak("The light is green."))


def step(page):
    return int(page.locator(".controls").get_attribute("data-step"))


def seek_to_end(page):
    timeline = page.locator(".timeline canvas")
    timeline.click(position={"x": timeline.bounding_box()["width"] - 2, "y": 20})


def pictures(page):
    return page.locator(".tile:not(.top) canvas").evaluate_all("all => all.map(canvas => canvas.toDataURL())")


def test_six_views_play_in_step_and_the_future_waits_for_question_one(demo, open_browser):
    page = open_browser()
    with serving(demo.folder) as server:
        visit(page, server.url)
        page.locator(".controls[data-step='20']").wait_for()
        seek_to_end(page)
        at_t0 = pictures(page)
        assert (step(page), len(set(at_t0))) == (20, 6)
        page.keyboard.press(",")
        assert not set(pictures(page)) & set(at_t0)
        page.keyboard.press(".")
        assert pictures(page) == at_t0
        expect(page.locator(".speed")).to_have_text("87 km/h")
        assert "accelerate" not in page.locator(".desk").text_content()

        type_answer(page, 1, "A truck ahead.")
        expect(card(page, 2)).to_contain_text("why are you going to accelerate slightly?")
        seek_to_end(page)
        assert step(page) == 45
        expect(page.locator(".held")).to_be_hidden()


def test_without_future_frames_the_picture_holds_and_a_ghost_drives_on(url, open_browser):
    page = open_browser()
    visit(page, url)
    type_answer(page, 1, "A free road.")
    page.locator(".controls[data-step='30']").wait_for()
    seek_to_end(page)
    expect(page.locator(".held")).to_be_visible()
    front, *others = pictures(page)
    page.keyboard.press(",")
    assert pictures(page)[0] != front
    assert pictures(page)[1:] == others


def test_typing_all_five_leads_past_the_withheld_scenario_and_a_reload_resumes(url, open_browser):
    page = open_browser()
    visit(page, url)
    page.keyboard.press("e")
    for number in range(1, 6):
        page.keyboard.type(f"no p r c {number}\n")  # keys that are shortcuts outside the field
    expect_state(page, 5, "saved")
    assert [text_of(page, number) for number in range(1, 6)] == [f"no p r c {n}" for n in range(1, 6)]
    page.keyboard.press("n")
    page.locator(".desk[data-scenario='3']").wait_for()
    page.get_by_text("中文").click()
    expect(card(page, 1)).to_contain_text("你注意到了什么")
    page.reload()
    expect(page.locator(".desk[data-scenario='3']")).to_contain_text("你注意到了什么")


def test_a_withheld_scenario_has_one_question_and_says_why(url, open_browser):
    page = open_browser()
    visit(page, f"{url}/answer?scenario=2")
    expect(page.locator(".card")).to_have_count(1)
    expect(page.locator(".panel")).to_contain_text("future is withheld")


def test_markup_stays_text_and_the_name_is_remembered(url, open_browser):
    page = open_browser()
    visit(page, f"{url}/answer?scenario=3")
    page.get_by_label("Your name").fill(MARKUP + "; 专家")
    with page.expect_request(lambda request: "bold" in (request.post_data or "")):
        page.keyboard.press("Enter")
    type_answer(page, 1, MARKUP)
    expect_state(page, 1, "saved")
    visit(page, f"{url}/answer?scenario=3")
    expect(page.get_by_label("Your name")).to_have_value(MARKUP + "; 专家")
    expect(card(page, 1).locator(".summary")).to_have_text(MARKUP)
    card(page, 1).locator(".head").click()
    expect(card(page, 1).locator("strong")).to_have_text(MARKUP)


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


def test_a_take_made_offline_is_not_called_saved_until_it_is(url, open_browser, green_light):
    page = open_browser(hears=green_light)
    visit(page, url)
    page.context.set_offline(True)
    record(page, 3)
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    expect_state(page, 1, "saving")
    page.context.set_offline(False)
    expect(card(page, 1).locator(".summary")).to_contain_text("green")


def test_a_take_cut_off_by_a_closed_tab_is_offered_on_return(url, open_browser, green_light):
    page = open_browser(hears=green_light)
    visit(page, url)
    with page.expect_response("**/chunks/6"):
        page.keyboard.press("Space")
    again = page.context.new_page()
    page.close()
    visit(again, url)
    again.get_by_role("button", name="Transcribe what was recorded").click()
    expect(card(again, 1).locator("textarea")).to_have_value(re.compile("green"))


def test_leaving_the_page_ends_the_take_and_keeps_it(url, project, open_browser, green_light):
    page = open_browser(hears=green_light)
    visit(page, url)
    with page.expect_response("**/chunks/5"):
        page.keyboard.press("Space")
    page.get_by_role("link", name="Release").click()
    assert eventually(lambda: projects.status(project)["answers"]) == 1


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


def test_a_take_outlives_a_killed_server(project, open_browser, green_light):
    import_rows(project, row())
    page = open_browser(hears=green_light)
    with serving(project.folder) as server:
        visit(page, server.url)
        with page.expect_response("**/chunks/0"):
            page.keyboard.press("Space")
        server.kill()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    with serving(project.folder, "--port", server.url.rpartition(":")[2]):
        page.wait_for_timeout(3000)
        page.keyboard.press("Space")
        expect(card(page, 1).locator(".summary")).to_contain_text("green")


def test_silence_is_no_answer(url, open_browser):
    page = open_browser(hears=wav(silence(3)))
    visit(page, url)
    record(page, 1)
    expect(card(page, 1).locator(".status")).to_have_text("Nothing heard")


def test_a_denied_microphone_is_explained(url, open_browser):
    page = open_browser(arguments=["--use-fake-device-for-media-stream", "--deny-permission-prompts"])
    visit(page, url)
    page.keyboard.press("Space")
    expect(page.get_by_role("alert")).to_contain_text("Allow it beside the address bar")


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


def test_a_real_microphone_stays_open_from_take_to_take(url, open_browser, tmp_path):
    daemon, pactl = require("pulseaudio"), require("pactl")
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"PULSE_SERVER": f"unix:{home}/socket", "HOME": home, "XDG_RUNTIME_DIR": home}
        modules = [
            f"module-native-protocol-unix socket={home}/socket auth-anonymous=1",
            "module-null-sink sink_name=room",
            "module-remap-source master=room.monitor source_name=microphone",  # Chromium ignores monitors
        ]
        command = [daemon, "-n", "--exit-idle-time=-1", *(f"--load={module}" for module in modules)]
        with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as pulse:
            try:
                eventually(
                    lambda: (
                        subprocess.run([pactl, "set-default-source", "microphone"], env=env).returncode == 0
                    )
                )
                page = open_browser(env=env)
                visit(page, url)
                for number, words in enumerate(["The light is green.", "I can turn left now."], start=1):
                    (tmp_path / "said.wav").write_bytes(wav(speak(words), silence(0.5)))
                    page.keyboard.press("Space")
                    expect_state(page, number, "recording")
                    subprocess.run(
                        [Path(pactl).with_name("paplay"), tmp_path / "said.wav"], env=env, check=True
                    )
                    page.keyboard.press("Space")
                expect(card(page, 1).locator(".summary")).to_contain_text("green")
                expect(card(page, 2).locator(".summary")).to_contain_text("left")
            finally:
                pulse.terminate()
