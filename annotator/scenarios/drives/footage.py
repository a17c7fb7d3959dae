"""One camera's recording, a video or a folder of images, and exact frames out of it.

PyAV and Pillow load only when the source itself is read.
"""

import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from annotator.driving.kinematics import Floats
from store.errors import LongtailError

Ticks = NDArray[np.int64]

MAX_FRAMES = 3_000_000
MAX_HOURS = 24
_PACK_VERSION = 1
_SAMPLE_BYTES = 2**15


@dataclass(frozen=True, eq=False)
class Timeline:
    """Where a video's frames are, on its container's own clock."""

    tick_s: Fraction
    frames: Ticks  # ascending
    keyframes: Ticks  # ascending; an edit list can hide the first, which is then not among the frames
    is_counted: bool  # frames are stored out of order, and the container does not say in which


@dataclass(frozen=True, eq=False)
class Footage:
    path: Path  # absolute; the source is not copied into the project
    size_px: tuple[int, int]  # upright, as shown and released
    fingerprint: str  # the same for a copy at another path
    orientation: int = 1  # of a video's stored frames, as EXIF numbers it
    timeline: Timeline | None = None  # of a video
    names: Sequence[str] = ()  # of a folder's images, in natural order
    sizes_bytes: Sequence[int] = ()  # of the same images

    @property
    def count(self) -> int:
        return len(self.timeline.frames if self.timeline else self.names)

    @cached_property
    def times_s(self) -> Floats | None:
        """When a video shows each frame, from 0 at its first. None for a folder."""
        if not self.timeline:
            return None
        ticks, tick_s = self.timeline.frames, self.timeline.tick_s
        return np.asarray((ticks - ticks[0]) * float(tick_s.numerator) / tick_s.denominator)

    def pack(self) -> bytes:
        """Compressed with zlib: a line of JSON, then for a video the ticks of its frames and keyframes.

        Each tick is a little-endian int64, less the one before it.
        """
        header = {"version": _PACK_VERSION, "path": str(self.path), "size_px": self.size_px}
        header |= {"fingerprint": self.fingerprint, "orientation": self.orientation}
        steps = b""
        if line := self.timeline:
            header |= {"tick_s": str(line.tick_s), "count": self.count, "is_counted": line.is_counted}
            steps = np.diff(np.concatenate([line.frames, line.keyframes]), prepend=0).astype("<i8").tobytes()
        else:
            header |= {"names": self.names, "sizes_bytes": self.sizes_bytes}
        return zlib.compress(json.dumps(header).encode() + b"\n" + steps)

    @classmethod
    def unpack(cls, packed: bytes) -> "Footage":
        text, _, steps = zlib.decompress(packed).partition(b"\n")
        header = json.loads(text)
        if header["version"] > _PACK_VERSION:
            raise LongtailError("This drive was added by a newer LongTail Annotator. Upgrade to use it.")
        timeline = None
        if steps:
            frames, keyframes = np.split(np.frombuffer(steps, "<i8").cumsum(), [header["count"]])
            timeline = Timeline(Fraction(header["tick_s"]), frames, keyframes, header["is_counted"])
        return cls(
            Path(header["path"]),
            tuple(header["size_px"]),
            header["fingerprint"],
            header["orientation"],
            timeline,
            tuple(header.get("names", ())),
            tuple(header.get("sizes_bytes", ())),
        )


def survey(path: Path) -> Footage:
    """Lists the frames of a video or a folder, without decoding them."""
    from annotator.scenarios.drives import folders

    path = Path(os.path.realpath(path))
    with naming(path):
        if path.is_dir():
            return folders.survey(path)
        if not path.is_file():
            raise LongtailError("no such video or folder")
        if path.suffix.lower() in folders.SUFFIXES:
            raise LongtailError("is a single image; name the folder that holds all the frames")
        from annotator.scenarios.drives import videos

        return videos.survey(path)


def pictures(footage: Footage, indices: Sequence[int], width_px: int | None = None) -> list[bytes]:
    """JPEGs of exactly those frames; with a width, previews no wider. Threads may call it at once."""
    wanted = sorted({int(index) for index in indices})
    if not wanted:
        return []
    if wanted[0] < 0 or wanted[-1] >= footage.count:
        raise IndexError(f"frames {wanted[0]} to {wanted[-1]} of {footage.count}")
    with naming(footage.path):
        if not (footage.path.is_file() if footage.timeline else footage.path.is_dir()):
            raise MovedError
        if footage.timeline:
            from annotator.scenarios.drives import videos

            found = videos.pictures(footage, footage.timeline, wanted, width_px)
        else:
            from annotator.scenarios.drives import folders

            found = folders.pictures(footage, wanted, width_px)
    by_index = dict(zip(wanted, found, strict=True))
    return [by_index[index] for index in indices]


def fingerprint(sizes_bytes: Sequence[int], places: Iterable[tuple[Path, int]]) -> str:
    """Of the files' sizes and of a sample at each (file, offset), so that its cost is fixed."""
    digest = hashlib.sha256(np.array(sizes_bytes, "<i8").tobytes())
    for path, offset in places:
        with path.open("rb") as file:
            file.seek(offset)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:32]


class ChangedError(LongtailError):
    def __init__(self) -> None:
        super().__init__(
            "has changed since the drive was added; put the original back, or use `drive replace`"
        )


class MovedError(LongtailError):
    def __init__(self) -> None:
        super().__init__("has been moved or deleted; put it back, or name its place with `drive replace`")


class _NamedError(LongtailError):
    """Already names its file."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Makes a sentence about the file out of what goes wrong. The innermost names it."""
    try:
        yield
    except _NamedError:
        raise
    except LongtailError as error:
        raise _NamedError(f"{path}: {error}.") from error
    except OSError as error:
        raise _NamedError(f"{error.filename or path}: cannot be read ({error.strerror}).") from error
