import os

import numpy as np
import pytest

from annotator.project import Project
from annotator.work import cutting, drives, releases
from annotator.work.editions import Edition
from exporters import hub as uploads
from exporters import manifest
from store.errors import LongtailError
from store.vocabulary import Split
from tests.support import running
from tests.support.driven import add_drive
from tests.support.hub import REPO, standing_in
from tests.support.samples import TRACE, import_files, import_rows, row
from tests.support.team import answer_all


@pytest.fixture
def folder(project, tmp_path):
    import_rows(project, row("1", english=TRACE))
    import_rows(project, row("2"), split="val")
    releases.export(project, tmp_path / "release")
    return tmp_path / "release"


@pytest.fixture
def hub(folder):
    with standing_in() as hub:
        environment = {"env": os.environ | hub.variables, "cwd": folder.parent}
        hub.publish = lambda *options, **rest: running.longtail(
            "publish", folder, REPO, *options, **environment, **rest
        )
        yield hub


def files_of(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_a_broken_upload_resumes_and_arrives_privately_with_its_tag(hub, folder):
    whole = files_of(folder)
    (folder / "private notes.txt").write_text("not for the Hub")
    assert "Would upload" in hub.publish("--dry-run").stdout
    assert hub.is_private is None
    hub.accepts = 2
    assert "goes on where it stopped" in hub.publish(succeeds=False).stderr
    assert (hub.revisions["main"], hub.tags) == ({}, [])
    hub.accepts = 99
    assert "(private)" in hub.publish().stdout
    assert (hub.is_private, hub.revisions["v1.0.0"]) == (True, whole)
    assert len(hub.received) == len(set(hub.received)) == 5


def test_a_later_version_drops_old_shards_and_never_moves_a_tag_or_goes_public_unasked(project, hub, folder):
    hub.publish("--public")
    answer_all(project, "expert", "1")
    releases.export(project, folder, Edition(splits=(Split.TRAIN,)), "1.0.0")
    assert "is public" in hub.publish(succeeds=False).stderr
    assert "other data as v1.0.0" in hub.publish("--public", succeeds=False).stderr
    releases.export(project, folder, Edition(splits=(Split.TRAIN,)), "2")
    hub.publish("--public")
    assert (hub.is_private, hub.tags, hub.revisions["main"]) == (False, ["v1.0.0", "v2"], files_of(folder))


def test_a_large_release_goes_in_commits_that_the_hub_can_take_and_is_tagged_only_when_whole(hub, folder):
    hub.revisions["main"] = {f"data/old-{number}.parquet": b"" for number in range(150)}
    hub.ignored = [manifest.CHECKSUMS]
    assert "did not take SHA256SUMS" in hub.publish(succeeds=False).stderr
    assert (hub.tags, max(hub.commit_sizes)) == ([], 100)
    assert files_of(folder).keys() - hub.revisions["main"].keys() == {manifest.CHECKSUMS}
    assert hub.revisions["main"].keys() < files_of(folder).keys()


def test_a_changed_file_and_withheld_truth_are_refused(project, folder):
    next(folder.glob("data/*")).write_bytes(b"tampered")
    with pytest.raises(LongtailError, match="differs from its checksum"):
        uploads.verified_files(folder, manifest.require(folder), print)
    import_rows(project, row("3"), split="test")
    releases.export(project, truth := folder.with_name("truth"), Edition(is_truth=True))
    with pytest.raises(LongtailError, match="never published"):
        releases.publishable(truth, None)


def test_a_drive_must_be_cleared_at_the_export_and_still_be_and_an_import_launders_nothing(project, tmp_path):
    add_drive(project, times_s=np.arange(101) / 10)
    cutting.cut(project, "drive", 4.5, "turn left")
    releases.export(project, folder := tmp_path / "release")
    import_files(copy := Project.open(tmp_path / "copy", create=True), folder)
    releases.export(copy, tmp_path / "again")
    drives.clear(project, "drive", is_cleared=True)
    for refused in (folder, tmp_path / "again"):
        with pytest.raises(LongtailError, match="not cleared"):
            releases.publishable(refused, project)
    releases.export(project, folder)
    assert releases.publishable(folder, project).version == "1.1.0"
    drives.clear(project, "drive", is_cleared=False)
    with pytest.raises(LongtailError, match="not cleared"):
        releases.publishable(folder, project)
