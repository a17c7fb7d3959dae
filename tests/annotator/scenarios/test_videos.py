from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from annotator.scenarios.drives import containers
from annotator.scenarios.drives.footage import Footage, pictures, survey
from store.errors import LongtailError
from tests.support.footage import (
    SIZE,
    STEADY_S,
    numbered,
    opened,
    pixels,
    remux,
    set_display_matrix,
    shown_number,
    shown_time_s,
    write_video,
)
from tests.support.samples import shared

VARIABLE_S = np.cumsum([0, *np.random.default_rng(1).choice([0.02, 0.033, 0.05, 0.4], 79)])
OPEN_GOP = {"options": {"x264-params": "open-gop=1:bframes=3:b-adapt=0:scenecut=0"}}
GRADUAL_REFRESH = {"options": {"x264-params": "intra-refresh=1:bframes=0"}}
INDEX_FIRST = {"muxing": {"movflags": "faststart"}}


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
    counts, packets = [], containers.packets

    def counting(*source):
        for packet in packets(*source):
            counts[-1] += 1
            yield packet

    monkeypatch.setattr(containers, "packets", counting)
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


def test_a_video_of_which_one_frame_is_left_is_refused(tmp_path):
    path = write_video(tmp_path / "a.avi", STEADY_S[:2])
    content = path.read_bytes()
    path.write_bytes(content[: content.index(b"idx1") - 50])
    with pytest.raises(LongtailError, match="cut off within its first frames"):
        survey(path)


def test_a_stream_that_begins_late_does_no_harm(tmp_path):
    path = write_video(tmp_path / "a.ts", np.arange(200) / 10)
    sound = b"\x47\x42\0\x10\0\0\1\xc0\0\xb2\x80\x80\x05\x21\0\1\0\1".ljust(188, b"\x11")
    padding = b"\x47\x1f\xff\x10".ljust(188, b"\xff")
    path.write_bytes(path.read_bytes() + sound + 50_000 * padding)  # further than FFmpeg probes the end
    assert shown_time_s(*pictures(survey(path), [199])) == 19.9


def test_a_change_of_size_within_a_video_is_refused(tmp_path):
    parts = [(STEADY_S[:25] + 1, SIZE), (STEADY_S[:25] + 2, (80, 48))]
    path = tmp_path / "a.ts"
    path.write_bytes(b"".join(write_video(path, times_s, size=size).read_bytes() for times_s, size in parts))
    with pytest.raises(LongtailError, match=r"has changed its frame size by 1\.20 s"):
        pictures(survey(path), [5, 30])
