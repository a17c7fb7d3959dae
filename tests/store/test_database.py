import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel, select

from annotator.project import Project
from store import people
from store.errors import LongtailError
from store.tables import Person


def test_the_migrations_build_exactly_the_tables(either_project):
    with either_project.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_sqlite_keeps_a_write_ahead_log(project):
    with closing(sqlite3.connect(project.folder / "longtail.db")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_a_database_from_a_newer_version_is_refused_untouched(project, journal):
    project.database.close()
    path = project.folder / "longtail.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
        connection.execute(f"PRAGMA journal_mode = {journal}")
    before = path.read_bytes()
    with pytest.raises(LongtailError, match=r"longtail\.db: written by a newer version"):
        Project.open(project.folder)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "longtail.db").write_text("my notes, " * 100)
    with pytest.raises(
        LongtailError, match=r"longtail\.db: cannot open the database \(file is not a database"
    ):
        Project.open(tmp_path)


def test_a_failed_transaction_leaves_nothing(either_project):
    with pytest.raises(KeyError), either_project.database.writing() as session:
        people.find_or_add(session, "first")
        raise KeyError
    with either_project.database.reading() as session:
        assert session.exec(select(Person)).all() == []


def test_a_reader_keeps_its_snapshot_and_blocks_no_writer(either_project):
    with either_project.database.reading() as reader:
        assert people.find(reader, "late") == people.NOBODY
        with either_project.database.writing() as writer:
            people.find_or_add(writer, "late")
        assert people.find(reader, "late") == people.NOBODY


def test_writers_take_turns(either_project):
    def add(_):
        with either_project.database.writing() as session:
            return people.find_or_add(session, "same name")

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(add, range(40)))) == 1
