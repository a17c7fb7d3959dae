import errno
import shutil
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest
from huggingface_hub import DatasetCard

from annotator.work import answers, releases
from annotator.work.asking import Slot
from exporters import shards
from store.errors import LongtailError
from store.vocabulary import Language
from tests.support.samples import CAMERAS, CATEGORIES, TRACE, import_rows, released_rows, row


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
    assert listing(folder) == ["README.md", train, val, "release.json"]
    file = pq.ParquetFile(folder / train)
    assert file.num_row_groups == 3
    cameras = [f"frames_camera_{camera}" for camera in CAMERAS]
    scalars = ["scenario_id", "driving_instruction", "scenario_type"]
    assert file.schema_arrow.names == [*scalars, *cameras, "trajectory", "reasoning", "scenario_types"]
    first = released_rows(folder)["1"]
    assert list(first["trajectory"]) == ["past", *CATEGORIES]
    assert list(first["reasoning"]["english"]) == list(TRACE)


def test_datasets_opens_it_with_images_decoded(folder, load_dataset):
    dataset = load_dataset(folder)
    assert dataset.num_rows == {"train": 3, "val": 1}
    assert dataset["train"][0]["frames_camera_rear"][-1].size == (48, 32)
    assert dataset["train"][0]["reasoning"]["english"] == TRACE
    assert dataset["train"][1]["frames_camera_rear"] == []


def test_datasets_sees_an_edit_after_a_second_export(project, folder, load_dataset):
    load_dataset(folder)
    answers.save(project, Slot("expert", "4", Language.ENGLISH, 1), "new words")
    releases.export(project, folder)
    assert load_dataset(folder)["val"][0]["reasoning"]["english"]["situational_awareness"] == "new words"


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
    kept = [".git/config", "README.md", "data/notes.txt"]
    assert listing(folder) == [*kept, *train, "data/val-00000-of-00001.parquet", "release.json"]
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
        if done == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(LongtailError, match="No space left"):
        releases.export(project, folder, fill_the_disk)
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
    with pytest.raises(LongtailError, match="Is a directory"):
        releases.export(project, folder)
    assert list(folder.parent.iterdir()) == [folder]


def test_an_edited_card_is_kept_beside_the_new_one(project, folder, load_dataset):
    (folder / "README.md").write_text("my own words")
    releases.export(project, folder)
    assert [path.read_text() for path in folder.glob("README-edited-*.md")] == ["my own words"]
    assert load_dataset(folder).num_rows == {"train": 3, "val": 1}
