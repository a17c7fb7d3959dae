import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest
from sqlmodel import select

from annotator.work import accounts, answers, projects
from annotator.work.asking import Slot
from store.tables import Answer
from store.vocabulary import Role
from tests.support import running
from tests.support.samples import import_rows, row, silence, speak, wav, write
from tests.support.takes import spoken, stored_takes
from tests.support.team import EN, signed_in


def test_a_team_is_run_from_the_terminal(project, tmp_path):
    import_rows(project, row("1"), row("2", scenario_type="1 heavy rain"))
    spoken(project, Slot("first", "1", EN, 1), "words")
    longtail = partial(running.longtail, "--project", project.folder, cwd=tmp_path)
    added = json.loads(
        longtail("user", "add", "first", "--role", "Expert", "--language", "en", "--json").stdout
    )
    assert (added["name"], added["link"].partition("?")[0]) == ("first", "http://127.0.0.1:8501/sign-in")
    assert "first: expert, admin; en\n     1  link" in longtail("user", "list").stdout
    assert "1 scenario" in longtail("scenario", "assign", "first", "--work", "en", "--type", "rain").stdout
    assert (
        "sent_back"
        in longtail(
            "review", "--scenario", "1", "--reject", "answer-1", "--note", "Why?", "--as", "owner"
        ).stdout
    )
    assert "takes 1" in longtail("backup", "backup.zip").stdout
    assert "Aborted" in longtail("user", "erase-voice", "first", input="n\n", succeeds=False).stderr
    assert "Erased 1 take" in longtail("user", "erase-voice", "first", "--yes").stdout
    restored = running.longtail("--project", "new", "restore", "backup.zip", "--json", cwd=tmp_path)
    assert json.loads(restored.stdout)["takes"] == 1


def test_five_people_save_during_a_long_import(either_project, tmp_path):
    import_rows(either_project, row("first", 1))
    path = write(tmp_path / "train.parquet", [row(f"{index}", 1) for index in range(60)])
    with subprocess.Popen(
        [running.LONGTAIL, "--project", either_project.folder, "import", path]
    ) as importing:
        running.eventually(lambda: projects.status(either_project)["scenarios"] > 1)

        def keep_saving(name):
            count = 0
            while not count or importing.poll() is None:
                answers.save(either_project, Slot(name, "first", EN, 1), f"version {(count := count + 1)}")
                time.sleep(0.15)
            return count

        with ThreadPoolExecutor(5) as pool:
            counts = list(pool.map(keep_saving, "abcde"))
    with either_project.database.reading() as session:
        assert len(session.exec(select(Answer)).all()) == sum(counts)
    assert (importing.returncode, projects.status(either_project)["scenarios"]) == (0, 61)


@pytest.mark.parametrize("either_project", ["postgresql"], indirect=True)
def test_servers_share_sessions_and_a_killed_workers_take_is_finished_once_by_another(
    either_project, tmp_path
):
    project = either_project
    import_rows(project, row("1"))
    accounts.add(project, "expert", [Role.EXPERT])
    serve = partial(running.serving, project.folder, "--no-worker", LONGTAIL_MODEL="openai/whisper-tiny")
    slot, take_id = {"author": "expert", "scenario_id": "1", "language": "en", "number": 1}, "0" * 32
    with serve() as one, serve() as other, signed_in(project, one.url, "expert") as client:
        client.post("/api/takes", json={"slot": slot, "take_id": take_id})
        sound = wav(*[speak("I can see a green light."), silence(2)] * 20)
        client.put(f"{other.url}/api/takes/{take_id}/chunks/0", content=sound)
        assert client.post("/api/take-ends", json={"take_id": take_id, "chunk_count": 1}).is_success

    (tmp_path / "elsewhere").mkdir()
    only_the_url = {name: value for name, value in os.environ.items() if name != "LONGTAIL_MODEL"}
    start = partial(
        subprocess.Popen, [running.LONGTAIL, "worker"], cwd=tmp_path / "elsewhere", env=only_the_url
    )
    with start() as doomed:
        worker_id = running.eventually(lambda: stored_takes(project)[0].worker_id, 60)
        for process in (doomed, *psutil.Process(doomed.pid).children()):
            process.kill()
    with start() as heir:
        try:
            running.eventually(lambda: stored_takes(project)[0].transcript, 60)
        finally:
            heir.terminate()
    (take,) = stored_takes(project)
    assert (take.worker_id != worker_id, take.attempts, take.model) == (True, 2, "openai/whisper-tiny")
    with project.database.reading() as session:
        assert ["green" in answer.text for answer in session.exec(select(Answer))] == [True]
    assert (heir.returncode, list((tmp_path / "elsewhere").iterdir())) == (0, [])
