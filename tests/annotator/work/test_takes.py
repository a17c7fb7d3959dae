from datetime import timedelta

import pytest

from annotator.speech.worker import Transcribing
from annotator.work import projects, sheets, takes
from annotator.work.asking import Slot
from store import takes as queue
from store import workers
from store.errors import LongtailError
from store.tables import Worker
from store.vocabulary import Language
from tests.support.samples import import_rows, row, silence, speak, wav

SLOTS = [Slot("expert", "0000001", Language.ENGLISH, number) for number in range(1, 6)]


@pytest.fixture
def desk(either_project):
    import_rows(either_project, row())
    return either_project


def cards(project):
    return sheets.sheet(project, "expert", "0000001", Language.ENGLISH)["questions"]


def lease(project, worker_id):
    with project.database.writing() as session:
        workers.report(session, Worker(id=worker_id, model="model"))
        take = queue.lease(session, worker_id)
        return take and take.id


def let_die(project, worker_id):
    with project.database.writing() as session:
        session.get(Worker, worker_id).seen_at -= workers.LEASE + timedelta(seconds=1)


def test_requests_may_repeat_and_chunks_come_in_any_order(desk):
    for _ in range(2):
        takes.begin(desk, SLOTS[0], "take")
        for sequence in (2, 0, 1, 0):
            takes.add_chunk(desk, "take", sequence, b"abc"[sequence : sequence + 1])
        takes.end(desk, "take", 3)
    with desk.database.reading() as session:
        assert queue.audio(session, "take") == b"abc"
    assert projects.status(desk)["takes_waiting"] == 1


def test_a_take_with_a_gap_cannot_end(desk):
    takes.begin(desk, SLOTS[0], "take")
    for sequence in (0, 2):
        takes.add_chunk(desk, "take", sequence, b"x")
    with pytest.raises(LongtailError, match="Piece 2"):
        takes.end(desk, "take", 3)


def test_a_take_ended_from_another_tab_is_heard_again_when_the_rest_arrives(desk):
    takes.begin(desk, SLOTS[0], "take")
    takes.add_chunk(desk, "take", 0, b"a")
    takes.end(desk, "take")
    assert lease(desk, "first") == "take"
    takes.add_chunk(desk, "take", 1, b"b")
    takes.end(desk, "take", 2)
    assert lease(desk, "second") == "take"


def test_a_lease_holds_while_its_worker_lives(desk):
    take_id = takes.add_whole(desk, SLOTS[0], b"audio")
    assert (lease(desk, "first"), lease(desk, "second")) == (take_id, None)
    let_die(desk, "first")
    assert lease(desk, "second") == take_id


def test_a_take_that_kills_its_workers_does_not_block_the_rest(desk):
    deadly, harmless = (takes.add_whole(desk, slot, b"audio") for slot in SLOTS[:2])
    for attempt in range(queue.MAX_ATTEMPTS):
        assert lease(desk, f"worker {attempt}") == deadly
        let_die(desk, f"worker {attempt}")
    assert lease(desk, "survivor") == harmless
    assert cards(desk)[0]["take"]["state"] == "failed"


def test_the_worker_gets_past_damaged_and_silent_takes(desk, transcriber):
    recordings = [b"not audio", wav(silence(2)), wav(speak("I can see a green light."))]
    for slot, recording in zip(SLOTS, recordings, strict=False):
        takes.add_whole(desk, slot, recording)
    worker = Transcribing(desk)
    assert [worker.transcribe_next(transcriber) for _ in range(4)] == [True, True, True, False]
    assert [card["take"]["state"] for card in cards(desk)[:3]] == ["failed", "nothing_heard", "transcribed"]
    assert [card["answer"] for card in cards(desk)[:2]] == [None, None]
    assert "green" in cards(desk)[2]["answer"]["text"]
