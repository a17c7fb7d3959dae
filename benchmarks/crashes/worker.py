"""Kills a worker while it transcribes. Its successor must finish every take, once."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from random import Random

import sqlalchemy as sa
from sqlmodel import select

from annotator.project import Project
from annotator.work import projects, takes
from annotator.work.asking import Slot
from benchmarks.crashes.killing import IDLE, expect, kill, opened
from store.tables import Answer, Take
from store.vocabulary import QUESTION_NUMBERS, Language, TakeState
from tests.support.running import eventually
from tests.support.samples import import_rows, row, speak, wav
from tests.support.takes import stored_takes


def kills(scratch: Path, count: int, random: Random) -> Iterator[str]:
    folder = new_project(scratch)
    with ExitStack() as workers:
        victim = workers.enter_context(running(folder))
        for turn in range(count):
            with opened(folder) as project:
                for number in QUESTION_NUMBERS:
                    takes.add_whole(project, Slot(f"expert-{turn}", "1", Language.ENGLISH, number), speech())
                eventually(lambda: _is_transcribing(project), 120)
            time.sleep(random.uniform(0, 0.6))
            kill(victim)
            with opened(folder) as project:
                yield "while it held a take" if _is_transcribing(project) else IDLE
                victim = workers.enter_context(running(folder))
                expect_one_transcript_each(project)
                is_whole = (takes.sound(project, take.id) == speech() for take in stored_takes(project))
                expect(all(is_whole), "a take's audio has changed")


def new_project(scratch: Path) -> Path:
    project = Project.open(scratch / "project", create=True)
    import_rows(project, row("1"))
    project.database.close()
    return project.folder


@cache
def speech() -> bytes:
    return wav(speak("A cyclist is crossing the road."))


@contextmanager
def running(folder: Path) -> Iterator[subprocess.Popen]:
    """As the server starts one. It ends when its input is closed."""
    command = [sys.executable, "-m", "annotator.speech.worker", folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        yield process


def expect_one_transcript_each(project: Project) -> None:
    """Of the finished takes, once a worker has emptied the queue."""
    eventually(lambda: not projects.status(project)["takes_waiting"], 600)
    spoken = select(Answer.take_id, sa.func.count()).where(Answer.origin == "spoken").group_by(Answer.take_id)
    with project.database.reading() as session:
        counts = dict(session.exec(spoken).all())
    for take in stored_takes(project):
        if take.state is not TakeState.RECORDING:
            is_once = take.transcript and not take.earlier_transcripts and counts.get(take.id) == 1
            expect(is_once, f"this take has not exactly one transcript: {take!r}")


def _is_transcribing(project: Project) -> bool:
    leased = select(Take.id).where(Take.state == TakeState.WAITING, Take.worker_id.is_not(None))
    with project.database.reading() as session:
        return session.exec(leased).first() is not None
