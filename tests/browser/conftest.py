from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from sqlmodel import SQLModel

from annotator.project import Project
from annotator.work import projects
from store.tables import Worker
from tests.support.browsing import MARKUP, fake_microphone, launch
from tests.support.programs import require
from tests.support.running import eventually, serving
from tests.support.samples import MISSING, import_rows, row, silence, speak, wav

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def lasting_server(tmp_path_factory):
    project = Project.open(tmp_path_factory.mktemp("served") / "project", create=True)
    with serving(project.folder) as server:
        server.project = project
        yield server


@pytest.fixture
def server(lasting_server):
    """With three scenarios and no work. Emptying its project takes a tenth of the time of starting anew."""
    project = lasting_server.project
    eventually(lambda: not projects.status(project)["takes_waiting"])
    with project.database.writing() as session:
        for table in reversed(SQLModel.metadata.sorted_tables):
            if table is not Worker.__table__:
                session.exec(table.delete())
    import_rows(project, row("1", 21), row("2", expert_like=MISSING), row("3", driving_instruction=MARKUP))
    return lasting_server


@pytest.fixture
def served(server):
    """The project behind url."""
    return server.project


@pytest.fixture
def url(server):
    return server.url


@pytest.fixture
def green_light():
    return wav(silence(0.5), speak("I can see a green light."))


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
                arguments = fake_microphone(tmp_path / "microphone.wav", loops=False)
            context = launch(playwright, chromium, **{"arguments": arguments} | options)
            browsers.callback(context.browser.close)
            context.on("page", watch)
            return context.new_page()

        yield open_browser
    assert faults == []
