import signal
import sys
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from annotator.project import Project
from store import workers
from tests.support.running import LONGTAIL, eventually, longtail, server, serving
from tests.support.samples import CHECKOUT, import_rows, row

SHEET = {"author": "expert", "scenario_id": "0000001", "language": "en"}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    project = Project.open(tmp_path_factory.mktemp("served") / "project", create=True)
    import_rows(project, row())
    with serving(project.folder, "--no-worker") as process:
        yield process.url


def worker_of(project):
    with project.database.reading() as session:
        return workers.latest(session)


def test_it_listens_on_loopback_and_answers_its_own_pages(url):
    assert url.startswith("http://127.0.0.1:")
    response = httpx.post(f"{url}/api/sheet", json=SHEET, headers={"Origin": url})
    assert len(response.json()["questions"]) == 5
    assert response.headers["X-Frame-Options"] == "SAMEORIGIN"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused(url, headers):
    assert httpx.get(url, headers=headers).status_code == 403
    assert httpx.post(f"{url}/api/sheet", json=SHEET, headers=headers).status_code == 403


@pytest.mark.parametrize("header", ["X-Forwarded-For", "Forwarded", "X-Real-IP", "Via", "X-Forwarded-Host"])
def test_a_proxied_request_needs_sign_in_even_without_accounts(url, header):
    assert httpx.post(f"{url}/api/sheet", json=SHEET, headers={header: "127.0.0.1"}).status_code == 401


def test_a_foreign_origin_gets_no_websocket(url):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws{url[4:]}/_stcore/stream", origin="http://other.example").close()


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("sheet", SHEET | {"language": "de"}, "language"),
        ("sheet", SHEET | {"scenario_id": "9"}, "no scenario '9'"),
        ("motion", SHEET | {"sketch": {"control_points": [[1, 2, 3]]}}, "control_points.0"),
        ("references", SHEET | {"sketch": {"control_points": [[30, 0]]}}, "Choose a category"),
        ("take-ends", {"take_id": "0" * 32}, "no take"),
        ("answers", [], "object"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(url, path, body, cause):
    response = httpx.post(f"{url}/api/{path}", json=body)
    assert response.status_code == 400
    assert cause in response.json()["problem"]


def test_other_addresses_are_refused_before_listening(project):
    result = longtail("--project", project.folder, "serve", "--host", "0.0.0.0", succeeds=False)
    assert "Plain HTTP is only for this machine" in result.stderr


def test_a_taken_port_is_named(url, project):
    port = url.rpartition(":")[2]
    assert (
        port
        in longtail(
            "--project", project.folder, "serve", "--port", port, program=LONGTAIL, succeeds=False
        ).stderr
    )


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_worker_ends_with_the_server(project, ending):
    with serving(project.folder) as process:
        eventually(lambda: worker_of(project))
        process.send_signal(ending)
        process.stdout.read()  # returns only when the worker, which shares the pipe, is gone too
        assert process.wait() == (0 if ending == signal.SIGINT else -ending)


def test_streamlit_run_works_in_the_checkout(project):
    import_rows(project, row())
    command = [Path(sys.executable).with_name("streamlit"), "run"]
    with server(command, CHECKOUT, LONGTAIL_PROJECT=str(project.folder)) as process:
        assert httpx.post(f"{process.url}/api/sheet", json=SHEET).is_success
        assert httpx.get(process.url, headers={"Host": "rebound.example"}).status_code == 403
