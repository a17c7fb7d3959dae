"""A project is a folder: its settings, its database and its frame files."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from annotator import settings
from annotator.settings import Settings
from store import backups, bulletins, schema
from store.backups import DATABASE_FILE, SETTINGS_FILE
from store.database import Database, sqlite_url
from store.errors import LongtailError
from store.frames import FrameFolder
from store.tables import now

BACKUPS = "backups"
"""The folder of those that are made before a migration."""


@dataclass(frozen=True)
class Project:
    folder: Path
    settings: Settings
    database: Database

    @classmethod
    def open(cls, folder: Path, *, create: bool = False) -> "Project":
        if not exists(folder):
            if not create:
                raise LongtailError(
                    f"{folder}: no project here. Name one with --project (the demo's is longtail-demo), "
                    "or make one with `longtail import`, `longtail drive add` or `longtail demo`."
                )
            folder.mkdir(parents=True, exist_ok=True)
            (folder / SETTINGS_FILE).write_text(settings.TEMPLATE, "utf-8")
        loaded = Settings.load(folder / SETTINGS_FILE)
        folder = folder.resolve()
        return cls(folder, loaded, Database(database_url(folder, loaded), partial(_before_migrating, folder)))

    @classmethod
    def open_for_speech(cls, folder: Path) -> "Project":
        """Without the folder, the database's URL is enough: the server's settings are read from there."""
        loaded = Settings.load(folder / SETTINGS_FILE)
        if exists(folder) or loaded.database_url is None:
            return cls.open(folder)
        database = Database(database_url(folder, loaded))
        if database.revision != schema.LATEST:
            raise LongtailError(
                f"{database.name}: holds no project of this version. Run `longtail serve` on it first."
            )
        with database.reading() as session:
            return cls(folder, Settings(**bulletins.read(session, "speech")), database)

    @property
    def frames(self) -> FrameFolder:
        """The originals, byte for byte."""
        return FrameFolder(self.folder / "frames", durable=True)

    def previews(self, width_px: int) -> FrameFolder:
        """A cache, safe to delete."""
        return FrameFolder(self.folder / "previews" / str(width_px), durable=False)


def exists(folder: Path) -> bool:
    return (folder / SETTINGS_FILE).exists() or (folder / DATABASE_FILE).exists()


def database_url(folder: Path, loaded: Settings) -> sa.URL:
    if loaded.database_url is None:
        return sqlite_url(folder / DATABASE_FILE)
    try:
        return sa.make_url(loaded.database_url)
    except (sa.exc.ArgumentError, ValueError) as error:
        raise LongtailError("database_url must look like postgresql+psycopg://user@host/name.") from error


def _before_migrating(folder: Path, database: Database, revision: str | None) -> None:
    if revision:
        path = folder / BACKUPS / f"format-{revision}-{now():%Y%m%d-%H%M%S}.zip"
        backups.write(database, path, settings.without_database(folder / SETTINGS_FILE))
    elif not database.is_sqlite and (folder / DATABASE_FILE).exists():
        raise LongtailError(
            f"{folder}: its work is in {DATABASE_FILE}, and {database.name} is empty. To move it there, run "
            "`longtail backup --all-frames FILE` without the database's URL, then `longtail --project NEW "
            "restore FILE` with it."
        )
