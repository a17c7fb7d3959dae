"""How each of the two databases is connected to, and how SQLite's processes wait for each other."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

_BUSY_TIMEOUT_S = 30
# The last connection used has the queries prepared. Firewalls drop those that idle for long.
_POOL: dict[str, Any] = {"pool_size": 12, "pool_use_lifo": True, "pool_recycle": 1800}
_SQLITE_SETUP = (
    "PRAGMA foreign_keys = ON",
    "PRAGMA synchronous = FULL",  # "saved" must survive a power cut
    "PRAGMA fullfsync = ON",  # without which macOS leaves a commit in the drive's cache
    "PRAGMA journal_size_limit = 16000000",  # or the log keeps the size that it reached during an export
)
_POSTGRESQL_SETUP = (
    "SET TIME ZONE 'UTC'",  # as SQLite's times are, without saying so
    "SET jit = off",  # compiling a query would take longer than running it
)


def create(url: sa.URL) -> sa.Engine:
    """Its driver begins no transaction, so that its user can begin the kind that is needed."""
    is_sqlite = url.get_backend_name() == "sqlite"
    options = (
        {"timeout": _BUSY_TIMEOUT_S, "isolation_level": None}
        if is_sqlite
        else {"autocommit": True, "prepare_threshold": 1}
    )
    engine = sa.create_engine(url, connect_args=options, **_POOL)

    @sa.event.listens_for(engine, "connect")
    def set_up(connection: Any, _record: Any) -> None:
        for statement in _SQLITE_SETUP if is_sqlite else _POSTGRESQL_SETUP:
            connection.execute(statement)

    return engine


@contextmanager
def only_writer_of(sqlite_file: Path) -> Iterator[None]:
    """Among processes, until the checkpoint that may follow a commit is over too.

    SQLite's own lock ends before that, and up to version 3.51.2 a write that meets a checkpoint can damage
    the database (its "WAL-reset bug"). Its own waiting also sleeps long after the way is free.
    """
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            # On the folder, since closing the file itself would drop SQLite's locks on it.
            held.callback(os.close, folder := os.open(sqlite_file.parent, os.O_RDONLY))
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield
