"""Uses the app in Chromium as a person would."""

import json

from playwright.sync_api import expect

ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
MARKUP = '<img src=x onerror=alert(1)> **bold** :red[x] "quoted" $1$'
_GUIDE_SEEN = """if (location.host)
    for (const code of ["en", "es", "zh"]) localStorage[`longtail_guide_${code}`] = true"""
_SPACE_AT_FIRST_SOUND = """() => {
    const meter = document.querySelector(".record-bar meter");
    new MutationObserver((_, observer) => {
        if (meter.value < 0.5) return;
        observer.disconnect();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
    }).observe(meter, { attributes: true });
}"""


def launch(
    playwright,
    chromium,
    arguments=(),
    size=(1440, 900),
    scheme="light",
    env=None,
    locale="en-US",
    is_new=False,
):
    """is_new is a first visitor, who is shown the guide."""
    browser = playwright.chromium.launch(
        executable_path=chromium,
        args=[ONLY_LOOPBACK, *arguments],
        env=env,
        ignore_default_args=["--mute-audio"] if env else [],
    )
    viewport = {"width": size[0], "height": size[1]}
    context = browser.new_context(viewport=viewport, color_scheme=scheme, locale=locale)
    if not is_new:
        context.add_init_script(_GUIDE_SEEN)
    return context


def fake_microphone(path, *, loops=True):
    """Chromium's arguments for a microphone that plays a WAV file from the moment it is opened."""
    file = f"--use-file-for-fake-audio-capture={path}{'' if loops else '%noloop'}"
    return ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream", file]


def visit(page, url):
    page.goto(url)
    page.locator(".desk").wait_for()


def sign_in(page, link):
    page.goto(link)
    page.get_by_role("button").click()
    page.get_by_role("link", name="Account").wait_for()


def card(page, number):
    return page.locator(f".card[data-number='{number}']")


def expect_state(page, number, state):
    expect(card(page, number)).to_have_attribute("data-state", state)


def expect_open(page, scenario_id, number):
    expect(page.locator(f".desk[data-scenario='{scenario_id}'] .card[data-open=true]")).to_have_attribute(
        "data-number", str(number)
    )


def start_take(page):
    page.keyboard.press("Space")
    page.locator(".card[data-state=recording]").wait_for()


def open_microphone(page):
    """In a virtual room."""
    page.keyboard.press("m")
    expect(page.locator(".picker option", has_text="Remapped")).to_be_attached()
    page.keyboard.press("Enter")


def start_take_at_first_sound(page):
    """The key then comes after the speaker has begun."""
    page.evaluate(_SPACE_AT_FIRST_SOUND)


def record(page, seconds):
    start_take(page)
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
    (u, v), (along, across) = view["origin_px"], view["px_per_m"]
    return box["x"] + u - y_m * across, box["y"] + v - x_m * along


def drag(page, start_m, *through_m):
    page.mouse.move(*pixel(page, *start_m))
    page.mouse.down()
    for point_m in through_m:
        page.mouse.move(*pixel(page, *point_m), steps=12)
    page.mouse.up()
