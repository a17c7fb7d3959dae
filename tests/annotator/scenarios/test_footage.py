import io
import json
import shutil
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, ImageOps
from PIL.PngImagePlugin import PngInfo

from annotator.scenarios import previews
from annotator.scenarios.drives import folders, videos
from annotator.scenarios.drives.footage import Footage, pictures, survey
from store.errors import LongtailError
from tests.support.footage import (
    SIZE,
    numbered,
    remux,
    set_display_matrix,
    shown_number,
    shown_time_s,
    write_folder,
    write_video,
)
from tests.support.samples import CHECKOUT, jpeg, shared, silence, wav

STEADY_S = np.arange(80) / 25
VARIABLE_S = np.cumsum([0, *np.random.default_rng(1).choice([0.02, 0.033, 0.05, 0.4], 79)])
OPEN_GOP = {"options": {"x264-params": "open-gop=1:bframes=3:b-adapt=0:scenecut=0"}}
GRADUAL_REFRESH = {"options": {"x264-params": "intra-refresh=1:bframes=0"}}
INDEX_FIRST = {"muxing": {"movflags": "faststart"}}
SECRET = b"Rosenweg 7"


def opened(picture):
    return Image.open(io.BytesIO(picture))


def pixels(picture):
    return np.asarray(opened(picture)).astype(int)


def assert_exact(path, times_s):
    """In one pass, at 5 Hz, far apart, and alone on both sides of keyframes."""
    footage = Footage.unpack(survey(path).pack())
    assert footage.times_s == pytest.approx(times_s - times_s[0], abs=0.001)
    every = list(range(footage.count))
    alone = [[index] for index in (0, 23, 24, 25, 26, 49, every[-1]) if index in every]
    for indices in (every, every[3::5], [1, 1, every[-2], every[-2]], *alone):
        shown_s = [shown_time_s(picture) for picture in pictures(footage, indices)]
        assert shown_s == pytest.approx(times_s[indices], abs=0.001)


@pytest.mark.parametrize(
    ("name", "times_s", "settings"),
    [
        ("10.mp4", np.arange(80) / 10, {}),
        ("25.mov", STEADY_S, {}),
        ("29.97.mp4", np.arange(80) * 1001 / 30_000, {}),
        ("29.97.mkv", np.arange(80) * 1001 / 30_000, {}),
        ("variable.mp4", VARIABLE_S, {}),
        ("variable.ts", VARIABLE_S, {}),
        ("variable.webm", VARIABLE_S, {"codec": "libvpx-vp9"}),
        ("late.mp4", STEADY_S + 100, {}),
        ("late.mkv", STEADY_S + 100, {}),
        ("clock wraps.ts", STEADY_S + 95_442, {}),
        ("fragments.mp4", STEADY_S, {"muxing": {"movflags": "frag_keyframe+empty_moov"}}),
        *[(f"open.{suffix}", STEADY_S, OPEN_GOP) for suffix in ("mp4", "mkv", "avi", "ts", "m2ts")],
        ("refresh.mp4", STEADY_S, GRADUAL_REFRESH),
        ("mp4v.mp4", STEADY_S, {"codec": "mpeg4"}),
        ("mp4v.avi", STEADY_S, {"codec": "mpeg4", "options": {"bf": "2"}}),
        ("mpeg2.ts", STEADY_S, {"codec": "mpeg2video", "options": {"bf": "2"}}),
        ("dropped frames.avi", np.delete(STEADY_S, [7, 30, 31]), {"codec": "mjpeg", "pixels": "yuvj420p"}),
        ("hevc.mp4", STEADY_S, {"codec": "libx265"}),
        ("10 bits.ts", STEADY_S, {"codec": "libx265", "pixels": "yuv420p10le"}),
        ("odd size.webm", STEADY_S, {"codec": "libvpx-vp9", "size": (161, 97)}),
        ("concat:a|100%d é.mp4", STEADY_S, {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_video_gives_exactly_the_frames_asked_for(tmp_path, name, times_s, settings):
    assert_exact(write_video(tmp_path / name, times_s, **settings), times_s)


def test_frames_that_an_edit_list_hides_do_not_count(tmp_path):
    whole = write_video(tmp_path / "whole.mp4", STEADY_S)
    assert_exact(remux(whole, tmp_path / "cut.mp4", shift_s=-0.4), STEADY_S[10:])


def test_a_video_that_begins_between_keyframes_counts_from_the_first_whole_frame(tmp_path):
    whole = write_video(tmp_path / "whole.ts", STEADY_S, **OPEN_GOP).read_bytes()
    (tmp_path / "late.ts").write_bytes(whole[188 * 12 :])
    assert_exact(tmp_path / "late.ts", STEADY_S[25:])


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts"])
@pytest.mark.parametrize("share", [0.78, 0.81, 0.84])
def test_a_video_that_is_cut_off_gives_the_frames_that_are_whole(tmp_path, suffix, share):
    path = write_video(tmp_path / f"a.{suffix}", STEADY_S, **OPEN_GOP, **INDEX_FIRST)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    footage = survey(path)
    assert 20 < footage.count < 80
    shown_s = [shown_time_s(picture) for picture in pictures(footage, range(footage.count))]
    assert shown_s == pytest.approx(footage.times_s, abs=0.001)


@pytest.mark.parametrize("suffix", ["mp4", "avi"])
def test_damage_spoils_only_the_frames_that_depend_on_it(tmp_path, suffix):
    path = write_video(tmp_path / f"a.{suffix}", STEADY_S)
    with av.open(str(path)) as container:
        packet = bytes(list(container.demux(video=0))[26])
    path.write_bytes(path.read_bytes().replace(packet, packet[:5] + b"\xff" * (len(packet) - 5)))
    footage = survey(path)
    assert [shown_time_s(picture) for picture in pictures(footage, [10, 79])] == [0.4, 3.16]
    with pytest.raises(LongtailError, match=rf"a\.{suffix}: is damaged: the frame at 1\.60 s"):
        pictures(footage, [40])


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_turned_video_comes_out_upright(tmp_path, rotation):
    footage = Footage.unpack(survey(write_video(tmp_path / "a.mov", STEADY_S[:9], rotation=rotation)).pack())
    (full,), (small,) = pictures(footage, [5]), pictures(footage, [5], 80)
    assert footage.size_px == opened(full).size == SIZE
    assert opened(small).size == (80, 48)
    assert shown_time_s(full) == shown_time_s(small) == 0.2
    assert not opened(full).getexif()


@pytest.mark.parametrize(
    ("matrix", "turn"),
    [
        ((-1, 0, 0, 1), Image.Transpose.FLIP_LEFT_RIGHT),
        ((1, 0, 0, -1), Image.Transpose.FLIP_TOP_BOTTOM),
        ((0, 1, 1, 0), Image.Transpose.TRANSPOSE),
        ((0, -1, -1, 0), Image.Transpose.TRANSVERSE),
    ],
)
def test_a_mirrored_video_comes_out_as_a_player_shows_it(tmp_path, matrix, turn):
    stored = numbered(77).transpose(turn)
    path = write_video(tmp_path / "a.mp4", STEADY_S[:3], size=stored.size, paint=lambda _: stored)
    set_display_matrix(path, *matrix)
    assert shown_number(*pictures(survey(path), [1])) == 77


@pytest.mark.parametrize(("rotation", "size_px"), [(0, (240, 96)), (90, (160, 144))])
def test_pixels_come_out_square(tmp_path, rotation, size_px):
    path = tmp_path / "a.mp4"
    footage = survey(write_video(path, STEADY_S[:9], rotation=rotation, sample_aspect_ratio=Fraction(3, 2)))
    (picture,) = pictures(footage, [5])
    assert footage.size_px == opened(picture).size == size_px
    assert shown_time_s(picture) == 0.2


@pytest.mark.parametrize("is_full_range", [False, True])
@pytest.mark.parametrize(
    ("colorspace", "red_share", "blue_share"),
    [(1, 0.2126, 0.0722), (2, 0.299, 0.114), (6, 0.299, 0.114), (9, 0.2627, 0.0593)],
    ids=["BT.709", "untagged", "BT.601", "BT.2020"],
)
@pytest.mark.parametrize("codec", ["libx264", "libvpx-vp9"])
def test_colours_follow_the_videos_tags(tmp_path, codec, colorspace, red_share, blue_share, is_full_range):
    red, green, blue = colour = (220, 30, 60)
    luma = red_share * red + (1 - red_share - blue_share) * green + blue_share * blue
    chroma = np.array([(blue - luma) / (1 - blue_share), (red - luma) / (1 - red_share)]) / 2
    levels = [luma, *chroma + 128] if is_full_range else [16 + luma * 219 / 255, *chroma * 224 / 255 + 128]
    planes = np.repeat(np.round(levels), np.array([4, 1, 1]) * 40 * 96).astype(np.uint8).reshape(-1, 160)
    tags = {"colorspace": colorspace, "color_range": 1 + is_full_range}

    def paint(_):
        return av.VideoFrame.from_ndarray(planes, "yuv420p")

    footage = survey(write_video(tmp_path / "a.mkv", STEADY_S[:2], codec, paint=paint, **tags))
    for width_px in (None, 80):
        assert pixels(*pictures(footage, [1], width_px))[20, 20] == pytest.approx(colour, abs=4)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_a_longer_video_costs_no_more_packets(tmp_path, monkeypatch, suffix):
    clip = write_video(tmp_path / "clip.mp4", STEADY_S[:50])
    footages = [survey(remux(clip, tmp_path / f"{n}.{suffix}", repeats=n)) for n in (8, 80)]
    counts, packets = [], videos._packets

    def counting(*source):
        for packet in packets(*source):
            counts[-1] += 1
            yield packet

    monkeypatch.setattr(videos, "_packets", counting)
    for footage in footages:
        counts.append(0)
        assert shown_time_s(pictures(footage, range(footage.count - 90, footage.count - 40, 5))[0]) == 0.4
    assert counts[0] == counts[1] < 150


def test_threads_can_ask_at_once(tmp_path):
    footage = survey(write_video(tmp_path / "a.mp4", STEADY_S))
    with ThreadPoolExecutor(8) as pool:
        shown_s = list(pool.map(lambda index: shown_time_s(*pictures(footage, [index], 80)), range(80)))
    assert shown_s == pytest.approx(STEADY_S)


def test_the_kitti_video_matches_its_folder_by_index():
    video, folder = (survey(shared(f"kitti_odometry_00_clip/{name}")) for name in ("video.mp4", "frames"))
    assert (video.count, video.size_px, folder.count, folder.size_px) == (151, (1240, 376), 151, (1241, 376))
    assert video.times_s == pytest.approx(np.loadtxt(shared("kitti_odometry_00_clip/times.txt")), abs=0.005)

    def small(footage, indices):
        return np.array(
            [opened(one).convert("L").resize((62, 19)) for one in pictures(footage, indices)], int
        )

    stills, indices = small(folder, range(151)), [*range(0, 151, 2), 150]
    errors = [abs(stills - frame).mean(axis=(1, 2)) for frame in small(video, indices)]
    assert np.argmin(errors, axis=1).tolist() == indices
    assert np.min(errors, axis=1).max() < 2


def test_the_dashcam_clip_matches_a_plain_decode():
    footage = survey(shared("udacity_dashcam/solidWhiteRight.mp4"))
    assert (footage.count, footage.size_px, footage.times_s[-1]) == (221, (960, 540), 8.8)
    with av.open(str(footage.path)) as container:
        plain = np.array([frame.to_ndarray()[:540:9, ::9] for frame in container.decode(video=0)], np.int16)
    indices = [0, 61, 122, 219, 220]
    lumas = [np.asarray(opened(one).convert("L"))[::9, ::9] for one in pictures(footage, indices)]
    assert [abs(plain - (16 + luma * (219 / 255))).mean(axis=(1, 2)).argmin() for luma in lumas] == indices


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


def write_sound(path):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("aac", 16_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(silence(1)[None], "fltp", "mono")
        frame.sample_rate = 16_000
        container.mux(stream.encode(frame) + stream.encode())


def write_without_index(path):
    content = write_video(path, STEADY_S).read_bytes()
    path.write_bytes(content[: len(content) // 2])


def write_twins(path):
    write_folder(write_folder(path, 2, "{}.jpg"), 2, "{}.png")


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("a.mp4", lambda path: None, "no such video or folder"),
        ("a.mp4", lambda path: path.touch(), "is not an MP4"),
        ("a.mp4", lambda path: path.write_text("time,x,y\n" * 99), "is not an MP4"),
        ("a.wav", lambda path: path.write_bytes(wav(silence(1))), "is not an MP4"),
        ("a.mp4", write_sound, "has sound but no video"),
        ("a.mp4", write_without_index, "is damaged, or was cut off before its index"),
        ("a.mp4", lambda path: write_video(path, [0]), "holds a single picture"),
        (
            "a.mkv",
            lambda path: write_video(path, np.arange(26) * 3600),
            "is longer than the limit of 24 hours",
        ),
        (
            "a.ts",
            lambda path: path.write_bytes(write_video(path, STEADY_S).read_bytes() * 2),
            "has a clock that",
        ),
        ("a.JPG", lambda path: numbered(0).save(path), "is a single image"),
        ("a", lambda path: path.mkdir(), "holds no JPEG"),
        ("a", lambda path: write_folder(path, 1), "holds a single image"),
        ("a", write_twins, "holds the same frame twice, as 0.jpg and 0.png"),
    ],
)
def test_a_mistake_is_a_sentence_that_names_the_file(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(LongtailError, match=rf"^{tmp_path / name}: {cause}.*\.$"):
        survey(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nother.ts\n#EXT-X-ENDLIST\n"),
        ("script.mp4", "ffconcat version 1.0\nfile other.ts\n"),
    ],
)
def test_a_playlist_does_not_lead_to_other_files(tmp_path, name, text):
    write_video(tmp_path / "other.ts", STEADY_S)
    (tmp_path / name).write_text(text)
    with pytest.raises(LongtailError, match="is not an MP4"):
        survey(tmp_path / name)


def test_a_change_of_size_within_a_video_is_refused(tmp_path):
    parts = [(STEADY_S[:25] + 1, SIZE), (STEADY_S[:25] + 2, (80, 48))]
    path = tmp_path / "a.ts"
    path.write_bytes(b"".join(write_video(path, times_s, size=size).read_bytes() for times_s, size in parts))
    with pytest.raises(LongtailError, match=r"has changed its frame size by 1\.20 s"):
        pictures(survey(path), [5, 30])


@pytest.fixture(params=["video", "folder"])
def source(request, tmp_path):
    if request.param == "video":
        return write_video(tmp_path / "here" / "a.mp4", STEADY_S[:9])
    return write_folder(tmp_path / "here" / "a", 9, "{}.bmp")


@pytest.mark.parametrize(
    ("modules", "limit"), [((videos, folders), "MAX_FRAMES"), ((previews,), "MAX_PIXELS")]
)
def test_a_source_beyond_a_limit_is_refused(source, monkeypatch, modules, limit):
    for module in modules:
        monkeypatch.setattr(module, limit, 8)
    with pytest.raises(LongtailError, match="the limit of"):
        survey(source)


def test_a_moved_source_says_so_and_keeps_its_fingerprint(source, tmp_path):
    footage = survey(source)
    moved = shutil.copytree(source.parent, tmp_path / "there") / source.name
    shutil.rmtree(source.parent)
    with pytest.raises(LongtailError, match=f"{source}: has been moved"):
        pictures(footage, [0])
    assert survey(moved).fingerprint == footage.fingerprint
    assert pictures(replace(footage, path=moved), [3]) == pictures(survey(moved), [3])


def test_a_source_that_changed_but_kept_its_size_says_so(source):
    footage = survey(source)
    file = source / "4.bmp" if source.is_dir() else source
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
    with pytest.raises(LongtailError, match="has changed since"):
        pictures(footage, [4])
    assert survey(source).fingerprint != footage.fingerprint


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


def test_packed_footage_keeps_its_format():
    header = {"version": 1, "path": "a.mp4", "size_px": [4, 2], "fingerprint": "f", "orientation": 6}
    header |= {"tick_s": "1/100", "count": 3, "is_counted": False}
    content = json.dumps(header).encode() + b"\n" + np.array([50, 4, 6, -10], "<i8").tobytes()
    footage = Footage.unpack(zlib.compress(content))
    assert (footage.times_s.tolist(), footage.timeline.keyframes.tolist()) == ([0, 0.04, 0.1], [50])
    assert zlib.decompress(footage.pack()) == content


def test_unpacking_loads_no_image_library():
    code = "import sys, annotator.scenarios.drives.footage; assert not {'av', 'PIL'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=CHECKOUT)
