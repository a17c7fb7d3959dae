"""Erases a person's audio, so that no file of ours holds it any more."""

from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from store import archive, backups
from store.database import Database, sqlite_url
from store.errors import LongtailError

# Plain SQL, since it must fit the backups of every earlier format too.
_OWN_TAKES = "SELECT take.id FROM take JOIN person ON person.id = author_id WHERE person.name = :name"


def erase(database: Database, name: str) -> int:
    """Returns the number of takes that had audio."""
    chunks = f"FROM chunk WHERE take_id IN ({_OWN_TAKES})"
    with database.writing() as session:
        count: int = session.connection().scalar(
            sa.text(f"SELECT count(DISTINCT take_id) {chunks}"), {"name": name}
        )
        session.connection().execute(sa.text(f"DELETE {chunks}"), {"name": name})
    # Deleted rows stay in a database's files until these are written anew.
    if not database.is_sqlite:
        database.run_alone("VACUUM FULL chunk")
        return count
    with database.turn():
        database.run_alone("VACUUM")
        is_busy, *_ = database.run_alone("PRAGMA wal_checkpoint(TRUNCATE)")
    if is_busy:
        raise LongtailError(
            f"{database.name}: the takes are deleted, but a long job still reads the log that holds them. "
            "Erase them once more when it has ended."
        )
    return count


def erase_in_backup(path: Path, name: str) -> None:
    with archive.staging_in(path.parent) as staging:
        listing = archive.unpack(path, staging)
        with closing(Database(sqlite_url(staging / backups.DATABASE_FILE))) as database:
            if not (count := erase(database, name)):
                return
        counts = listing.counts | {"takes": listing.counts["takes"] - count}
        archive.write(path, {file: staging / file for file in listing.sha256}, counts)
