import io

import pytest
from PIL import ExifTags, Image, ImageCms, ImageOps
from PIL.PngImagePlugin import PngInfo

from annotator.scenarios.drives.footage import Footage, pictures, survey
from store.errors import LongtailError
from tests.support.footage import (
    SIZE,
    numbered,
    opened,
    pixels,
    shown_number,
    write_folder,
)
from tests.support.samples import jpeg

SECRET = b"Rosenweg 7"


@pytest.mark.parametrize(
    "names",
    [
        ["frame2.jpg", "Frame3.JPG", "frame10.jpeg", "frame011.png"],
        ["9.9.jpg", "10.jpg", "10.05.jpg", "10.1.jpg", "10.125.jpg", "10.2.jpg"],
        ["1700000000.999999998.png", "1700000000.999999999.png", "1700000001.0.png"],
        ["cam0.1.jpg", "cam0.2.jpg", "cam0.10.jpg", "cam0.11.jpg"],
        ["2.jpg", "a.jpg", "a2_9.jpg", "a2_10.jpg", "a10_1.jpg", "b.TIFF"],
    ],
)
def test_a_folder_is_in_natural_order(tmp_path, names):
    for number, name in enumerate(names):
        numbered(number).save(tmp_path / name)
    for name in ("Thumbs.db", "._frame2.jpg", "times.txt"):
        (tmp_path / name).write_text("not a frame")
    (tmp_path / "folder.jpg").mkdir()
    footage = Footage.unpack(survey(tmp_path).pack())
    assert (list(footage.names), footage.times_s, footage.size_px) == (names, None, SIZE)
    for width_px, size_px in ((None, SIZE), (80, (80, 48)), (999, SIZE)):
        found = pictures(footage, [0, *range(len(names))], width_px)
        assert [shown_number(picture) for picture in found] == [0, *range(len(names))]
        assert {opened(picture).size for picture in found} == {size_px}


def released(folder, content, suffix):
    for name in "12":
        (folder / f"{name}.{suffix}").write_bytes(content)
    return pictures(survey(folder), [0])[0]


def saved(image, kind, **settings):
    file = io.BytesIO()
    image.save(file, kind, **settings)
    return file.getvalue()


def telling_exif(orientation=1):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = orientation, SECRET.decode()
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (49.0, 0.0, 33.0)}
    return exif.tobytes()


def segment(code, content):
    return bytes([0xFF, code]) + (len(content) + 2).to_bytes(2) + content


@pytest.mark.parametrize(
    ("mode", "settings"),
    [
        ("RGB", {"icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()}),
        ("RGB", {"progressive": True}),
        ("RGB", {"restart_marker_rows": 1}),
        ("RGB", {"keep_rgb": True}),
        ("CMYK", {}),
        ("L", {}),
    ],
)
def test_a_jpeg_keeps_its_compressed_data_and_loses_all_that_tells(tmp_path, mode, settings):
    clean = saved(opened(jpeg("street", SIZE)).convert(mode), "JPEG", **settings)
    thumbnail, comment = jpeg("thumbnail"), segment(0xFE, SECRET)
    telling = [
        segment(0xE0, b"JFXX\0\x10" + thumbnail),
        segment(0xE1, telling_exif() + thumbnail),
        segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + SECRET),
        segment(0xE2, b"MPF\0" + SECRET),
        segment(0xE6, b"GoPro\0" + SECRET),
        segment(0xED, b"Photoshop 3.0\0" + SECRET),
        b"\xff\xff" + comment,
    ]
    dirty = b"".join([clean[:2], *telling, clean[2:-2], comment, clean[-2:], thumbnail, SECRET])
    with pytest.warns(UserWarning, match="malformed MPO"):
        assert released(tmp_path, dirty, "jpg") == clean


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_turned_photo_is_released_upright_and_without_its_place(tmp_path, kind):
    stored = numbered(5).rotate(90, expand=True)
    picture = released(tmp_path, saved(stored, kind, exif=telling_exif(6)), kind)
    footage = survey(tmp_path)
    assert footage.size_px == ImageOps.exif_transpose(opened(picture)).size == SIZE
    assert dict(opened(picture).getexif()) == ({ExifTags.Base.Orientation: 6} if kind == "JPEG" else {})
    assert SECRET not in picture
    (preview,) = pictures(footage, [0], 80)
    assert (shown_number(picture), shown_number(preview), opened(preview).size) == (5, 5, (80, 48))


@pytest.mark.parametrize(
    ("kind", "image", "expected"),
    [
        ("PNG", Image.new("I;16", SIZE, 100 * 257), 100),
        ("TIFF", Image.new("I;16", SIZE, 100 * 257), 100),
        ("PNG", Image.new("RGBA", SIZE, (200, 100, 50, 255)), (200, 100, 50)),
        ("PNG", Image.new("RGBA", SIZE, (200, 100, 50, 0)), (0, 0, 0)),
        ("PNG", Image.new("LA", SIZE, (90, 255)), (90, 90, 90)),
        ("PNG", Image.new("RGB", SIZE, (200, 100, 50)).quantize(), (200, 100, 50)),
        ("BMP", Image.new("RGB", SIZE, (200, 100, 50)), (200, 100, 50)),
    ],
)
def test_other_formats_become_jpegs_without_metadata(tmp_path, kind, image, expected):
    text = PngInfo()
    text.add_text("comment", SECRET.decode())
    picture = released(tmp_path, saved(image, kind, pnginfo=text), kind)
    assert (opened(picture).format, SECRET in picture) == ("JPEG", False)
    assert pixels(picture)[9, 9] == pytest.approx(expected, abs=2)


@pytest.mark.parametrize("suffix", ["jpg", "png"])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: numbered(1, (80, 48)).save(path), r"is 80×48, but 0\.\w+ is 160×96"),
        (lambda path: path.write_bytes(path.read_bytes()[:-60]), "is damaged"),
        (lambda path: path.write_bytes(b""), "is not a readable JPEG"),
    ],
)
def test_a_bad_frame_is_named(tmp_path, suffix, spoil, cause):
    spoil(write_folder(tmp_path, 40, "{}." + suffix) / f"1.{suffix}")
    with pytest.raises(LongtailError, match=rf"^{tmp_path}/1\.{suffix}: {cause}"):
        pictures(survey(tmp_path), [0, 1, 2])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda folder: (folder / "frame1.jpg").unlink(), "frame1.jpg: has been added or removed"),
        (lambda folder: numbered(9).save(folder / "frame99.jpg"), "frame99.jpg: has been added or removed"),
        (lambda folder: (folder / "frame1.jpg").write_bytes(jpeg("other", SIZE)), "frame1.jpg: has changed"),
    ],
)
def test_a_changed_folder_names_the_file(tmp_path, change, message):
    footage = survey(write_folder(tmp_path, 40))
    change(tmp_path)
    with pytest.raises(LongtailError, match=message):
        pictures(footage, [0, 1])
