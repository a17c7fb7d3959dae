"""A stand-in for the Hub on loopback, written from what huggingface_hub sends for an LFS upload."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPO = "lab/drives"
_API = f"/api/datasets/{REPO}"


def git_id(content):
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


class Hub:
    """Holds the one dataset REPO."""

    def __init__(self):
        self.is_private = None  # until it is created
        self.revisions, self.tags, self.blobs = {"main": {}}, [], {}
        self.received = []  # every large file, as often as it came
        self.accepts = float("inf")  # so many large files, and refuses the rest
        self.ignored = []  # files that its .gitignore names
        self.commit_sizes = []  # in files

    def answer(self, method, path, body):
        if path == "/api/repos/create":
            status = 200 if self.is_private is None else 409
            if status == 200:
                self.is_private = json.loads(body)["visibility"] == "private"
            return status, {"url": f"{self.url}/datasets/{REPO}"}
        if path == "/api/validate-yaml":
            return 200, {}
        if path.startswith("/blobs/"):
            if len(self.received) >= self.accepts:
                return 400, {"error": "the line broke"}
            assert hashlib.sha256(body).hexdigest() == path.removeprefix("/blobs/")
            self.blobs[path.removeprefix("/blobs/")] = body
            self.received.append(path)
            return 200, {}
        if path == f"/datasets/{REPO}.git/info/lfs/objects/batch":
            return 200, {"objects": list(map(self._ticket, json.loads(body)["objects"]))}
        kind, revision = re.fullmatch(f"{_API}/?([a-z]*)/?(.*)", path).groups()
        return 200, getattr(self, f"_{method.lower()}_{kind or 'info'}")(revision, body)

    def _ticket(self, blob):
        upload = {"actions": {"upload": {"href": f"{self.url}/blobs/{blob['oid']}"}}}
        return blob if blob["oid"] in self.blobs else blob | upload

    def _get_info(self, _revision, _body):
        return {"id": REPO, "private": self.is_private}

    def _get_refs(self, _revision, _body):
        tags = [{"name": tag, "ref": f"refs/tags/{tag}", "targetCommit": "0" * 40} for tag in self.tags]
        return {"branches": [], "converts": [], "tags": tags}

    def _get_tree(self, revision, _body):
        files = self.revisions[revision].items()
        return [
            {"type": "file", "path": path, "size": len(content), "oid": git_id(content)}
            for path, content in files
        ]

    def _post_preupload(self, _revision, body):
        paths = (file["path"] for file in json.loads(body)["files"])
        modes = {path: "lfs" if path.endswith(".parquet") else "regular" for path in paths}
        return {
            "files": [
                {"path": path, "uploadMode": mode, "shouldIgnore": path in self.ignored}
                for path, mode in modes.items()
            ]
        }

    def _post_commit(self, _revision, body):
        files = dict(self.revisions["main"])
        self.commit_sizes.append(len(body.splitlines()) - 1)
        for line in map(json.loads, body.splitlines()):
            value = line["value"]
            if line["key"] == "deletedFile":
                del files[value["path"]]
            elif line["key"] != "header":
                files[value["path"]] = (
                    self.blobs[value["oid"]] if "oid" in value else base64.b64decode(value["content"])
                )
        self.revisions["main"] = self.revisions[commit := git_id(body)] = files
        return {"commitUrl": f"{self.url}/datasets/{REPO}/commit/{commit}", "commitOid": commit}

    def _post_tag(self, revision, body):
        self.tags.append(json.loads(body)["tag"])
        self.revisions[self.tags[-1]] = self.revisions[revision]
        return {}

    def _put_settings(self, _revision, body):
        self.is_private = json.loads(body)["visibility"] == "private"
        return {}


@contextmanager
def standing_in():
    """Yields a Hub, whose variables point the client at it."""
    hub, turn = Hub(), threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with turn:
                status, answer = hub.answer(self.command, self.path.partition("?")[0], body)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        do_GET = do_POST = do_PUT = respond  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        hub.url = f"http://127.0.0.1:{server.server_port}"
        hub.variables = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "stand-in", "HF_HUB_DISABLE_XET": "1"}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield hub
        server.shutdown()
