import json
import shutil
import subprocess
import sys
import zlib
from dataclasses import replace

import av
import numpy as np
import pytest

from annotator.scenarios import previews
from annotator.scenarios.drives import containers, folders
from annotator.scenarios.drives.footage import Footage, pictures, survey
from store.errors import LongtailError
from tests.support.footage import (
    STEADY_S,
    numbered,
    write_folder,
    write_video,
)
from tests.support.samples import CHECKOUT, silence, wav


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


@pytest.fixture(params=["video", "folder"])
def source(request, tmp_path):
    if request.param == "video":
        return write_video(tmp_path / "here" / "a.mp4", STEADY_S[:9])
    return write_folder(tmp_path / "here" / "a", 9, "{}.bmp")


@pytest.mark.parametrize(
    ("modules", "limit"), [((containers, folders), "MAX_FRAMES"), ((previews,), "MAX_PIXELS")]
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
