import errno
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import openpyxl
import pyarrow.parquet as pq
import pytest
from huggingface_hub import DatasetCard

from annotator.work import answers, curating, releases, voices
from annotator.work.asking import Slot
from annotator.work.editions import Edition
from exporters import configs, kitscenes, shards
from store.errors import LongtailError
from store.vocabulary import Language, Split
from tests.support.samples import (
    CAMERAS,
    CATEGORIES,
    NO_TRACE,
    TRACE,
    import_rows,
    released_rows,
    row,
    silence,
    wav,
)
from tests.support.takes import spoken
from tests.support.team import answer_all

OURS = ["CHANGES.md", "README.md", "SHA256SUMS", "charts", "data", "references", "release.json", "traces"]


@pytest.fixture
def folder(project, tmp_path):
    import_rows(project, row("1", english=TRACE), row("2", frames_camera_rear=[]), row("3"))
    import_rows(project, row("4"), split="val")
    releases.export(project, tmp_path / "out" / "release")
    return tmp_path / "out" / "release"


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_the_layout_is_that_of_kitscenes(folder):
    train, val = "data/train-00000-of-00001.parquet", "data/val-00000-of-00001.parquet"
    assert listing(folder / "data") == [Path(train).name, Path(val).name]
    assert sorted(path.name for path in folder.iterdir()) == OURS
    file = pq.ParquetFile(folder / train)
    assert file.num_row_groups == 3
    cameras = [f"frames_camera_{camera}" for camera in CAMERAS]
    scalars = ["scenario_id", "driving_instruction", "scenario_type"]
    assert file.schema_arrow.names == [*scalars, *cameras, "trajectory", "reasoning", "scenario_types"]
    first = released_rows(folder)["1"]
    assert list(first["trajectory"]) == ["past", *CATEGORIES]
    assert list(first["reasoning"]["english"]) == list(TRACE)


@pytest.mark.parametrize("streaming", [False, True])
def test_datasets_opens_every_config_and_sees_an_edit_after_a_second_export(
    project, folder, load_dataset, streaming
):
    def rows(config=None):
        return {
            split: list(found) for split, found in load_dataset(folder, config, streaming=streaming).items()
        }

    dataset = rows()
    assert {split: len(found) for split, found in dataset.items()} == {"train": 3, "val": 1}
    assert dataset["train"][0]["frames_camera_rear"][-1].size == (48, 32)
    assert (dataset["train"][0]["reasoning"]["english"], dataset["val"][0]["reasoning"]["english"]) == (
        TRACE,
        NO_TRACE,
    )
    assert dataset["train"][1]["frames_camera_rear"] == []
    assert (list(rows("traces")), len(rows("references")["val"][0]["waypoints"])) == (["train"], 25)

    answer_all(project, "expert", "1", text="new words")
    releases.export(project, folder)
    assert rows()["train"][0]["reasoning"]["english"]["situational_awareness"] == "new words 1"
    assert rows("traces")["train"][-1]["text"] == "new words 5"


def test_datasets_knows_the_audio_as_audio(project, folder, load_dataset):
    spoken(project, Slot("expert", "4", Language.ENGLISH, 1), "words", sound=wav(silence(1)))
    voices.share(project, "expert", agrees=True)
    releases.export(project, folder, Edition(has_audio=True))
    takes = load_dataset(folder, "audio")["val"]
    assert (type(takes.features["audio"]).__name__, list(takes["text"])) == ("Audio", ["words"])


def test_the_cards_example_runs_and_its_charts_and_checksums_hold(folder, load_dataset, monkeypatch):
    text = (folder / "README.md").read_text()
    monkeypatch.setattr("datasets.load_dataset", load_dataset)
    exec(
        re.search("```python\n(.*?)```", text, re.DOTALL)[1].replace("path/to/this/folder", str(folder)),
        made := {},
    )
    assert (made["noticed"], len(made["answers"]), len(made["references"])) == (
        "I am approaching a bend.",
        5,
        3,
    )
    charts = [ElementTree.parse(folder / name).getroot() for name in re.findall(r"!\[.*\]\((.*)\)", text)]
    assert [[node.text for node in chart if node.text][1:3] for chart in charts] == [
        ["English", "5"],
        ["train", "3"],
        ["intersection", "4"],
    ]
    for field in (
        *kitscenes.TRACE_FIELDS,
        *configs.schema("traces").names,
        *configs.schema("references").names,
    ):
        assert f"`{field}`" in text
    assert "| `wrong_speed` | 7 | 6 | 5 |" in text
    assert "| `sharp_yaw_rate_dps` | 8 |" in text
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=folder, check=True)


def test_a_version_is_kept_until_something_changes_which_is_then_listed(project, folder):
    sums = (folder / "SHA256SUMS").read_text()
    shutil.rmtree(folder)
    assert releases.export(project, folder).manifest.version == "1.0.0"
    assert (folder / "SHA256SUMS").read_text() == sums
    answer_all(project, "expert", "2")
    import_rows(project, row("5"))
    curating.edit(project, "admin", ["3"], curating.Changes(exclusion="blurred"))
    releases.export(project, other := folder.with_name("next"))
    assert (
        (other / "CHANGES.md")
        .read_text()
        .startswith(
            "# Changes\n\n## 1.1.0\n\n- Scenarios added (1): 5\n- Scenarios removed (1): 3\n"
            "- Scenarios with other answers (1): 2\n\n## 1.0.0\n"
        )
    )
    with pytest.raises(LongtailError, match=r"not like 1\.2\.0"):
        releases.export(project, other, version="../latest")


def test_only_shards_that_changed_are_written_again(project, folder, monkeypatch):
    def inodes():
        releases.export(project, folder)
        return {path.stat().st_ino for path in folder.glob("data/*")}

    monkeypatch.setattr(shards, "MAX_SHARD_ROWS", 3)
    import_rows(project, *(row(f"{number}", 1) for number in range(10, 30)))
    before = inodes()
    keep = shutil.copytree(
        folder, folder.with_name("keep"), copy_function=os.link
    )  # so that no inode is reused
    assert max(pq.read_metadata(path).num_rows for path in keep.glob("data/*")) <= 3
    answer_all(project, "expert", "20")
    assert len(inodes() - before) == 1
    import_rows(project, row("0", 1))
    assert len(inodes() - before) <= 3 < len(before)
    time.sleep(0.05)  # so that the file system sees a later time
    (damaged := folder / "data" / "val-00000-of-00001.parquet").write_bytes(bytes(damaged.stat().st_size))
    inodes()
    assert "4" in released_rows(folder)


def test_tables_keep_text_ids_and_numbers_as_they_are(project, folder):
    import_rows(project, row("0000007", crash=[[number, -0.02] for number in range(25)]), split="val")
    texts = ["前方有行人", "=1+1", "- brake", "https://example.org", "12"]
    for number, text in enumerate(texts, start=1):
        answers.save(project, Slot("expert", "0000007", Language.CHINESE, number), text)
    releases.export(project, folder, Edition(splits=(Split.VAL,), has_tables=True))
    assert [
        json.loads(line)["text"] for line in (folder / "tables/traces.jsonl").read_text("utf-8").splitlines()
    ] == texts
    workbook = openpyxl.load_workbook(folder / "tables/tables.xlsx")
    answered, drawn = ({head.value: cells for head, *cells in sheet.columns} for sheet in workbook)
    assert [(cell.value, cell.data_type) for cell in answered["text"]] == [(text, "s") for text in texts]
    assert (answered["scenario_id"][0].value, drawn["y25"][1].value) == ("0000007", -0.02)


def test_the_card_carries_credit_licence_and_counts(folder):
    card = DatasetCard.load(folder / "README.md")
    assert card.data.license == ["cc-by-nc-4.0"]
    assert "R. Wagner et al." in card.text
    assert "| train | 3 | 3 | 5 | 0 | 0 |" in card.text


def test_the_card_calls_demo_data_synthetic(demo, tmp_path):
    releases.export(demo, tmp_path / "release")
    card = DatasetCard.load(tmp_path / "release/README.md")
    assert "synthetic" in card.data.tags
    assert "Wagner" not in card.text


def test_exporting_again_leaves_no_old_shard_and_keeps_other_files(
    project, folder, monkeypatch, load_dataset
):
    for name in (".git/config", "data/notes.txt"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("mine")
    monkeypatch.setattr(shards, "MAX_SHARD_BYTES", 1)
    releases.export(project, folder)
    train = [f"data/train-0000{n}-of-00003.parquet" for n in range(3)]
    kept = [name for name in listing(folder) if name.startswith((".git", "data"))]
    assert kept == [".git/config", "data/notes.txt", *train, "data/val-00000-of-00001.parquet"]
    assert load_dataset(folder)["train"]["scenario_id"] == ["1", "2", "3"]
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize("name", ["thesis.txt", "release.json"])
def test_a_folder_that_is_no_release_is_never_overwritten(project, folder, name):
    other = folder.with_name("documents")
    other.mkdir()
    (other / name).write_text("{}")
    with pytest.raises(LongtailError, match=r"documents.* not .*a release"):
        releases.export(project, other)
    assert listing(other) == [name]


def test_a_failed_export_leaves_the_earlier_release_whole(project, folder):
    before = released_rows(folder)
    import_rows(project, row("5"))

    def fill_the_disk(done, _total):
        if done:
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(LongtailError, match="No space left"):
        releases.export(project, folder, on_progress=fill_the_disk)
    assert released_rows(folder) == before
    assert list(folder.parent.iterdir()) == [folder]


def test_an_export_killed_while_swapping_folders_loses_nothing(project, folder):
    (folder / "LICENSE").write_text("mine")
    folder.rename(folder.with_name(".release.longtail-old"))
    releases.export(project, folder)
    assert (folder / "LICENSE").read_text() == "mine"
    assert list(folder.parent.iterdir()) == [folder]


def test_free_space_is_checked_first(project, folder, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(LongtailError, match="GB are free"):
        releases.export(project, folder.with_name("new") / "nested")
    assert list(folder.parent.iterdir()) == [folder]


def test_a_frame_that_cannot_be_read_stops_the_export(project, folder):
    frame = next(project.folder.glob("frames/*/*"))
    frame.unlink()
    frame.mkdir()
    shutil.rmtree(folder / "data")
    with pytest.raises(LongtailError, match="Is a directory"):
        releases.export(project, folder)
    assert list(folder.parent.iterdir()) == [folder]


def test_an_edited_card_is_kept_beside_the_new_one(project, folder, load_dataset):
    (folder / "README.md").write_text("my own words")
    releases.export(project, folder)
    assert [path.read_text() for path in folder.glob("README-edited-*.md")] == ["my own words"]
    assert load_dataset(folder).num_rows == {"train": 3, "val": 1}
