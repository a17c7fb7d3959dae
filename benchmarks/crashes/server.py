"""Kills the server while people save. As pages do, they send the next server what got no answer."""

import itertools
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import httpx
from sqlmodel import select

from annotator.project import Project
from annotator.work import accounts
from benchmarks.crashes import worker
from benchmarks.crashes.killing import IDLE, expect, kill, opened
from store.tables import Answer, Chunk, Reference
from store.vocabulary import QUESTION_NUMBERS, Role, TakeState
from tests.support.running import LONGTAIL, eventually, free_port, server
from tests.support.takes import stored_takes
from tests.support.team import signed_in

CHUNK_BYTES = 8000
Fact = tuple[Any, ...]


class Save(NamedTuple):
    path: str
    body: dict[str, Any] | bytes
    fact: Fact  # which the project must hold, once, after the server has answered


class Person:
    def __init__(self, client: httpx.Client, saves: Iterator[Save]) -> None:
        self.acknowledged: list[Fact] = []
        self.is_served = threading.Event()  # by the present server
        self._client, self._saves, self._unanswered = client, saves, next(saves)

    def work(self) -> float:
        """Until the server is gone. Returns when the request was sent that it never answered."""
        while True:
            (path, body, fact), sent_at = self._unanswered, time.monotonic()
            try:
                if isinstance(body, bytes):
                    response = self._client.put(f"/api/{path}", content=body)
                else:
                    response = self._client.post(f"/api/{path}", json=body)
            except httpx.TransportError:
                self.is_served.clear()
                return sent_at
            expect(response.is_success, f"{path} was refused: {response.text}")
            self.acknowledged.append(fact)
            self.is_served.set()
            self._unanswered = next(self._saves)


def kills(scratch: Path, count: int, random: Random) -> Iterator[str]:
    folder, people = worker.new_project(scratch), []
    command = [LONGTAIL, "--project", folder, "serve", "--port", str(free_port())]
    for _ in range(count):
        with ThreadPoolExecutor(8) as pool, server(command, scratch) as victim:
            eventually(lambda: _answers(victim.url))
            people = people or _sign_in(folder, victim.url)
            working = [pool.submit(person.work) for person in people]
            for person in people:
                person.is_served.wait(60)
            time.sleep(random.uniform(0, 1))
            killed_at = time.monotonic()
            kill(victim)
            is_busy = min(one.result() for one in working) < killed_at
        yield "with saves on their way" if is_busy else IDLE
        with opened(folder) as project:
            held = Counter(_facts(project))
        acknowledged = [fact for person in people for fact in person.acknowledged]
        for fact in acknowledged:
            expect(held[fact] == 1, f"acknowledged, but stored {held[fact]} times: {fact!r:.200}")
    with worker.running(folder), opened(folder) as project:
        worker.expect_one_transcript_each(project)
    kinds = Counter(fact[0] for fact in acknowledged)
    print(f"  acknowledged and found: {', '.join(f'{n:,} {kind}' for kind, n in kinds.items())}")


def _sign_in(folder: Path, url: str) -> list[Person]:
    jobs = {"expert-1": _speak, "expert-2": _speak, "expert-3": _type, "annotator-1": _draw}
    with opened(folder) as project:
        for name in jobs:
            accounts.add(project, name, [Role(name.partition("-")[0])])
        return [Person(signed_in(project, url, name, timeout=60), job(name)) for name, job in jobs.items()]


def _answers(url: str) -> bool:
    try:
        return bool(httpx.get(f"{url}/sign-in"))
    except httpx.TransportError:
        return False


def _slots(name: str) -> Iterator[dict[str, Any]]:
    for number in itertools.cycle(QUESTION_NUMBERS):
        yield {"author": name, "scenario_id": "1", "language": "en", "number": number}


def _speak(name: str) -> Iterator[Save]:
    sound, random = worker.speech(), Random(name)
    chunks = [sound[start : start + CHUNK_BYTES] for start in range(0, len(sound), CHUNK_BYTES)]
    for slot in _slots(name):
        take_id = random.randbytes(16).hex()
        yield Save("takes", {"slot": slot, "take_id": take_id}, ("takes begun", take_id))
        for sequence, chunk in enumerate(chunks):
            yield Save(f"takes/{take_id}/chunks/{sequence}", chunk, ("chunks", take_id, sequence, chunk))
        yield Save("take-ends", {"take_id": take_id, "chunk_count": len(chunks)}, ("takes ended", take_id))


def _type(name: str) -> Iterator[Save]:
    """Over text that they have not seen too, where both versions are to be kept."""
    for count, slot in enumerate(_slots(name)):
        text, seen = f"reason {count}: 前方有行人, ¿verdad?", {"answer_id": None, "take_id": None}
        yield Save("answers", {"slot": slot, "text": text, "seen": seen}, ("typed answers", text))


def _draw(name: str) -> Iterator[Save]:
    for count in itertools.count():
        end_m = (40.0, 2 + count / 128)
        sketch = {"category": "off_road", "control_points": [end_m], "speed": {"preset": "keep"}}
        body = {"author": name, "scenario_id": "1", "sketch": sketch}
        yield Save("references", body, ("references", *end_m))


def _facts(project: Project) -> Iterator[Fact]:
    for take in stored_takes(project):
        yield "takes begun", take.id
        if take.state is not TakeState.RECORDING:
            yield "takes ended", take.id
    with project.database.reading() as session:
        for chunk in session.exec(select(Chunk.take_id, Chunk.sequence, Chunk.audio)):
            yield "chunks", *chunk
        for text in session.exec(select(Answer.text).where(Answer.origin == "typed")):
            yield "typed answers", text
        for points in session.exec(select(Reference.control_points)):
            yield "references", *points[0]
