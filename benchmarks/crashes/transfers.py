"""Kills imports and exports, at moments spread over the time that an unbroken one takes."""

import hashlib
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import sqlalchemy as sa
from sqlmodel import SQLModel

from annotator.project import Project
from annotator.work import releases
from annotator.work.editions import Edition
from benchmarks.crashes.killing import IDLE, expect, kill, opened
from store import scenarios
from tests.support.running import LONGTAIL
from tests.support.samples import CAMERAS, TRACE, drive, images, import_files, jpeg, row, write
from tests.support.team import answer_all

SCENARIOS = 24
FRAME_PX = (1000, 640)  # wide enough to get a preview


def import_kills(scratch: Path, count: int, random: Random) -> Iterator[str]:
    source, folder = _parquet(scratch), scratch / "project"
    job = _Job(["--project", folder, "import", source], has_begun=(folder / "longtail.toml").exists)
    job.run_unbroken()
    with opened(folder) as project:
        whole = _rows(project), _digests(folder / "frames"), _digests(folder / "previews")
    for _ in range(count):
        job.kill_midway(random, prepare=lambda: shutil.rmtree(folder))
        has_frames = (folder / "frames").exists()
        with opened(folder) as project:
            with project.database.reading() as session:
                stored_count, names = scenarios.count(session), scenarios.frame_names(session)
            expect(all(map(project.frames.has, names)), "a stored scenario lacks a frame")
            expect(not import_files(project, source).problems, "the import does not resume")
            expect(_rows(project) == whole[0], "a resumed import stores other rows than an unbroken one")
        expect(not (odd := _digests(folder / "frames") ^ whole[1]), f"frames differ after resuming: {odd}")
        # A preview that is missing is made when it is first shown.
        expect(not (odd := _digests(folder / "previews") - whole[2]), f"stray or damaged previews: {odd}")
        if stored_count == SCENARIOS:
            yield IDLE
        else:
            yield "among the rows" if has_frames else "while it made the project"


def export_kills(scratch: Path, count: int, random: Random) -> Iterator[str]:
    folder, release = scratch / "project", scratch / "out" / "release"
    project = Project.open(folder, create=True)
    import_files(project, _parquet(scratch))
    releases.export(project, release)
    project.database.close()
    (notes := release / "notes.txt").write_text("put here by a person")
    old: set[tuple[str, str]] = set()

    def released() -> set[tuple[str, str]]:
        return {file for file in _digests(release) if file[0] != notes.name}

    def is_staging() -> bool:
        return list(release.parent.iterdir()) != [release]

    def work_on() -> None:
        nonlocal old
        old = released()
        with opened(folder) as project:
            answer_all(project, "expert-1", "1", text=f"reason {random.random()}")

    job = _Job(["--project", folder, "export", release, "--tables"], has_begun=is_staging)
    work_on()
    job.run_unbroken()
    for _ in range(count):
        job.kill_midway(random, prepare=work_on)
        found, was_staging = released(), is_staging()
        with opened(folder) as project:
            releases.export(project, release, Edition(has_tables=True))
        expect(released() != old, "the next export does not bring the new work")
        expect(found in (old, released()), "the release is neither the whole old one nor the whole new one")
        expect(notes.exists() and not is_staging(), "the next export does not tidy up")
        if found == old:
            yield "while it wrote the new release"
        else:
            yield "while it dropped the old one" if was_staging else IDLE


class _Job:
    """A command, whose work lasts from the first sign of it on the disk to its report."""

    def __init__(self, arguments: list[Any], has_begun: Callable[[], bool]) -> None:
        self._arguments, self._has_begun, self._duration_s = arguments, has_begun, 0.0

    def run_unbroken(self) -> None:
        with self._begun() as process:
            started = time.monotonic()
            process.stdout.readline()
            self._duration_s = time.monotonic() - started
            expect(process.wait() == 0, f"{self._arguments} failed")

    def kill_midway(self, random: Random, prepare: Callable[[], None]) -> None:
        """A run that is over before its moment does not count."""
        while True:
            prepare()
            with self._begun() as process:
                moment_s = random.uniform(0, self._duration_s)
                try:
                    expect(process.wait(moment_s) == 0, f"{self._arguments} failed")
                except subprocess.TimeoutExpired:
                    return kill(process)
                self._duration_s = moment_s

    @contextmanager
    def _begun(self) -> Iterator[subprocess.Popen]:
        command = [LONGTAIL, *self._arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not self._has_begun():
                time.sleep(0.005)
            yield process


def _parquet(scratch: Path) -> Path:
    def one(id_: str) -> dict[str, Any]:
        frames = {
            f"frames_camera_{camera}": images(jpeg(f"{id_} {camera} {n}", FRAME_PX) for n in range(2))
            for camera in CAMERAS
        }
        return row(id_, spanish=TRACE, crash=drive(14)[1], **frames)

    return write(scratch / "train-00000-of-00001.parquet", [one(str(n)) for n in range(SCENARIOS)])


def _rows(project: Project) -> dict[str, Counter[str]]:
    """Of every table. Times and serial numbers are left out, as several rows are imported at once."""

    def lasting(table: sa.Table) -> sa.Select:
        varying = {"created_at", "newest_id", getattr(table.autoincrement_column, "name", None)}
        return sa.select(*(column for column in table.columns if column.name not in varying))

    with project.database.reading() as session:
        return {
            name: Counter(map(repr, session.connection().execute(lasting(table))))
            for name, table in SQLModel.metadata.tables.items()
        }


def _digests(folder: Path) -> set[tuple[str, str]]:
    return {
        (path.relative_to(folder).as_posix(), hashlib.sha256(path.read_bytes()).hexdigest())
        for path in folder.rglob("*")
        if path.is_file()
    }
