from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browsing import launch
from tests.support.programs import require

expect.set_options(timeout=20_000)


@pytest.fixture
def open_browser(tmp_path):
    """Gives a new Chromium's page. The test fails if a script fails or anything asks another machine."""
    chromium, faults = require("chromium"), []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "request",
            lambda r: r.url.startswith(("http://127.0.0.1", "blob:", "data:")) or faults.append(r.url),
        )

    with sync_playwright() as playwright, ExitStack() as browsers:

        def open_browser(hears=None, **options):
            """hears is a WAV that the fake microphone plays once, from the first take on."""
            arguments = ["--use-fake-ui-for-media-stream"]
            if hears:
                (tmp_path / "microphone.wav").write_bytes(hears)
                fake_audio = f"--use-file-for-fake-audio-capture={tmp_path}/microphone.wav%noloop"
                arguments += ["--use-fake-device-for-media-stream", fake_audio]
            context = launch(playwright, chromium, **{"arguments": arguments} | options)
            browsers.callback(context.browser.close)
            context.on("page", watch)
            return context.new_page()

        yield open_browser
    assert faults == []
