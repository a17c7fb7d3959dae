import io
import shutil

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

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


def turned(orientation, size, kind="JPEG"):
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = orientation
    Image.open(io.BytesIO(jpeg("turned", size))).save(file, kind, exif=exif)
    return file.getvalue()


def assert_shown_as_released(preview, frame, width_px):
    released = ImageOps.exif_transpose(Image.open(io.BytesIO(frame)))
    assert previews.upright_size(previews.open_image(frame)) == released.size
    released.thumbnail((width_px, released.height))
    shown = Image.open(preview)
    assert (shown.size, dict(shown.getexif())) == (released.size, {})
    assert abs(np.asarray(shown, int) - released).mean() < 8


@pytest.mark.parametrize("size", [(1200, 900), (600, 400), (96, 64)])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_turned_frame_is_shown_as_datasets_loads_it(orientation, size):
    frame = turned(orientation, size)
    assert_shown_as_released(io.BytesIO(previews.render(frame, 438)), frame, 438)


def test_a_png_is_turned_by_a_tag_that_follows_its_pixels():
    frame = turned(6, (96, 64), "PNG")
    start, pixels, end = (frame.index(chunk) - 4 for chunk in (b"eXIf", b"IDAT", b"IEND"))
    frame = frame[:start] + frame[pixels:end] + frame[start:pixels] + frame[end:]
    assert_shown_as_released(io.BytesIO(previews.render(frame, 438)), frame, 438)


def test_a_small_turned_frame_stays_upright_when_the_cache_is_deleted(project):
    frame = turned(6, (96, 64))
    import_rows(project, row(frames_camera_front=images([frame])))
    shutil.rmtree(project.folder / "previews")
    assert_shown_as_released(preview_of(project, "front"), frame, 876)


def test_a_frame_with_a_damaged_tag_is_shown_as_stored():
    assert previews.render(turned(6, (96, 64)).replace(b"MM\0*", b"????"), 438) is None
