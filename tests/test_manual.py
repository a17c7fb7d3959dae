"""Holds the README and the docs to the product: their examples run, and nothing is missing from them."""

import json
import os
import re
import shlex
from contextlib import chdir

import numpy as np
import pytest
import typer

from annotator.cli.main import app
from annotator.project import Project
from annotator.settings import Settings
from annotator.work import actions, releases
from annotator.work.asking import Slot
from store.vocabulary import Action, Language
from tests.support import running, samples
from tests.support.driven import write_poses
from tests.support.footage import write_folder, write_video
from tests.support.hub import REPO, standing_in
from tests.support.samples import CHECKOUT, row
from tests.support.team import answer_all

PAGES = {path.name: path for path in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]}
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)
STAND_INS = {
    "0.0.0.0": "127.0.0.1",
    "OWNER/NAME": REPO,
    "openai/whisper-large-v3-turbo": "openai/whisper-tiny",
    "/shared/project": "shared-project",
    "$USER": "first",
    " --device 2": "",
}
NOT_OURS = {"hf", "make", "pip", "python", "source"}


def text_of(page):
    return PAGES[page].read_text("utf-8")


def commands(group=None, prefix=""):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield (
                prefix + name,
                {option for one in command.params for option in one.opts + one.secondary_opts},
            )


@pytest.fixture
def desk(tmp_path):
    """A folder with the files that the examples name."""
    for folder in ("kitscenes/data", "data"):
        samples.write(tmp_path / folder / "val-00000-of-00001.parquet", [row("0000901")])
    write_poses(tmp_path / "gps.csv", 80, turns_at_s=[30])
    for name in ("dashcam", "front", "front_blurred"):
        write_video(tmp_path / f"{name}.mp4", np.arange(401) / 5, size=(132, 40))
    (tmp_path / "rig.json").write_text(re.search(r"```json\n(.*?)```", text_of("drives.md"), re.DOTALL)[1])
    write_folder(tmp_path / "rear_images", 801, size=(132, 40))
    predictions = [{"scenario_id": "0000905", "future_trajectory": samples.drive()[1]}]
    (tmp_path / "predictions.jsonl").write_text("\n".join(map(json.dumps, predictions)))
    return tmp_path


def begin_work(folder):
    """What the docs' pages take for granted, unlike the README."""
    project = Project.open(folder / "longtail-project", create=True)
    samples.import_rows(project, *(row(f"000000{number}") for number in range(4)))
    samples.import_rows(project, row("0000901"), split="val")
    samples.import_rows(project, row("0000905"), split="test")
    for number in range(4):
        answer_all(project, "expert", f"000000{number}")
    actions.change(project, Slot("other", "0000000", Language.ENGLISH, 3, action=Action.SLIGHT_LEFT))
    releases.export(project, folder / "release")
    project.database.close()


def run_line(line, folder, request):
    for written, instead in STAND_INS.items():
        line = line.replace(written, instead)
    program, *arguments = shlex.split(line, comments=True)
    if program == "export":
        name, _, value = arguments[0].partition("=")
        assert value.startswith("postgresql+psycopg://")
        request.getfixturevalue("monkeypatch").setenv(name, str(request.getfixturevalue("new_database")()))
    elif program != "longtail":
        assert program in NOT_OURS
    elif arguments[0] == "serve":
        with running.serving(folder / "longtail-project", *arguments[1:], "--no-worker") as server:
            assert running.is_listening(int(server.url.rpartition(":")[2]))
    elif arguments[0] == "publish":
        with standing_in() as hub:
            running.longtail(*arguments, cwd=folder, env=os.environ | hub.variables)
    elif arguments[0] == "record":
        running.longtail(*arguments, cwd=folder, env=request.getfixturevalue("room").env, input="q\n")
    else:
        running.longtail(*arguments, cwd=folder)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search(r"^(longtail|from) ", text_of(page), re.MULTILINE)]
)
def test_the_examples_run(page, desk, request, load_dataset, monkeypatch):
    monkeypatch.setattr("datasets.load_dataset", load_dataset)  # with a cache of its own
    if page != "README.md":
        begin_work(desk)
    for language, example in EXAMPLE.findall(text_of(page)):
        if language == "python":
            with chdir(desk):
                exec(example, {"array": np.array(samples.drive()[1])})
        else:
            for line in example.splitlines():
                run_line(line, desk, request)


@pytest.mark.parametrize(("name", "options"), list(commands()))
def test_every_command_is_documented_with_its_options(name, options):
    (line,) = re.findall(rf"^\| `{name}[ `].*", text_of("commands.md"), re.MULTILINE)
    if "the options of `drive adjust`" in line:
        options -= dict(commands())["drive adjust"]
    if "the filters of `scenario list`" in line:
        options -= dict(commands())["scenario list"]
    unsaid = {"--json", "--serve", "--worker"}  # it has a column; defaults
    assert set(re.findall(r"--[\w-]+", line)) == {o for o in options if o.startswith("--")} - unsaid


def test_every_setting_is_documented():
    documented = set(re.findall(r"`\[?(\w+)\]?`", text_of("commands.md").partition("## Settings")[2]))
    assert Settings.model_fields.keys() <= documented


@pytest.mark.parametrize("page", PAGES)
def test_a_page_names_only_commands_and_places_that_exist(page):
    known, text = dict(commands()), text_of(page)
    for words in re.findall(r"`longtail ([a-z][^`]*)`", text):
        (name,) = (name for name in known if f"{words} ".startswith(f"{name} "))
        assert set(re.findall(r"--[\w-]+", words)) <= known[name]
    for target in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', text):
        file, _, anchor = target.partition("#")
        path = PAGES[page].parent / file if file else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], (
                target
            )


def test_the_readme_lists_every_page():
    assert {f"docs/{page}" for page in PAGES.keys() - {"README.md"}} <= set(
        re.findall(r"\((docs/[\w.]+)\)", text_of("README.md"))
    )
