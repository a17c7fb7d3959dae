import json
import os
import re
import shutil
import subprocess
from functools import partial

import pyarrow.parquet as pq
import pytest

from tests.support import running
from tests.support.programs import require
from tests.support.samples import (
    CHECKOUT,
    MISSING,
    drive,
    import_rows,
    released_rows,
    row,
    silence,
    speak,
    wav,
    write,
)


@pytest.fixture
def longtail(project, tmp_path):
    import_rows(project, row(), row("0000002", expert_like=MISSING))
    return partial(running.longtail, "--project", project.folder, cwd=tmp_path)


def as_json(result):
    return json.loads(result.stdout)


def test_the_whole_job_from_the_terminal(tmp_path):
    longtail = partial(running.longtail, cwd=tmp_path)
    write(tmp_path / "val-00000-of-00001.parquet", [row()])
    (tmp_path / "take.wav").write_bytes(wav(speak("I can see a green light.")))
    (tmp_path / "crash.json").write_text(json.dumps(drive(14)[1]))

    imported = longtail("import", "val-00000-of-00001.parquet")
    assert "KITScenes rig" in imported.stdout
    assert "1/1" in imported.stderr
    asked = as_json(longtail("questions", "0000001", "--language", "zh", "--json"))
    assert asked[0]["action"] is None
    assert asked[1] == {
        "number": 2,
        "text": "在接下来的3秒内，你为什么要保持当前车速？",
        "action": "maintain",
    }
    heard = longtail("answer", "0000001", 1, "--language", "en", "--audio", "take.wav").stdout.strip()
    assert "green" in heard
    for number in range(1, 6):
        longtail("answer", "0000001", number, "--language", "ES", "--text", "por el carril", "--as", "expert")
    assert "MMS 0" in longtail("reference", "0000001", "crash", "crash.json").stdout
    status = as_json(longtail("status", "--json"))
    assert status == {"scenarios": 1, "answers": 6, "references": 2, "takes_waiting": 0}
    assert "1 scenario, 5 answers, 2 references" in longtail("export", "release").stdout

    released = released_rows(tmp_path / "release")["0000001"]
    assert heard in pq.read_table(next(tmp_path.glob("release/traces/*")))["text"].to_pylist()
    assert released["reasoning"]["spanish"]["steering_first_3s"] == "seguir recto"
    assert released["trajectory"]["crash"] == drive(14)[1]


def test_an_import_with_a_bad_row_keeps_the_rest_and_exits_non_zero(longtail, tmp_path):
    write(tmp_path / "train.parquet", [row("bad", past=MISSING), row("good")])
    assert "train.parquet, row 1 (scenario bad)" in longtail("import", "train.parquet", succeeds=False).stderr
    assert as_json(longtail("status", "--json"))["scenarios"] == 3


def test_a_withheld_scenario_has_one_question_and_says_why(longtail):
    result = longtail("questions", "0000002", "--json")
    assert len(as_json(result)) == 1
    assert "withheld" in result.stderr


def test_transcribe_needs_no_project_and_goes_on_after_a_bad_file(tmp_path):
    (tmp_path / "bad.wav").write_text("words")
    (tmp_path / "quiet.wav").write_bytes(wav(silence(1)))
    (tmp_path / "good.wav").write_bytes(wav(speak("I can see a green light.")))
    arguments = ("transcribe", "bad.wav", "quiet.wav", "good.wav", "--language", "en", "--json")
    result = running.longtail(*arguments, cwd=tmp_path, succeeds=False)
    quiet, good = map(json.loads, result.stdout.splitlines())
    assert (quiet, good["file"]) == ({"file": "quiet.wav", "text": "", "doubt": None}, "good.wav")
    assert "green" in good["text"]
    assert "bad.wav: is not WAV" in result.stderr
    assert not (tmp_path / "longtail-project").exists()


def test_without_a_model_a_spoken_answer_waits(longtail, tmp_path):
    (tmp_path / "take.wav").write_bytes(wav(speak("I can see a green light.")))
    offline = os.environ | {"LONGTAIL_MODEL": "nobody/whisper", "HF_HUB_OFFLINE": "1"}
    result = longtail(
        "answer", "0000001", 1, "--language", "en", "--audio", "take.wav", env=offline, succeeds=False
    )
    assert "The take is stored" in result.stderr
    assert as_json(longtail("status", "--json"))["takes_waiting"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("questions 1", "leading zeros matter"),
        ("questions 0000001 --language de", "'de' is not one of"),
        ("answer 0000001 1 --language en", "either --text or --audio"),
        ("answer 0000001 1 --language en --audio absent.wav", "absent.wav: no such file"),
        ("reference 0000001 crash absent.json", "absent.json: No such file"),
        ("score absent.jsonl", "absent.jsonl: No such file"),
        ("export project", "is not a release"),
        ("review --accept 7", "is not like action-1"),
        ("review --reject action-7", "No change of action"),
        ("retranscribe 1", "leading zeros matter"),
        ("demo --no-serve", "never share a project"),
    ],
)
def test_a_mistake_gets_a_sentence(longtail, arguments, cause):
    result = longtail(*arguments.split(), succeeds=False)
    assert cause in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("arguments", [["status"], ["serve"], ["import", "absent.parquet"]])
def test_a_command_that_brings_nothing_in_creates_no_project(tmp_path, arguments):
    running.longtail(*arguments, cwd=tmp_path, succeeds=False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"numpy", "sqlalchemy"}),
        ("status", {"alembic", "faster_whisper", "pyarrow", "scipy", "streamlit"}),
        ("check", {"alembic", "faster_whisper", "pyarrow", "scipy", "streamlit"}),
    ],
)
def test_light_commands_load_no_heavy_library(longtail, command, unwanted):
    imports = longtail(command, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = set(re.findall(r"\| +(\w+)$", imports, re.MULTILINE))
    assert "typer" in loaded
    assert not loaded & unwanted


def test_a_finished_command_leaves_all_work_in_the_one_database_file(tmp_path):
    running.longtail("import", write(tmp_path / "train.parquet", [row()]), cwd=tmp_path, env=os.environ)
    assert [path.name for path in tmp_path.glob("longtail-project/*.db*")] == ["longtail.db"]


def test_it_installs_from_a_git_url(install, tmp_path):
    git, clone = require("git"), tmp_path / "clone"
    shutil.copytree(CHECKOUT, clone, symlinks=True, ignore=shutil.ignore_patterns(".*", "longtail-*"))
    for arguments in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "all"],
    ):
        subprocess.run([git, *arguments], cwd=clone, check=True, capture_output=True)
    program = install(f"git+{clone.as_uri()}", tmp_path / "environment")
    shutil.rmtree(clone)
    path = write(tmp_path / "train.parquet", [row()])
    running.longtail("import", path, program=program, cwd=tmp_path)
    assert (
        "¿Qué observas?"
        in running.longtail("questions", "0000001", "--language", "es", program=program, cwd=tmp_path).stdout
    )
    where = [program.with_name("python"), "-c", "import annotator; print(annotator.__file__)"]
    assert str(program.parents[1]) in subprocess.check_output(where, text=True, cwd=tmp_path)
