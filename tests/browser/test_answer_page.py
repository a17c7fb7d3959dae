"""Watching, typing and moving about. Speaking is in test_speaking.py."""

import re

from playwright.sync_api import expect

from annotator.work import answers, reviews
from annotator.work.asking import Slot
from store.vocabulary import Language
from tests.support.browsing import MARKUP, card, expect_open, expect_state, text_of, type_answer, visit
from tests.support.running import eventually, serving
from tests.support.samples import images, import_rows, jpeg, row

WATCH_STEPS = """() => {
    const controls = document.querySelector(".controls");
    window.steps = [];
    const note = () => steps.at(-1) == controls.dataset.step || steps.push(Number(controls.dataset.step));
    new MutationObserver(note).observe(controls, { attributes: true });
}"""


def step(page):
    return int(page.locator(".controls").get_attribute("data-step"))


def seek_to_end(page):
    timeline = page.locator(".timeline canvas")
    timeline.click(position={"x": timeline.bounding_box()["width"] - 2, "y": 20})


def pictures(page):
    return page.locator(".tile:not(.top) canvas").evaluate_all("all => all.map(canvas => canvas.toDataURL())")


def test_six_views_play_in_step_and_the_future_waits_for_question_one(demo, open_browser):
    page = open_browser()
    with serving(demo.folder, "--no-worker") as server:
        visit(page, server.url)
        page.locator(".controls[data-step='20']").wait_for()
        seek_to_end(page)
        at_t0 = pictures(page)
        assert (step(page), len(set(at_t0))) == (20, 6)
        page.keyboard.press(",")
        assert not set(pictures(page)) & set(at_t0)
        page.keyboard.press(".")
        assert pictures(page) == at_t0
        expect(page.locator(".speed")).to_have_text("86 km/h")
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
    expect_open(page, "3", 1)
    leads = ["", *["(I'm going to maintain the current speed) ", "(I'm going to steer straight) "] * 2]
    expect(page.locator(".trace li")).to_have_text([f"{lead}no p r c {n}" for n, lead in enumerate(leads, 1)])
    expect(page.get_by_role("combobox")).to_have_value(re.compile("^3 ·"))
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


def test_each_question_loops_its_own_window(url, open_browser):
    page = open_browser()
    visit(page, url)
    type_answer(page, 1, "A free road.")
    card(page, 4).locator(".head").click()
    page.evaluate(WATCH_STEPS)
    page.wait_for_function("steps.length > 12")
    assert set(page.evaluate("steps")) == set(range(35, 46))


def test_a_camera_is_enlarged_with_sharper_frames(project, open_browser):
    import_rows(project, row(frames_camera_rear=images([jpeg("rear", (3504, 2272))])))
    page = open_browser()
    with serving(project.folder, "--no-worker") as server:
        visit(page, server.url)
        small = page.locator(".tile.rear").bounding_box()
        with page.expect_response("**/frames/1752/*") as sharp:
            page.keyboard.press("4")
        assert sharp.value.ok
        assert page.locator(".tile.rear").bounding_box()["width"] > 4 * small["width"]
        page.keyboard.press("Escape")
        assert page.locator(".tile.rear").bounding_box() == small


def test_keys_are_inert_while_an_input_method_composes(url, open_browser):
    page = open_browser()
    visit(page, f"{url}/answer?language=zh")
    keyboard = page.context.new_cdp_session(page)

    def press_for_the_input_method(key):
        keyboard.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229}
        )

    press_for_the_input_method("n")
    page.keyboard.press("e")
    keyboard.send("Input.imeSetComposition", {"text": "lvdeng", "selectionStart": 6, "selectionEnd": 6})
    for key in (" ", "1", "Enter", "Escape"):
        press_for_the_input_method(key)
    keyboard.send("Input.insertText", {"text": "绿灯"})
    expect_state(page, 1, "draft")
    expect(card(page, 1).locator("textarea")).to_be_focused()
    expect_open(page, "1", 1)
    assert (text_of(page, 1), page.locator(".enlarged").count()) == ("绿灯", 0)


def test_the_next_scenario_is_ready_without_the_server_and_the_toolbar_still_leads(url, open_browser):
    page = open_browser()
    visit(page, url)
    page.locator(".desk[data-next-ready=true]").wait_for()
    page.context.set_offline(True)
    page.keyboard.press("n")
    expect_open(page, "3", 1)
    assert "scenario=3" in page.url
    eventually(lambda: len(set(pictures(page))) == 6)
    page.context.set_offline(False)

    expect(page.get_by_role("combobox")).to_have_value(re.compile("^3 ·"))
    page.get_by_role("combobox").click()
    page.get_by_role("option", name="2 ·").click()
    expect_open(page, "2", 1)
    for scenario_id in "31":
        page.keyboard.press("ArrowUp")
        expect_open(page, scenario_id, 1)


def test_a_wrong_action_is_put_right_at_once_or_waits_for_a_reviewer(url, served, open_browser):
    answers.save(served, Slot("colleague", "1", Language.SPANISH, 3), "para seguir el carril")
    page = open_browser()
    visit(page, url)
    type_answer(page, 1, "A bend.")
    for number, phrase in ((2, "accelerate slightly"), (3, "steer slightly to the left")):
        page.keyboard.press("Escape")
        page.keyboard.press("a")
        page.keyboard.press("2")
        expect(card(page, number).locator("strong")).to_have_text(phrase)
        type_answer(page, number, "for a reason")
    expect_state(page, 2, "saved")
    expect_state(page, 3, "held")
    (change,) = reviews.waiting(served)["actions"]
    reviews.decide(served, "reviewer", [change["id"]], accept=True)
    expect_state(page, 3, "saved")
    page.get_by_text("Español").click()
    expect(card(page, 1)).to_contain_text("¿Qué observas?")
    expect(page.get_by_role("combobox")).to_have_value("1 · sigue recto")
    type_answer(page, 1, "Una curva.")
    expect(card(page, 2).locator("strong")).to_have_text("acelerar ligeramente")
    page.get_by_role("combobox").click()
    page.get_by_role("option", name="2 · sigue recto").click()
    expect_open(page, "2", 1)


def test_a_question_and_a_scenario_are_skipped_with_their_reasons(url, served, open_browser):
    page = open_browser()
    visit(page, url)
    page.keyboard.type("s3")
    expect_open(page, "1", 2)
    expect_state(page, 1, "skipped")
    page.keyboard.type("x4no 2 lanes match\n")
    expect_open(page, "3", 1)
    eventually(lambda: len(reviews.waiting(served)["skips"]) == 2)
    skips = [(skip["number"], skip["reason"], skip["note"]) for skip in reviews.waiting(served)["skips"]]
    assert skips == [(1, "cannot_tell", ""), (None, "other", "no 2 lanes match")]
    visit(page, url)
    expect_open(page, "3", 1)


def test_a_first_visit_has_a_guide_in_the_browsers_language(url, open_browser, green_light):
    page = open_browser(hears=green_light, is_new=True, locale="zh-CN")
    visit(page, url)
    guide = page.get_by_role("dialog")
    expect(guide).to_contain_text("（我要稍微向右转向）")
    expect(guide.get_by_role("option", name="Fake Audio Input 1")).to_be_attached()
    page.wait_for_function("document.querySelector('.guide meter').value > 0.5")
    page.keyboard.press("Enter")
    expect(guide).to_be_hidden()
    assert set(re.findall("[a-z]{3,}", page.locator(".desk").inner_text())) <= {"train"}
    page.reload()
    expect_open(page, "1", 1)
    expect(guide).to_be_hidden()
