"""Opens the database, brings it up to date, and hands out transactions."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col

from store import engines, schema, traces
from store.errors import LongtailError
from store.tables import Scenario

_AFFECTED = "scenarios to recount"

BeforeMigrating = Callable[["Database", str | None], None]
"""Is given the revision that the database has, or None if it is empty. It may refuse by raising."""


class Database:
    def __init__(self, url: sa.URL, before_migrating: BeforeMigrating | None = None) -> None:
        """Without before_migrating, it is opened in whatever format it has."""
        try:
            self.engine = engines.create(url)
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
            elif before_migrating:
                self._keep_log()  # a file taken out of a backup by hand has none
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
        with self.turn(), _Writing(self.engine, expire_on_commit=False) as session, session.begin():
            take_turn = "BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN; SELECT pg_advisory_xact_lock(0)"
            session.connection().exec_driver_sql(take_turn)
            yield session
            recount(session)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Keeps other writers waiting. writing() takes it by itself."""
        with self._turn, engines.only_writer_of(Path(self.name)) if self.is_sqlite else nullcontext():
            yield

    def migrate(self, revision: str = schema.LATEST) -> None:
        self._keep_log()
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

    def _keep_log(self) -> None:
        """Without a write-ahead log, a reader blocks SQLite's writers. The file remembers it."""
        if self.is_sqlite:
            self.run_alone("PRAGMA journal_mode = WAL")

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
