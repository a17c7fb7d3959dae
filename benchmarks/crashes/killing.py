"""The kill, and what must hold after every one."""

import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from annotator.project import Project
from annotator.work import projects
from tests.support.running import eventually

IDLE = "outside the work"


class LossError(Exception):
    pass


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise LossError(otherwise)


def kill(process: subprocess.Popen) -> None:
    """With SIGKILL, and only the process itself: its children must end on their own."""
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    try:
        eventually(lambda: not any(map(_runs, children)))
    finally:
        for orphan in filter(_runs, children):
            orphan.kill()


@contextmanager
def opened(folder: Path) -> Iterator[Project]:
    """Leave it before a kill: only with no other connection open must SQLite recover from its log."""
    project = projects.open_project(folder)
    with closing(project.database) as database:
        expect(database.run_alone("PRAGMA integrity_check") == ("ok",), f"{folder}: the database is damaged")
        expect(not database.run_alone("PRAGMA foreign_key_check"), f"{folder}: a row has lost its parent")
        yield project


def _runs(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
