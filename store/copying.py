"""Copies a whole database into a SQLite file, or from one into another database."""

from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from store import schema
from store.database import Database, sqlite_url

_ROWS_AT_ONCE = 1000
_BLOBS_AT_ONCE = 20  # one can be a whole take


def snapshot(database: Database, path: Path) -> None:
    """Of one moment, while people keep working, and in the format that the database has."""
    if database.is_sqlite:
        database.run_alone("VACUUM INTO ?", str(path))
        return
    with closing(Database(sqlite_url(path))) as copy:
        copy.migrate(str(database.revision))
        with database.reading() as source, copy.writing() as target:
            copy_rows(source.connection(), target.connection())


def copy_rows(source: sa.Connection, target: sa.Connection) -> None:
    """Both have the same format, and the target is empty."""
    source_tables = _reflected(source).tables
    for table in _reflected(target).sorted_tables:
        if table.name == schema.VERSION_TABLE:
            continue
        has_blobs = any(isinstance(column.type, sa.LargeBinary) for column in table.columns)
        query = source_tables[table.name].select()
        rows = source.execute(
            query.execution_options(yield_per=_BLOBS_AT_ONCE if has_blobs else _ROWS_AT_ONCE)
        )
        for some in rows.partitions():
            target.execute(table.insert(), [row._asdict() for row in some])
        if target.dialect.name == "postgresql" and (ids := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, ids.name)
            target.execute(sa.select(sa.func.setval(sequence, sa.func.max(ids))))


def _reflected(connection: sa.Connection) -> sa.MetaData:
    """As the tables are there, which need not be as store.tables has them."""
    metadata = sa.MetaData()
    metadata.reflect(connection)
    for table in metadata.tables.values():
        for column in table.columns:
            if isinstance(column.type, sa.JSON):
                column.type = sa.JSON(none_as_null=True)
    return metadata
