"""Projects that earlier versions made must open whole. Their files never change; see docs/development.md."""

import json
import shutil
from contextlib import closing

import pytest

from annotator.work import answers, backups, projects
from annotator.work.asking import Slot
from store import archive, schema
from store.vocabulary import Language
from tests.fixtures import reading
from tests.support.takes import card_of


def as_far_as(expected, found):
    """A later version may say more."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: as_far_as(expected[key], found[key]) for key in expected if key in found}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return found


def test_the_present_format_is_kept():
    assert (reading.KEPT / f"format-{schema.LATEST}").exists(), "run python -m tests.fixtures.make_project"


@pytest.mark.parametrize("source", ["project", "backup.zip"])
@pytest.mark.parametrize("kept", sorted(reading.KEPT.glob("format-*")), ids=lambda kept: kept.name)
def test_a_kept_project_reads_and_exports_as_it_did_and_work_goes_on(kept, source, tmp_path):
    if source == "project":
        shutil.copytree(kept / source, tmp_path / "project")
    else:
        backups.restore(kept / source, tmp_path / "project", archive.quietly)
    expected = json.loads((kept / "reading.json").read_text("utf-8"))
    with closing((project := projects.open_project(tmp_path / "project")).database):
        assert as_far_as(expected, reading.of_project(project, tmp_path / "release")) == expected
        answers.save(project, slot := Slot("expert-2", "cut", Language.SPANISH, 1), "Hay un ciclista.")
        assert card_of(project, slot)["state"] == "saved"
