"""A simulated expert, who sends what the Answer page would: over HTTP, and on Streamlit's socket."""

import http.client
import json
import random
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from annotator.work.recording import CHUNK_S

CHUNK_BYTES = 3000
TYPED_SHARE = 0.2


class Tab:
    """Streamlit's side of a page."""

    def __init__(self, address: str, cookie: str) -> None:
        self._socket = connect(
            f"ws://{address}/_stcore/stream", additional_headers={"Cookie": cookie}, max_size=None
        )
        self.fragment_id = ""

    def run(self, page: str, query: dict[str, str], fragment_id: str = "") -> None:
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = page, urlencode(query)
        message.rerun_script.fragment_id = fragment_id
        self._socket.send(message.SerializeToString())
        while not (reply := ForwardMsg.FromString(self._socket.recv())).HasField("script_finished"):
            assert not reply.delta.new_element.HasField("exception"), reply
            self.fragment_id = reply.auto_rerun.fragment_id or self.fragment_id

    def close(self) -> None:
        self._socket.close()


class Expert:
    def __init__(self, address: str, cookie: str, name: str, language: str, ends_at: float) -> None:
        self.timings: dict[str, list[tuple[float, float]]] = defaultdict(list)  # when, and for how long
        self.chunk_counts: dict[str, int] = {}
        self.texts: dict[tuple[str, int], str] = {}
        self.given_ids: list[str] = []
        self._address, self._cookie, self._ends_at = address, cookie, ends_at
        self._task = {"author": name, "language": language, "desk": uuid.uuid4().hex}
        self._random, self._own, self._tab_turn = random.Random(name), threading.local(), threading.Lock()
        self._open_id = self._next_id = ""

    def work(self, delay_s: float) -> None:
        time.sleep(delay_s)
        self._tab = Tab(self._address, self._cookie)
        self._look("pick")
        polls = [
            threading.Thread(target=self._repeat, args=poll)
            for poll in ((10, self._sheet), (30, self._sheet), (10, self._look), (30, self._count))
        ]
        self._arrive()
        for poll in polls:
            poll.start()
        while self._answer_all():
            self._arrive()
        for poll in polls:
            poll.join()
        self._tab.close()

    def _arrive(self) -> None:
        self._open_id = self._next_id
        self.given_ids.append(self._open_id)
        self._look("pick")
        self._sheet()
        frames = self._ask("prefetch", "playback", {"scenario_id": self._next_id})["frames"]
        for names in frames.values():
            self._request("prefetch", "GET", f"frames/438/{names[0]}", None)
        with self._tab_turn:
            self._timed("toolbar", lambda: self._tab.run("answer", {"scenario": self._open_id}))

    def _answer_all(self) -> bool:
        for number in range(1, 6):
            if time.monotonic() > self._ends_at:
                return False
            slot = self._task | {"scenario_id": self._open_id, "number": number}
            take_id = self._speak(slot)
            if self._random.random() < TYPED_SHARE:
                text = uuid.uuid4().hex
                self._ask(
                    "save",
                    "answers",
                    {"slot": slot, "text": text, "seen": {"answer_id": None, "take_id": take_id}},
                )
                self.texts[self._open_id, number] = text
            self._sheet()
            time.sleep(self._random.uniform(0, 1))
        return True

    def _speak(self, slot: dict[str, Any]) -> str:
        take_id, count, started = uuid.uuid4().hex, self._random.randint(8, 16), time.monotonic()
        self._ask("save", "takes", {"slot": slot, "take_id": take_id})
        for sequence in range(count):
            time.sleep(max(0, started + CHUNK_S * (sequence + 1) - time.monotonic()))
            self._request(
                "chunk", "PUT", f"takes/{take_id}/chunks/{sequence}", self._random.randbytes(CHUNK_BYTES)
            )
        self._ask("save", "take-ends", {"take_id": take_id, "chunk_count": count})
        self.chunk_counts[take_id] = count
        return take_id

    def _repeat(self, pause_s: float, act: Callable[[], None]) -> None:
        while time.monotonic() + pause_s < self._ends_at:
            time.sleep(pause_s)
            act()

    def _sheet(self) -> None:
        self._ask("sheet", "sheet", self._task | {"scenario_id": self._open_id})

    def _look(self, kind: str = "renewal") -> None:
        open_id = self._open_id
        next_id = self._ask(kind, "agenda", self._task | {"scenario_id": open_id})["next_id"]
        if open_id == self._open_id:
            self._next_id = next_id

    def _count(self) -> None:
        with self._tab_turn:
            self._timed("count", lambda: self._tab.run("answer", {}, self._tab.fragment_id))

    def _ask(self, kind: str, path: str, body: dict[str, Any]) -> Any:
        return json.loads(self._request(kind, "POST", path, json.dumps(body).encode()))

    def _request(self, kind: str, method: str, path: str, body: bytes | None) -> bytes:
        # The server closes a connection after five idle seconds.
        if time.monotonic() - getattr(self._own, "used_at", 0) > 4:
            self._own.connection = http.client.HTTPConnection(self._address)

        def send() -> bytes:
            self._own.connection.request(method, f"/api/{path}", body, {"Cookie": self._cookie})
            response = self._own.connection.getresponse()
            content, self._own.used_at = response.read(), time.monotonic()
            assert response.status == 200, content
            return content

        return self._timed(kind, send)

    def _timed(self, kind: str, act: Callable[[], Any]) -> Any:
        started = time.monotonic()
        result = act()
        self.timings[kind].append((started, time.monotonic() - started))
        return result
