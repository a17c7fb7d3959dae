"""A model hub on loopback that serves the real whisper-tiny, and stalls halfway so that a test can look."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from huggingface_hub import snapshot_download

MODEL = "openai/whisper-tiny"
_COMMIT = "c" * 40


@contextmanager
def stalling():
    folder = Path(
        snapshot_download(MODEL, allow_patterns=["*config.json", "tokenizer.json", "model.safetensors"])
    )
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    tree = [
        {"type": "file", "path": n, "size": len(c), "oid": hashlib.sha1(c).hexdigest()}
        for n, c in files.items()
    ]
    info = {"id": MODEL, "sha": _COMMIT, "siblings": [{"rfilename": name} for name in files]}

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            listing = json.dumps(tree if "/tree/" in self.path else info).encode()
            content = files.get(self.path.rpartition("/")[2], listing)
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("ETag", hashlib.sha1(content).hexdigest())
            self.send_header("X-Repo-Commit", _COMMIT)
            self.end_headers()
            return content

        def do_GET(self):
            content = self.do_HEAD()
            self.wfile.write(content[:50_000_000])
            if rest := content[50_000_000:]:
                hub.resume.wait(60)
                self.wfile.write(rest)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        hub.url, hub.resume = f"http://127.0.0.1:{hub.server_port}", threading.Event()
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        try:
            yield hub
        finally:
            hub.resume.set()
            hub.shutdown()
