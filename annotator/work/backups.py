"""Backs a project up while people work, and restores one into a new folder or database."""

import json
import os
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session, select

from annotator import settings
from annotator.project import Project, database_url
from annotator.settings import Settings
from store import archive, backups, copying, scenarios
from store.backups import DATABASE_FILE, SETTINGS_FILE
from store.database import Database, sqlite_url
from store.errors import LongtailError
from store.frames import FrameFolder
from store.tables import Clip, Cut


class Holdings(NamedTuple):
    counts: dict[str, int]
    frames_left_out: int


def write(
    project: Project, path: Path, on_progress: archive.OnProgress, *, all_frames: bool = False
) -> Holdings:
    """By default with only those frames that no import brings back."""
    if path.exists():
        raise LongtailError(f"{path}: already exists. A backup never replaces a file; choose another name.")
    known: set[str] = set()

    def frames_of(copy: Session) -> dict[str, Path]:
        known.update(scenarios.frame_names(copy))
        cut = copy.exec(select(Clip.past, Clip.future).where(Clip.scenario_id == Cut.scenario_id))
        names = known if all_frames else {name for past, future in cut for name in (*past, *future)}
        paths = filter(Path.exists, map(project.frames.path, sorted(names)))
        return {path.relative_to(project.folder).as_posix(): path for path in paths}

    text = settings.without_database(project.folder / SETTINGS_FILE)
    counts = backups.write(project.database, path, text, frames_of, on_progress)
    return Holdings(counts, len(known) - counts["frames"])


def restore(path: Path, folder: Path, on_progress: archive.OnProgress) -> Holdings:
    """Into the database that the environment names, or else into SQLite. It appears whole or not at all."""
    folder = folder.resolve()
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise LongtailError(
            f"{folder}: is not empty, and a restore never overwrites. Name a new one with --project."
        )
    with archive.staging_in(folder.parent) as staging:
        unpacked = staging / "project"
        listing = archive.unpack(path, unpacked, on_progress)
        with closing(Database(sqlite_url(unpacked / DATABASE_FILE))) as restored:
            if restored.revision is None or restored.run_alone("PRAGMA integrity_check") != ("ok",):
                raise LongtailError(f"{path}: its database is damaged.")
            restored.migrate()
            with restored.reading() as session:
                frames = FrameFolder(unpacked / "frames", durable=True)
                absent = sum(not frames.has(name) for name in scenarios.frame_names(session))
            loaded = Settings.load(unpacked / SETTINGS_FILE)
            if loaded.database_url:
                _move(restored, Database(database_url(folder, loaded)), unpacked / SETTINGS_FILE)
        if loaded.database_url:
            (unpacked / DATABASE_FILE).unlink()
        if hasattr(os, "sync"):
            os.sync()
        if folder.exists():
            folder.rmdir()
        unpacked.rename(folder)
    return Holdings(listing.counts, absent)


def _move(restored: Database, target: Database, settings_file: Path) -> None:
    with closing(target):
        if target.revision:
            with target.reading() as session:
                _require_empty(target, session)
        target.migrate()
        with restored.reading() as source, target.writing() as session:
            _require_empty(target, session)
            copying.copy_rows(source.connection(), session.connection())
        target.run_alone("ANALYZE")
    # Or a start without the variable would begin an empty project. The password stays in the environment.
    url = target.engine.url._replace(password=None).difference_update_query(["password"])
    line = f"database_url = {json.dumps(str(url), ensure_ascii=False)}\n\n"
    settings_file.write_text(line + settings_file.read_text("utf-8"), "utf-8")


def _require_empty(database: Database, session: Session) -> None:
    if any(backups.count(session).values()):
        raise LongtailError(
            f"{database.name}: holds a project, and a restore never overwrites. Name an empty database."
        )
