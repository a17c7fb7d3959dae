"""Videos and folders whose frames show their own time or number, in blocks that survive compression."""

import io
import math
import struct
from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageOps

SIZE = (160, 96)
STEADY_S = np.arange(80) / 25
_ROWS, _COLUMNS = 4, 8
_MARK = 0b1011  # in the top four bits, so that a turned or mirrored frame is not misread
_QUICK = {
    "libx264": {"preset": "veryfast"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8"},
    "mpeg4": {"qmax": "4"},
}


def numbered(number, size=SIZE):
    bits = (_MARK << 28 | number) >> np.arange(_ROWS * _COLUMNS) & 1
    blocks = Image.fromarray((bits * 255).astype(np.uint8).reshape(_ROWS, _COLUMNS))
    return blocks.resize(size, Image.Resampling.NEAREST).convert("RGB")


def shown_number(jpeg):
    """What a frame of `write_folder` shows, seen upright as `datasets` would load it."""
    image = ImageOps.exif_transpose(Image.open(io.BytesIO(jpeg))).convert("L")
    levels = np.asarray(image.resize((_COLUMNS, _ROWS), Image.Resampling.BOX)).ravel().astype(int)
    assert (abs(levels - 128) > 64).all(), "the frame is smeared"
    code = sum(1 << int(place) for place in np.flatnonzero(levels > 128))
    assert code >> 28 == _MARK, "the frame is not upright"
    return code & (1 << 28) - 1


def shown_time_s(jpeg):
    """What a frame of `write_video` shows, to the millisecond."""
    return shown_number(jpeg) / 1000


def write_folder(path, count, name="frame{}.jpg", size=SIZE):
    path.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        numbered(number, size).save(path / name.format(number))
    return path


def write_video(
    path,
    times_s,
    codec="libx264",
    size=SIZE,
    rotation=0,
    *,
    options=None,
    muxing=None,
    pixels="yuv420p",
    paint=None,
    **codec_settings,
):
    """The suffix picks the container. `size` is upright; a player turns it by `rotation`, anticlockwise.

    `paint` gives another picture for a time: an image, or a frame that is ready to encode.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    step_s = float(np.median(np.diff(times_s))) if len(times_s) > 1 else 1
    rate = Fraction(1 / step_s).limit_denominator(1001)
    is_fixed_rate = path.suffix == ".avi" or codec == "mpeg2video"
    tick_s = 1 / rate if is_fixed_rate else Fraction(1, 30_000)
    with av.open(str(path), "w", container_options=muxing or {}) as container:
        stream = container.add_stream(codec, rate, _QUICK.get(codec, {}) | {"g": "25"} | (options or {}))
        stream.width, stream.height = size[::-1] if rotation % 180 else size
        stream.pix_fmt = pixels
        stream.time_base = stream.codec_context.time_base = tick_s
        for name, value in codec_settings.items():
            setattr(stream.codec_context, name, value)
        for time_s in times_s:
            frame = paint(time_s) if paint else numbered(round(time_s * 1000), size)
            if isinstance(frame, Image.Image):
                frame = av.VideoFrame.from_ndarray(np.asarray(frame.rotate(-rotation, expand=True)), "rgb24")
            frame.pts, frame.time_base = round(time_s / tick_s), tick_s
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    if rotation:
        cos, sin = (round(part(math.radians(rotation))) for part in (math.cos, math.sin))
        set_display_matrix(path, cos, -sin, sin, cos)
    return path


def set_display_matrix(path, a, b, c, d):
    """In an MP4's or MOV's track header, as a phone does. Earlier PyAV cannot write one."""
    content = bytearray(path.read_bytes())
    header = content.rindex(b"tkhd")
    at = header + (56 if content[header + 4] else 44)
    struct.pack_into(">5i", content, at, a << 16, b << 16, 0, c << 16, d << 16)
    path.write_bytes(content)


def remux(source, path, shift_s=0.0, repeats=1):
    """Copies packets without encoding them again. In an MP4, an edit list hides those shifted before 0."""
    with av.open(str(source)) as reader, av.open(str(path), "w") as writer:
        track = reader.streams.video[0]
        stream = writer.add_stream_from_template(track)
        stream.time_base = track.time_base
        kept = [packet for packet in reader.demux(track) if packet.size]
        for repeat in range(repeats):
            shift = round(shift_s / track.time_base) + repeat * (track.duration or 0)
            for packet in kept:
                copy = av.Packet(bytes(packet))
                copy.pts, copy.dts, copy.duration = packet.pts + shift, packet.dts + shift, packet.duration
                copy.is_keyframe, copy.time_base, copy.stream = packet.is_keyframe, track.time_base, stream
                writer.mux(copy)
    return path


def opened(picture):
    return Image.open(io.BytesIO(picture))


def pixels(picture):
    return np.asarray(opened(picture)).astype(int)
