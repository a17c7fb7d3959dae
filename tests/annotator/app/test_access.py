import uuid

import httpx
import pytest
from starlette.routing import Route
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from annotator.app import routes
from annotator.project import Project
from annotator.work import accounts, takes
from annotator.work.asking import Slot
from store.vocabulary import Role
from tests.support.running import serving
from tests.support.samples import import_rows, row
from tests.support.takes import card_of, spoken
from tests.support.team import EN, add_team, secret_of, signed_in

EVERYONE = "expert annotator reviewer admin"
# Written out here, so that a new route fails the walk until someone has decided who may use it.
ALLOWED = {
    EVERYONE: "frames playback road machine-microphones",
    "expert annotator reviewer": "leases",
    "expert": "sheet agenda answers answer-drafts confirmations skips action-changes takes "
    "chunks take-ends take-discards",
    "expert reviewer admin": "audio",
    "annotator reviewer": "board sketch motion trial",
    "annotator": "references reference-deletions reference-drafts",
    "reviewer": "docket verdicts corrections",
    "expert reviewer": "history restorations",
    "admin": "drive drive-moment drive-frame drive-adjustments cuts",
}
STREAMLIT = [
    "/",
    "/answer",
    "/_stcore/health",
    "/_stcore/host-config",
    "/_stcore/metrics",
    "/media/x",
    "/static/js/x.js",
    "/browser/x",
]


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    project = Project.open(tmp_path_factory.mktemp("team") / "project", create=True)
    import_rows(project, row("1"))
    add_team(project)
    with serving(project.folder, "--no-worker") as server:
        server.project = project
        server.client = lambda name: signed_in(project, server.url, name)
        yield server


def socket(team, client, path="/_stcore/stream"):
    cookie = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
    return connect(f"ws{team.url[4:]}{path}", additional_headers={"Cookie": cookie})


def test_every_route_is_walked_with_every_role_and_with_none(team):
    slot = Slot("expert", "1", EN, 1)
    take_id = spoken(team.project, slot, "words")
    frame = next(team.project.folder.glob("frames/*/*")).name
    places = {"take_id": take_id, "sequence": 0, "width_px": 438, "name": frame}
    work_of = {Role.EXPERT: "en", Role.ANNOTATOR: "references"}
    clients = {role: team.client(role) for role in Role} | {None: httpx.Client(base_url=team.url)}
    roles_of = {name: set(roles.split()) for roles, names in ALLOWED.items() for name in names.split()}

    for route in (route for route in routes.for_project(team.project) if isinstance(route, Route)):
        name, allowed = [part for part in route.path.split("/") if "{" not in part][-1], set()
        for role, client in clients.items():
            task = {"author": role, "scenario_id": "1", "language": "en", "number": 2, "action": "maintain"}
            body = task | {
                "slot": task,
                "take_id": take_id,
                "answer_id": card_of(team.project, slot)["answer"]["id"],
                "work": work_of.get(role, "review"),
                "sketch": {"control_points": [[50, 0]], "category": "crash"},
            }
            status = client.request(min(route.methods), route.path.format(**places), json=body).status_code
            assert status in ((200, 400, 403) if role else (401,)), (route.path, role)
            allowed |= {role} if role and status != 403 else set()
        assert allowed == roles_of.pop(name), route.path
    assert roles_of == {}


def test_streamlits_own_routes_and_sockets_need_sign_in(team):
    with httpx.Client(
        base_url=team.url, cookies={next(iter(team.client("admin").cookies)): "guess"}
    ) as nobody:
        assert {nobody.get(path).status_code for path in STREAMLIT} == {401}
        assert nobody.put("/_stcore/upload_file/a/b", content=b"file").status_code == 401
        with pytest.raises(InvalidStatus, match="403"):
            socket(team, nobody)
    with pytest.raises(InvalidStatus, match="403"):
        socket(team, team.client("admin"), "/api/machine-microphone")


def test_nobody_writes_under_another_name_or_touches_anothers_take(team):
    other, take_id = team.client("other"), uuid.uuid4().hex
    takes.begin(team.project, Slot("expert", "1", EN, 3), take_id)
    slot = {"author": "expert", "scenario_id": "1", "language": "en", "number": 3}
    typed = {
        "slot": slot,
        "text": "forged",
        "seen": {"answer_id": None, "take_id": None},
        "account": "expert",
    }
    assert other.post("/api/answers", json=typed).status_code == 401
    assert other.put(f"/api/takes/{take_id}/chunks/0", content=b"forged").status_code == 403
    assert other.get(f"/api/takes/{take_id}/audio").status_code == 403
    assert other.post("/api/take-discards", json={"take_id": take_id, "account": None}).status_code == 403
    assert takes.sound(team.project, take_id) == b""


def test_a_preview_does_not_spend_a_link_and_the_button_does(team):
    link = accounts.link(team.project, "expert")
    assert link.startswith(f"{team.url}/sign-in?")
    assert [httpx.request(method, link).status_code for method in ("HEAD", "GET", "GET")] == [200] * 3
    foreign = httpx.post(
        f"{team.url}/sign-in", data={"token": link}, headers={"Origin": "http://other.example"}
    )
    assert foreign.status_code == 403
    cookie = httpx.post(f"{team.url}/sign-in", data={"token": f" {link} "}).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert httpx.post(f"{team.url}/sign-in", data={"token": secret_of(link)}).status_code == 401
    assert "has been used" in httpx.get(link).text


@pytest.mark.parametrize(
    "end", [accounts.revoke, lambda project, name: accounts.edit(project, name, [Role.EXPERT], None)]
)
def test_revoking_or_a_change_of_role_closes_an_open_socket(team, end):
    name = accounts.add(team.project, uuid.uuid4().hex, [Role.ADMIN])
    client = team.client(name)
    with socket(team, client) as opened:
        end(team.project, name)
        with pytest.raises(ConnectionClosed):
            opened.recv(timeout=20)
    assert client.post("/api/drive", json={"drive": "any"}).status_code in (401, 403)
