"""Opens the database, brings it up to date, and hands out transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session

from store.errors import LongtailError

MIGRATIONS = Path(__file__).with_name("migrations")
_BUSY_TIMEOUT_S = 30


class Database:
    def __init__(self, url: sa.URL) -> None:
        try:
            self.engine = _engine(url)
        except (ImportError, sa.exc.ArgumentError) as error:
            raise LongtailError(f"{url}: no driver for this database ({error})") from error
        name = url.database if self._is_sqlite else url
        try:
            self._migrate(str(name))
        except sa.exc.DBAPIError as error:
            raise LongtailError(f"{name}: cannot open the database ({error.orig})") from error

    @property
    def _is_sqlite(self) -> bool:
        return self.engine.dialect.name == "sqlite"

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """One consistent snapshot, which never blocks a writer."""
        with Session(self.engine) as session:
            if self._is_sqlite:
                session.connection().exec_driver_sql("BEGIN")
            else:
                session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Commits at the end. Writers take turns, so what one has read holds until it commits."""
        with Session(self.engine, expire_on_commit=False) as session, session.begin():
            take_turn = "BEGIN IMMEDIATE" if self._is_sqlite else "SELECT pg_advisory_xact_lock(0)"
            session.connection().exec_driver_sql(take_turn)
            yield session

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self, name: str) -> None:
        # File names start with their revision, which spares the usual start the import of Alembic.
        known = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        revision = self._revision()
        if revision == known[-1]:
            return
        if revision is not None and revision not in known:
            raise LongtailError(
                f"{name}: written by a newer version of LongTail Annotator (format {revision}; "
                f"this one reads up to {known[-1]}). Upgrade to open it; nothing was changed."
            )

        from alembic import command, config

        if self._is_sqlite:
            with self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with self.writing() as session:
            alembic = config.Config(attributes={"connection": session.connection()})
            alembic.set_main_option("script_location", "store:migrations")
            command.upgrade(alembic, "head")

    def _revision(self) -> str | None:
        with self.engine.connect() as connection:
            if not sa.inspect(connection).has_table("alembic_version"):
                return None
            return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]


def _engine(url: sa.URL) -> sa.Engine:
    if url.get_backend_name() != "sqlite":
        return sa.create_engine(url, pool_pre_ping=True)
    # The driver would begin a transaction only at the first write; reading() and writing() do it instead.
    engine = sa.create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_S, "isolation_level": None})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")  # "saved" must survive a power cut

    return engine
