"""Writes a backup of a database in any format that it has ever had."""

from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from sqlmodel import Session

from store import archive, copying
from store.database import Database, sqlite_url

DATABASE_FILE = "longtail.db"
SETTINGS_FILE = "longtail.toml"

_COUNTED = {
    "scenarios": "scenario",
    "answers": "answer WHERE is_current AND text <> ''",
    "references": "reference WHERE is_current",
    "takes": "take WHERE id IN (SELECT take_id FROM chunk)",
    "people": "person",
}
# A revoked token must not come back to life, and the others speak of running processes.
_NOT_KEPT = ("token", "worker", "bulletin")


def write(
    database: Database,
    path: Path,
    settings: str,
    frames_of: Callable[[Session], Mapping[str, Path]] = lambda session: {},
    on_progress: archive.OnProgress = archive.quietly,
) -> dict[str, int]:
    """frames_of picks files, by their names in the backup, from a look at the copy. Returns the counts."""
    with archive.staging_in(path.parent) as staging:
        copying.snapshot(database, staging / DATABASE_FILE)
        (staging / SETTINGS_FILE).write_text(settings, "utf-8")
        with closing(Database(sqlite_url(staging / DATABASE_FILE))) as copy, copy.writing() as session:
            connection = session.connection()
            for table in set(_NOT_KEPT) & set(sa.inspect(connection).get_table_names()):
                connection.exec_driver_sql(f"DELETE FROM {table}")
            frames = frames_of(session)
            counts = count(session) | {"frames": len(frames)}
        own = {name: staging / name for name in (DATABASE_FILE, SETTINGS_FILE)}
        archive.write(path, {**own, **frames}, counts, on_progress)
    return counts


def count(session: Session) -> dict[str, int]:
    connection = session.connection()
    return {
        noun: connection.scalar(sa.text(f"SELECT count(*) FROM {rows}")) for noun, rows in _COUNTED.items()
    }
