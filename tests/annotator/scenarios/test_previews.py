import shutil

import pytest
from PIL import Image

from annotator.scenarios import previews
from annotator.work import playback
from store.errors import LongtailError
from tests.support.samples import images, import_rows, jpeg, row


def preview_of(project, camera):
    shown = playback.playback(project, "0000001")
    width_px, name = shown["widths_px"][camera], shown["frames"][camera][20]
    return previews.path(project, name, width_px)


def test_previews_fit_their_tile_and_come_back_when_the_cache_is_deleted(project):
    full = images([jpeg("full", (3504, 2272))])
    import_rows(project, row(frames_camera_front=full, frames_camera_rear=full))
    assert len(list(project.folder.glob("previews/*/*/*.jpg"))) == 2
    shutil.rmtree(project.folder / "previews")
    assert Image.open(preview_of(project, "front")).size == (876, 568)
    assert Image.open(preview_of(project, "rear")).size == (438, 284)


def test_a_small_frame_is_its_own_preview(project):
    import_rows(project, row())
    assert preview_of(project, "front").read_bytes() == jpeg("0000001 front 1")


def test_only_frames_can_be_asked_for(project):
    with pytest.raises(LongtailError, match="not the name of a frame"):
        previews.path(project, "../longtail.db", 876)
