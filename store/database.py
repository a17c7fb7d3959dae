"""Opens the database, brings it up to date, and hands out transactions."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col

from store import schema, traces
from store.errors import LongtailError
from store.tables import Scenario

_BUSY_TIMEOUT_S = 30
# The last connection used has the queries prepared. Firewalls drop those that idle for long.
_POOL: dict[str, Any] = {"pool_size": 12, "pool_use_lifo": True, "pool_recycle": 1800}
_AFFECTED = "scenarios to recount"

BeforeMigrating = Callable[["Database", str | None], None]
"""Is given the revision that the database has, or None if it is empty. It may refuse by raising."""


class Database:
    def __init__(self, url: sa.URL, before_migrating: BeforeMigrating | None = None) -> None:
        """Without before_migrating, it is opened in whatever format it has."""
        try:
            self.engine = _engine(url)
        except (ImportError, sa.exc.ArgumentError) as error:
            raise LongtailError(f"{url}: no driver for this database ({error})") from error
        self.name = str(url.database if self.is_sqlite else url)
        self._turn, self._glancing = threading.Lock(), threading.Lock()
        self._glancer: sa.Connection | None = None
        try:
            self.revision = self._known_revision()
            if before_migrating and self.revision != schema.LATEST:
                before_migrating(self, self.revision)
                self.migrate()
        except sa.exc.DBAPIError as error:
            raise LongtailError(f"{self.name}: cannot open the database ({error.orig})") from error

    @property
    def is_sqlite(self) -> bool:
        return self.engine.dialect.name == "sqlite"

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """One consistent snapshot, which never blocks a writer."""
        with Session(self.engine) as session:
            begin = "BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ"
            session.connection().exec_driver_sql(begin)
            yield session
            session.connection().commit()  # after a rollback, psycopg would prepare every query anew

    def glance(self, query: sa.Executable, values: dict[str, Any]) -> Any:
        """The first row of one quick query. It has its own connection, and never waits for the pool."""
        with self._glancing:
            try:
                self._glancer = self._glancer or self.engine.connect()
                return self._glancer.execute(query, values).first()
            except sa.exc.DBAPIError:
                self._end_glancing()
                raise

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Commits at the end. Writers take turns, so what one has read holds until it commits."""
        # Threads queue here, since SQLite's own waiting sleeps long after the way is free.
        with self._turn, _Writing(self.engine, expire_on_commit=False) as session, session.begin():
            take_turn = "BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN; SELECT pg_advisory_xact_lock(0)"
            session.connection().exec_driver_sql(take_turn)
            yield session
            recount(session)

    def migrate(self, revision: str = schema.LATEST) -> None:
        if self.is_sqlite:
            self.run_alone("PRAGMA journal_mode = WAL")
        with self.writing() as session:
            connection = session.connection()
            schema.upgrade(connection, revision)
            if revision == schema.LATEST:
                traces.recount(connection, connection.scalars(sa.select(col(Scenario.id))).all())
        self.revision = revision

    def run_alone(self, statement: str, *values: object) -> Any:
        """For what no transaction may hold. Returns the first row, if any."""
        with self.engine.connect() as connection:
            result = connection.exec_driver_sql(statement, values)
            return result.first() if result.returns_rows else None

    def close(self) -> None:
        self._end_glancing()
        self.engine.dispose()

    def _end_glancing(self) -> None:
        if self._glancer:
            self._glancer.close()
            self._glancer = None

    def _known_revision(self) -> str | None:
        with self.engine.connect() as connection:
            revision = schema.revision_of(connection)
        if revision is not None and revision not in schema.REVISIONS:
            raise LongtailError(
                f"{self.name}: written by a newer version of LongTail Annotator (format {revision}; "
                f"this one reads up to {schema.LATEST}). Upgrade to open it; nothing was changed."
            )
        return revision


def sqlite_url(path: Path) -> sa.URL:
    return sa.URL.create("sqlite", database=str(path))


def recount(session: Session) -> None:
    """Brings the counts of traces up to date with this transaction, as its end does anyway."""
    session.flush()
    traces.recount(session.connection(), session.info.pop(_AFFECTED, ()))


class _Writing(Session):
    """Notes which scenarios it changes."""


@sa.event.listens_for(_Writing, "before_flush")
def _note_changes(session: Session, *_: Any) -> None:
    session.info.setdefault(_AFFECTED, set()).update(traces.affected_ids(session))


def _engine(url: sa.URL) -> sa.Engine:
    """Its driver begins no transaction: reading() and writing() do, each of the kind that it needs."""
    if url.get_backend_name() == "sqlite":
        engine = sa.create_engine(
            url, connect_args={"timeout": _BUSY_TIMEOUT_S, "isolation_level": None}, **_POOL
        )
        # FULL, because "saved" must survive a power cut.
        statements = ["PRAGMA foreign_keys = ON", "PRAGMA synchronous = FULL"]
    else:
        engine = sa.create_engine(url, connect_args={"autocommit": True, "prepare_threshold": 1}, **_POOL)
        # SQLite's times are UTC without saying so. Compiling a query would take longer than running it.
        statements = ["SET TIME ZONE 'UTC'", "SET jit = off"]

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        for statement in statements:
            connection.execute(statement)

    return engine
