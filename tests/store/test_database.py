import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel, select

from annotator.project import Project
from annotator.work import backups
from store import people, schema, traces
from store.errors import LongtailError
from store.tables import Answer, Person, Reference, Release, Take


def test_the_migrations_build_exactly_the_tables(either_project):
    with either_project.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_project_of_the_first_format_opens_whole_after_a_backup(either_project, monkeypatch, tmp_path):
    engine = either_project.database.engine
    SQLModel.metadata.drop_all(engine)
    asked = "'1', 'zh', 1, 1, '问题', 'turn left', NULL, '', false"
    columns = (
        "scenario_id, language, number, author_id, question, instruction, action, action_phrase, saw_future"
    )
    with engine.begin() as connection:
        connection.exec_driver_sql("DROP TABLE alembic_version")
        schema.upgrade(connection, "0001")
        for statement in (
            "person VALUES (1, 'expert')",
            "scenario VALUES ('1', 'train', 'turn left', '[]', '[]', NULL, '{}', '{}', '2027-01-01')",
            f"take ({columns}, id, state, transcript, attempts, created_at) "
            f"VALUES ({asked}, 'take', 'transcribed', '绿灯', 1, '2027-01-01')",
            f"answer ({columns}, text, origin, take_id, is_current, created_at) "
            f"VALUES ({asked}, '绿灯', 'spoken', 'take', false, '2027-01-01'), "
            f"({asked}, '红灯', 'typed', 'take', true, '2027-01-02')",
            "reference VALUES (1, '1', 'crash', '[[1, 2]]', '[[30, 2]]', 'drawn', 1, true, '2027-01-01')",
        ):
            connection.exec_driver_sql(f"INSERT INTO {statement}")

    with closing(Project.open(either_project.folder).database) as database:
        with database.reading() as session:
            revisions = session.exec(select(Answer).order_by(Answer.id)).all()
            assert [(a.text, a.is_current, a.doubt) for a in revisions] == [
                ("绿灯", False, None),
                ("红灯", True, None),
            ]
            assert session.get(Take, "take").transcript == "绿灯"
            drawn = session.get(Reference, 1)
            assert (drawn.waypoints, drawn.control_points, drawn.speed) == (
                [[1, 2]],
                [[30, 2]],
                {"preset": "reach"},
            )
            assert traces.total(session, traces.GIVEN) == 1
        with pytest.raises(sa.exc.IntegrityError), database.writing() as session:
            session.get(Answer, revisions[0].id).is_current = True

    (automatic,) = either_project.folder.glob("backups/format-0001-*.zip")
    monkeypatch.delenv("LONGTAIL_DATABASE_URL", raising=False)
    assert backups.restore(automatic, tmp_path / "restored", print).counts["answers"] == 1


def test_sqlite_keeps_a_write_ahead_log_also_in_a_file_that_came_without(project):
    assert project.database.run_alone("PRAGMA journal_mode") == ("wal",)
    project.database.run_alone("PRAGMA journal_mode = DELETE")
    with closing(Project.open(project.folder).database) as reopened:
        assert reopened.run_alone("PRAGMA journal_mode") == ("wal",)


def test_the_log_shrinks_again_after_a_large_write(project):
    for size in (20_000_000, 1):
        with project.database.writing() as session:
            session.merge(Release(edition=str(size), manifest="x" * size))
    assert (project.folder / "longtail.db-wal").stat().st_size <= 16_000_000


def test_no_other_connection_writes_during_a_turn_although_sqlite_holds_no_lock(project):
    def write():
        with closing(Project.open(project.folder).database) as other, other.writing() as session:
            people.get_or_add(session, "late")

    with ThreadPoolExecutor() as pool, project.database.turn():
        writing = pool.submit(write)
        assert not wait([writing], 0.3).done
    writing.result()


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
        people.get_or_add(session, "first")
        raise KeyError
    with either_project.database.reading() as session:
        assert session.exec(select(Person)).all() == []


def test_a_reader_keeps_its_snapshot_and_blocks_no_writer(either_project):
    with either_project.database.reading() as reader:
        assert people.find(reader, "late") == people.NOBODY
        with either_project.database.writing() as writer:
            people.get_or_add(writer, "late")
        assert people.find(reader, "late") == people.NOBODY


def test_writers_take_turns(either_project):
    def add(_):
        with either_project.database.writing() as session:
            return people.get_or_add(session, "same name").id

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(add, range(40)))) == 1
