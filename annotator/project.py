"""A project is a folder: its settings, its database and its frame files."""

from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from annotator import settings
from annotator.settings import Settings
from store.database import Database
from store.errors import LongtailError
from store.frames import FrameFolder

DATABASE_FILE = "longtail.db"


@dataclass(frozen=True)
class Project:
    folder: Path
    settings: Settings
    database: Database

    @classmethod
    def open(cls, folder: Path, *, create: bool = False) -> "Project":
        settings_file = folder / settings.FILE_NAME
        if not (settings_file.exists() or (folder / DATABASE_FILE).exists()):
            if not create:
                raise LongtailError(
                    f"{folder}: no project here. Name one with --project (the demo's is longtail-demo), "
                    "or make one with `longtail import`, `longtail drive add` or `longtail demo`."
                )
            folder.mkdir(parents=True, exist_ok=True)
            settings_file.write_text(settings.TEMPLATE, "utf-8")
        loaded = Settings.load(settings_file)
        folder = folder.resolve()
        return cls(folder, loaded, Database(_database_url(folder, loaded.database_url)))

    @property
    def frames(self) -> FrameFolder:
        """The originals, byte for byte."""
        return FrameFolder(self.folder / "frames", durable=True)

    def previews(self, width_px: int) -> FrameFolder:
        """A cache, safe to delete."""
        return FrameFolder(self.folder / "previews" / str(width_px), durable=False)


def _database_url(folder: Path, setting: str | None) -> sa.URL:
    if setting is None:
        return sa.URL.create("sqlite", database=str(folder / DATABASE_FILE))
    try:
        return sa.make_url(setting)
    except sa.exc.ArgumentError as error:
        raise LongtailError("database_url must look like postgresql+psycopg://user@host/name.") from error
