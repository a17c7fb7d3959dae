import itertools
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import numpy as np
import pytest
import sqlalchemy as sa
from sqlmodel import SQLModel

from annotator.project import Project
from annotator.work import accounts, answers, backups, cutting, projects, references, takes, voices
from annotator.work.asking import Slot
from store import backups as backup_files
from store.archive import quietly
from store.errors import LongtailError
from store.vocabulary import Category
from tests.support.driven import add_drive, frames_of
from tests.support.samples import MISSING, drive, import_rows, row
from tests.support.takes import card_of, spoken
from tests.support.team import EN, add_team, answer_all

SLOT = Slot("expert", "1", EN, 1)
VOICE, OTHER_VOICE = (np.random.default_rng(seed).bytes(20_000) for seed in (1, 2))


@pytest.fixture
def worked(either_project):
    import_rows(either_project, row("1", 1), row("2", 1, expert_like=MISSING))
    add_team(either_project)
    accounts.link(either_project, "expert")
    spoken(either_project, SLOT, "前方有行人", sound=VOICE)
    spoken(either_project, Slot("other", "1", EN, 1), "a cyclist", sound=OTHER_VOICE)
    references.save(either_project, "annotator", "1", Category.CRASH, drive(12)[1])
    return either_project


def all_rows(project):
    with project.database.reading() as session:
        tables = [table for table in SQLModel.metadata.sorted_tables if table.name != "token"]
        return {
            table.name: sorted(session.connection().execute(sa.select(table)), key=str) for table in tables
        }


@contextmanager
def restored(path, folder):
    backups.restore(path, folder, quietly)
    with closing((project := Project.open(folder)).database):
        yield project


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_a_backup_restores_whole_into_either_database_and_work_goes_on(
    worked, target, new_database, monkeypatch, tmp_path
):
    holdings = backups.write(worked, tmp_path / "backup", quietly)
    assert holdings == (
        {"scenarios": 2, "answers": 2, "references": 1, "takes": 2, "people": 5, "frames": 0},
        12,
    )
    monkeypatch.setenv("LONGTAIL_DATABASE_URL", str(new_database()) if target == "postgresql" else "")
    backups.restore(tmp_path / "backup", tmp_path / "new", quietly)
    monkeypatch.delenv("LONGTAIL_DATABASE_URL")
    with closing((new := Project.open(tmp_path / "new")).database):
        assert new.database.engine.dialect.name == target
        assert all_rows(new) == all_rows(worked)
        assert not any(person["tokens"] for person in accounts.listing(new))
        answer_all(new, "someone new", "1")
        assert import_rows(new, row("1", 1)).added == {"frames": 6}


def test_a_backup_holds_own_drives_frames_and_others_on_request(project, tmp_path):
    import_rows(project, row("1", 1))
    add_drive(project, times_s=np.arange(101) / 10)
    cutting.cut(project, "drive", 4.5, "turn left", scenario_id="own")
    assert backups.write(project, tmp_path / "backup", quietly).frames_left_out == 6
    assert backups.write(project, tmp_path / "all", quietly, all_frames=True).frames_left_out == 0
    with restored(tmp_path / "backup", tmp_path / "new") as new:
        assert frames_of(new, "own") == frames_of(project, "own")


def test_a_backup_is_of_one_moment_while_people_work(worked, tmp_path):
    stop = threading.Event()

    def work():
        for count in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            spoken(worked, Slot(f"person {count}", "1", EN, 1), "words")

    with ThreadPoolExecutor() as pool:
        working = pool.submit(work)
        counts = backups.write(worked, tmp_path / "backup", quietly).counts
        stop.set()
        working.result()
    assert counts["people"] - 3 == counts["takes"] in (counts["answers"], counts["answers"] + 1)


def test_a_restore_never_overwrites_and_a_backup_neither(worked, tmp_path):
    backups.write(worked, tmp_path / "backup", quietly)
    before = all_rows(worked)
    with pytest.raises(LongtailError, match="already exists"):
        backups.write(worked, tmp_path / "backup", quietly)
    for folder in [worked.folder] + [tmp_path / "new"] * (not worked.database.is_sqlite):
        with pytest.raises(LongtailError, match="never overwrites"):
            backups.restore(tmp_path / "backup", folder, quietly)
    assert (all_rows(worked), (tmp_path / "new").exists()) == (before, False)


@pytest.mark.parametrize(
    "damage",
    [lambda whole: whole[:-200], lambda whole: whole[:5000] + b"?" + whole[5001:], lambda whole: b"notes"],
)
def test_a_damaged_backup_is_named_and_leaves_nothing(project, tmp_path, damage):
    backups.write(project, path := tmp_path / "backup", quietly)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(LongtailError, match="backup: damaged, or not a backup"):
        backups.restore(path, tmp_path / "to" / "new", quietly)
    assert list((tmp_path / "to").iterdir()) == []


def test_a_backup_holds_no_database_url(project, tmp_path):
    (project.folder / "longtail.toml").write_text(
        'terms = ["Tor"]\ndatabase_url = "postgresql://a:secret@b/c"'
    )
    backups.write(project, tmp_path / "backup", quietly)
    assert zipfile.ZipFile(tmp_path / "backup").read("longtail.toml") == b'terms = ["Tor"]\n'


def test_an_empty_database_does_not_hide_the_folders_work(project, new_database, monkeypatch):
    monkeypatch.setenv("LONGTAIL_DATABASE_URL", str(new_database()))
    with pytest.raises(LongtailError, match=r"its work is in longtail\.db.*restore"):
        Project.open(project.folder)


def files_with(project, voice):
    folders = [project.folder]
    if not project.database.is_sqlite:
        project.database.run_alone("CHECKPOINT")
        (data,) = project.database.run_alone(
            "SELECT current_setting('data_directory') || '/base/' || oid FROM pg_database "
            "WHERE datname = current_database()"
        )
        folders.append(project.folder / data)
    pieces = [voice[start : start + 32] for start in range(0, len(voice), 1000)]
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [
        path.name
        for path in files
        for content in [path.read_bytes()]
        if any(piece in content for piece in pieces)
    ]


def test_an_erased_voice_is_in_no_file_of_ours_and_its_text_stays(worked, tmp_path, monkeypatch):
    automatic = worked.folder / "backups" / "format-0005.zip"
    backup_files.write(worked.database, automatic, "")
    (automatic.parent / ".longtail-partial-killed").mkdir()
    shutil.copy(automatic, automatic.parent / ".longtail-partial-killed")
    assert len(files_with(worked, VOICE)) >= 3
    assert voices.erase(worked, "expert") == 1
    assert files_with(worked, VOICE) == []
    assert automatic.name in files_with(worked, OTHER_VOICE)
    assert card_of(worked, SLOT)["answer"]["text"] == "前方有行人"
    monkeypatch.delenv("LONGTAIL_DATABASE_URL", raising=False)
    with restored(automatic, tmp_path / "new") as new:
        assert projects.status(new)["answers"] == 2


def test_a_take_without_text_is_erased_only_on_purpose(worked):
    take_id = takes.add_whole(worked, Slot("expert", "1", EN, 2), b"audio")
    with pytest.raises(LongtailError, match="no text yet: 1"):
        voices.erase(worked, "expert")
    assert voices.erase(worked, "expert", waiting_too=True) == 2
    assert (takes.sound(worked, take_id), projects.status(worked)["takes_waiting"]) == (b"", 0)
    answers.save(worked, Slot("expert", "1", EN, 2), "typed instead")
