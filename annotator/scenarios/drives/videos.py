"""A video as footage: its size, and its frames as upright JPEGs in their true colours."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL import Image

from annotator.scenarios import previews
from annotator.scenarios.drives import containers, jpegs
from annotator.scenarios.drives.footage import ChangedError, Footage, Timeline, fingerprint
from annotator.scenarios.drives.seeking import Seeker
from store.errors import LongtailError
from store.lanes import CORES, side_by_side

_SAMPLES = 32
# By the signs of a display matrix's first two rows and columns.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}
# By AVColorSpace. Earlier PyAV has no name for 9, BT.2020. FFmpeg writes untagged video as BT.601.
_COLORSPACES = {1: Colorspace.ITU709, 7: Colorspace.SMPTE240M, 9: 9}


def survey(path: Path) -> Footage:
    with containers.opened(path) as (container, stream):
        previews.check_size(stream.codec_context.width, stream.codec_context.height)
        timeline = containers.timeline_of(container, stream)
    with containers.opened(path) as (container, stream):
        _, first = next(Seeker(container, stream, timeline).frames([0]))
        size_px, orientation = _square_pixel_size(first, stream), _orientation(first)
    previews.check_size(*size_px)
    return Footage(
        path, previews.turned_size(size_px, orientation), _fingerprint(path), orientation, timeline
    )


def pictures(
    footage: Footage, timeline: Timeline, indices: Sequence[int], width_px: int | None
) -> list[bytes]:
    """The indices ascend strictly."""
    if _fingerprint(footage.path) != footage.fingerprint:
        raise ChangedError
    full_px = previews.turned_size(footage.size_px, footage.orientation)
    size_px = previews.turned_size(previews.fitted(footage.size_px, width_px), footage.orientation)

    def decoded(container: InputContainer, stream: av.VideoStream) -> Iterator[tuple[int, av.VideoFrame]]:
        for index, frame in Seeker(container, stream, timeline).frames(indices):
            if _square_pixel_size(frame, stream) != full_px:
                when = containers.when(timeline, timeline.frames[index])
                raise LongtailError(f"has changed its frame size by {when}; split it where it does")
            yield index, frame

    def encode(numbered: tuple[int, av.VideoFrame]) -> tuple[int, bytes]:
        index, frame = numbered
        return index, jpegs.encode(previews.upright(_image(frame, size_px), footage.orientation), width_px)

    with containers.opened(footage.path) as (container, stream):
        stream.thread_type = "AUTO"
        stream.codec_context.thread_count = CORES + 1
        found = dict(side_by_side(encode, decoded(container, stream), CORES, queued=1))
    return [found[index] for index in indices]


def _fingerprint(path: Path) -> str:
    size_bytes = path.stat().st_size
    offsets = [size_bytes * n // _SAMPLES for n in range(_SAMPLES)] + [max(size_bytes - 4096, 0)]
    return fingerprint([size_bytes], ((path, offset) for offset in offsets))


def _square_pixel_size(frame: av.VideoFrame, stream: av.VideoStream) -> tuple[int, int]:
    return max(round(frame.width * (stream.sample_aspect_ratio or 1)), 1), frame.height


def _orientation(frame: av.VideoFrame) -> int:
    if (data := frame.side_data.get("DISPLAYMATRIX")) is None:
        return 1
    matrix = np.frombuffer(bytes(data), np.int32)[[0, 1, 3, 4]].astype(float)
    return _ORIENTATIONS.get(tuple(np.sign(matrix) * (abs(matrix) > abs(matrix).max() / 2)), 1)


def _image(frame: av.VideoFrame, size_px: tuple[int, int]) -> Image.Image:
    is_full_range = frame.color_range == ColorRange.JPEG or frame.format.name.startswith(("yuvj", "gray"))
    rgb = VideoReformatter().reformat(
        frame,
        *size_px,
        "rgb24",
        src_colorspace=_COLORSPACES.get(frame.colorspace, Colorspace.ITU601),
        # Means nothing for RGB, but earlier PyAV ignores the source's colours unless the two sides differ.
        dst_colorspace=Colorspace.FCC,
        src_color_range=ColorRange.JPEG if is_full_range else ColorRange.MPEG,
        dst_color_range=ColorRange.JPEG,
        interpolation="BICUBIC",
    )
    return Image.frombytes("RGB", size_px, bytes(rgb.planes[0]), "raw", "RGB", rgb.planes[0].line_size)
