"""The Answer page on the serving machine's own devices."""

import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect

from tests.support.browsing import card, expect_state, start_take, visit
from tests.support.running import serving
from tests.support.samples import import_rows, row, silence, speak, without_portaudio

OPEN_SOCKET = """new Promise((resolve) => {
    const socket = new WebSocket(`ws://${location.host}/api/machine-microphone`);
    [socket.onopen, socket.onclose] = [() => resolve("opened"), () => resolve("refused")];
})"""


@pytest.fixture
def url(project, room):
    import_rows(project, row())
    with serving(project.folder, **room.variables) as server:
        yield server.url


@contextmanager
def tunnel(url):
    """Forwards a port as `ssh -L` does: to the server, its user comes from loopback."""

    def copy(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as far:
                threading.Thread(target=copy, args=[far, self.request], daemon=True).start()
                copy(self.request, far)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as near:
        near.daemon_threads = True
        threading.Thread(target=near.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{near.server_address[1]}"
        near.shutdown()


def test_the_picker_offers_this_machines_devices_and_records_from_one(url, room, open_browser):
    page = open_browser()  # itself it has no microphone
    visit(page, url)
    page.keyboard.press("m")
    page.get_by_role("combobox", name="Microphone").select_option("machine:pulse")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.keyboard.press("Enter")
    start_take(page)
    room.say(silence(0.3), speak("I can see a green light."))
    page.keyboard.press("Space")
    expect(card(page, 1).locator(".summary")).to_contain_text("green")

    start_take(page)
    room.say(silence(0.4), speak("Because there is no traffic."))
    again = page.context.new_page()
    page.close()
    visit(again, url)
    expect_state(again, 2, "unfinished")
    again.keyboard.press("Enter")
    expect(card(again, 2).locator("textarea")).to_have_value(re.compile("no traffic"))


def test_someone_behind_a_tunnel_is_offered_none_and_gets_none(url, open_browser):
    page = open_browser()
    visit(page, url)
    assert page.evaluate(OPEN_SOCKET) == "opened"
    with tunnel(url) as remote_url:
        visit(page, remote_url)
        with page.expect_response("**/machine-microphones") as offered:
            page.keyboard.press("m")
        assert offered.value.json() == {"names": [], "problem": None}
        assert page.evaluate(OPEN_SOCKET) == "refused"
        page.close()


def test_without_portaudio_the_picker_says_what_to_install(project, open_browser, green_light, tmp_path):
    import_rows(project, row())
    page = open_browser(hears=green_light)
    with serving(project.folder, "--no-worker", **without_portaudio(tmp_path)) as server:
        visit(page, server.url)
        page.keyboard.press("m")
        expect(page.get_by_role("dialog")).to_contain_text("apt-get install libportaudio2")
        page.keyboard.press("Enter")
        start_take(page)
