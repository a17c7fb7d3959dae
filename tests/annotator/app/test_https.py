import re
import ssl
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from websockets.sync.client import connect

from annotator.app import certificates
from annotator.work import accounts
from store.errors import LongtailError
from store.vocabulary import Role
from tests.support.programs import require
from tests.support.running import eventually, free_port, is_listening, longtail, serving
from tests.support.samples import CHECKOUT, import_rows, row
from tests.support.team import EN, signed_in


@contextmanager
def nginx(folder, certificate, port, upstream):
    """With the manual's own recipe."""
    recipe = re.search(r"```nginx\n(.*?)```", (CHECKOUT / "docs/serving.md").read_text(), re.DOTALL)[1]
    for old, new in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/annotate/fullchain.pem": certificate.file,
        "/etc/ssl/annotate/privkey.pem": certificate.key_file,
        "http://127.0.0.1:8501": upstream,
    }.items():
        assert old in recipe
        recipe = recipe.replace(old, str(new))
    temporary = "".join(
        f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {temporary} {recipe} }}")
    with subprocess.Popen([require("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            eventually(lambda: is_listening(port))
            yield
        finally:
            process.terminate()


def work_over(url, project, certificate_file):
    trust = ssl.create_default_context(cafile=certificate_file)
    assert httpx.get(url, verify=trust).status_code == 401  # though there is no account yet
    accounts.add(project, "expert", [Role.EXPERT])
    client = signed_in(project, url, "expert", verify=trust, headers={"Origin": url})
    (cookie,) = client.cookies.jar
    assert cookie.secure
    slot, take_id = {"author": "expert", "scenario_id": "1", "language": EN, "number": 1}, "0" * 32
    assert client.post("/api/takes", json={"slot": slot, "take_id": take_id}).is_success
    assert client.put(f"/api/takes/{take_id}/chunks/0", content=bytes(3_000_000)).is_success
    assert client.get("/", headers={"Origin": "https://other.example"}).status_code == 403
    headers = {"Cookie": f"{cookie.name}={cookie.value}"}
    with connect(f"wss{url[5:]}/_stcore/stream", ssl=trust, origin=url, additional_headers=headers) as socket:
        assert socket.ping().wait(10)
    client.close()  # or the server would wait for its goodbye


def test_on_every_address_it_serves_https_with_a_certificate_that_it_keeps(project):
    import_rows(project, row("1"))
    with serving(project.folder, "--host", "0.0.0.0", "--self-signed", "--no-worker") as server:
        assert server.url.startswith("https://")
        work_over(
            f"https://127.0.0.1:{server.url.rpartition(':')[2]}",
            project,
            project.folder / "tls/certificate.pem",
        )
    kept = certificates.Certificate(
        project.folder / "tls/certificate.pem", project.folder / "tls/key.pem"
    ).fingerprint
    assert certificates.self_signed(project.folder / "tls", "localhost").fingerprint == kept
    assert certificates.self_signed(project.folder / "tls", "renamed.example").fingerprint != kept
    assert (project.folder / "tls/key.pem").stat().st_mode & 0o077 == 0


def test_the_manuals_nginx_recipe_works(project, tmp_path):
    import_rows(project, row("1"))
    certificate, port = certificates.self_signed(tmp_path / "tls", "127.0.0.1"), free_port()
    url = f"https://127.0.0.1:{port}"
    with (
        serving(project.folder, "--public-url", url, "--no-worker") as server,
        nginx(tmp_path, certificate, port, server.url),
    ):
        work_over(url, project, certificate.file)
        assert accounts.link(project, "expert").startswith(f"{url}/sign-in")
        assert httpx.get(server.url).status_code == 401


def test_a_given_certificate_is_checked_with_its_key(tmp_path):
    one, other = (certificates.self_signed(tmp_path / name, "localhost") for name in ("one", "other"))
    assert certificates.given(*one) == one
    for files in ((one.file, other.key_file), (one.file, None), (tmp_path / "absent.pem", None)):
        with pytest.raises(LongtailError, match=r"\.pem: not a certificate with its unencrypted key"):
            certificates.given(*files)


def test_a_public_url_without_https_is_refused(project):
    result = longtail(
        "--project", project.folder, "serve", "--public-url", "http://a.example", succeeds=False
    )
    assert "with HTTPS" in result.stderr
