"""Times a scenario's frames out of the middle of a minute's and an hour's video, and the usual other ways.

python -m benchmarks.footage [--height 720] [--minutes 1 60] [--runs 3]

Each figure is a whole process, start-up included, and the median of the runs; adding, cutting and decoding
from the start run once. The videos are a synthetic H.264 clip repeated: about 1 GB an hour at 720p.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from annotator.scenarios.drives.footage import survey
from benchmarks import timing
from tests.support.driven import write_poses
from tests.support.footage import remux, write_video

RATE_HZ = 30
STEP = RATE_HZ // 5
FRAMES = 46
_CLIP_S = 4
_IMPORTS = "import sys, pathlib; from annotator.scenarios.drives.footage import Footage, pictures, survey\n"
_SURVEY = _IMPORTS + "survey(pathlib.Path(sys.argv[1]))"
_UNPACK = _IMPORTS + "footage = Footage.unpack(pathlib.Path(sys.argv[1]).read_bytes())\n"
_CUT = _UNPACK + "pictures(footage, range(*map(int, sys.argv[2:])))"
_PREVIEW = _UNPACK + "pictures(footage, [int(sys.argv[2])], 640)"
_FROM_THE_START = """
import av, io, itertools, sys
with av.open(sys.argv[1]) as container:
    container.streams.video[0].thread_type = "AUTO"
    for frame in itertools.islice(container.decode(video=0), *map(int, sys.argv[2:])):
        frame.to_image().save(io.BytesIO(), "JPEG", quality=93)
"""


def write_clip(path: Path, height_px: int) -> Path:
    """A texture that flows outwards as a road does, with a keyframe each second."""
    size_px = (height_px * 16 // 9, height_px)
    texture = Image.fromarray(np.random.default_rng(0).integers(0, 256, (45, 80, 3), np.uint8))

    def paint(time_s: float) -> Image.Image:
        x, y = np.array(texture.size) * time_s / _CLIP_S / 4
        return texture.resize(size_px, box=(x, y, texture.width - x, texture.height - y))

    options = {"g": str(RATE_HZ), "b": str(4 * height_px**2)}
    times_s = np.arange(_CLIP_S * RATE_HZ) / RATE_HZ
    write_video(path, times_s, size=size_px, options=options, paint=paint)
    return path


def measure(video: Path, runs: int) -> dict[str, object]:
    def median(*command: object) -> timing.Cost:
        return sorted(timing.run(*command) for _ in range(runs))[runs // 2]

    footage, packed, python = survey(video), video.with_suffix(".packed"), (sys.executable, "-c")
    packed.write_bytes(footage.pack())
    first = footage.count // 2 + RATE_HZ // 2  # between two keyframes
    frames = (first, first + (FRAMES - 1) * STEP + 1, STEP)
    drive = timing.LONGTAIL, "--project", video.with_name(f"project-{footage.count}"), "drive"
    seconds = footage.count // RATE_HZ
    poses = write_poses(video.with_suffix(".csv"), seconds, turns_at_s=range(20, seconds, 60))
    figures: dict[str, object] = {
        "file": f"{video.stat().st_size / 1e6:.0f} MB",
        "start-up alone": median(*python, "import annotator.scenarios.drives.videos"),
        "survey": median(*python, _SURVEY, video),
        "one preview": median(*python, _PREVIEW, packed, first),
        f"{FRAMES} frames": median(*python, _CUT, packed, *frames),
        "drive add": timing.run(*drive, "add", "long", "--poses", poses, "--camera", f"front={video}"),
        "drive suggest": median(*drive, "suggest", "long"),
        "drive cut": timing.run(*drive, "cut", "long", "--at", first / RATE_HZ + 4, "--instruction", "park"),
        "PyAV from the start": timing.run(*python, _FROM_THE_START, video, *frames),
    }
    if ffmpeg := shutil.which("ffmpeg"):
        source = ("-nostdin", "-y", "-ss", first / RATE_HZ, "-i", video)
        choice = ("-vf", f"framestep={STEP}", "-frames:v", FRAMES, "-q:v", 2)
        figures["ffmpeg -ss"] = median(ffmpeg, *source, *choice, video.with_name("%02d.jpg"))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--height", type=int, default=720)
    parser.add_argument("--minutes", type=int, nargs="+", default=[1, 60])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clip = write_clip(Path(folder, "clip.mp4"), arguments.height)
        columns = {
            f"{minutes} min": measure(
                remux(clip, Path(folder, "long.mp4"), repeats=minutes * 60 // _CLIP_S), arguments.runs
            )
            for minutes in arguments.minutes
        }
    print(f"{'':22}", *(f"{name:20}" for name in columns))
    for row in next(iter(columns.values())):
        print(f"{row:22}", *(f"{column[row]!s:20}" for column in columns.values()))


if __name__ == "__main__":
    main()
