"""Uses the app in Chromium as a person would."""

import json

from playwright.sync_api import expect


def launch(playwright, chromium, arguments=(), size=(1440, 900), scheme="light", env=None):
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    browser = playwright.chromium.launch(executable_path=chromium, args=[only_loopback, *arguments], env=env)
    return browser.new_context(viewport={"width": size[0], "height": size[1]}, color_scheme=scheme)


def visit(page, url):
    page.goto(url)
    page.locator(".desk").wait_for()


def card(page, number):
    return page.locator(f".card[data-number='{number}']")


def expect_state(page, number, state):
    expect(card(page, number)).to_have_attribute("data-state", state)


def record(page, seconds):
    page.keyboard.press("Space")
    page.locator(".card[data-state=recording]").wait_for()
    page.wait_for_timeout(seconds * 1000)
    page.keyboard.press("Space")


def type_answer(page, number, text):
    card(page, number).locator(".head").click()
    card(page, number).locator("textarea").fill(text)
    page.keyboard.press("Enter")


def text_of(page, number):
    return card(page, number).locator("textarea").input_value()


def pixel(page, x_m, y_m):
    """Where the top view shows a place on the road."""
    canvas = page.locator(".top canvas[data-view]")
    view, box = json.loads(canvas.get_attribute("data-view")), canvas.bounding_box()
    u, v = view["origin_px"]
    return box["x"] + u - y_m * view["px_per_m"], box["y"] + v - x_m * view["px_per_m"]


def drag(page, start_m, *through_m):
    page.mouse.move(*pixel(page, *start_m))
    page.mouse.down()
    for point_m in through_m:
        page.mouse.move(*pixel(page, *point_m), steps=12)
    page.mouse.up()
