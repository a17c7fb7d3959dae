"""Opens a video, and lists its frames from its packets, without decoding them."""

from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

import av
import numpy as np
from av.container import InputContainer

from annotator.scenarios.drives.footage import MAX_FRAMES, MAX_HOURS, Timeline
from store.errors import LongtailError

Packet: TypeAlias = "av.Packet[av.VideoStream]"

MAX_REORDERED_FRAMES = 16

# Named formats only: others, such as playlists, would make FFmpeg open further files or addresses.
_OPTIONS = {"format_whitelist": "mov,matroska,avi,mpegts", "protocol_whitelist": "file"}
_TS_PACKETS_BYTES = (188, 192, 204)


@contextmanager
def opened(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    try:
        container = av.open(str(path), "r", container_options=_OPTIONS, metadata_errors="ignore")
    except av.FFmpegError as error:
        with path.open("rb") as file:
            is_mp4 = file.read(8).endswith(b"ftyp")
        raise LongtailError(
            "is damaged, or was cut off before its index was written"
            if is_mp4
            else "is not an MP4, MOV, MKV, WebM, AVI or MPEG-TS video"
        ) from error
    with container:
        # A cover picture is a track too, but has no rate.
        streams = sorted(container.streams.video, key=lambda stream: not stream.average_rate)
        if not streams:
            raise LongtailError("has sound but no video" if container.streams.audio else "has no video track")
        if not streams[0].codec_context:
            raise LongtailError("is in a codec that cannot be decoded; convert it to H.264")
        try:
            yield container, streams[0]
        except av.FFmpegError as error:
            raise LongtailError(f"is damaged ({error.strerror})") from error


def packets(container: InputContainer, stream: av.VideoStream) -> Iterator[tuple[int, Packet]]:
    """Each with its tick, in stored order, up to where the file ends or breaks off."""
    is_avi = container.format.name == "avi"  # has no showing times, and FFmpeg's guesses may be wrong
    # PyAV can end in an IndexError if a further stream has turned up on the way, as MPEG-TS allows.
    with suppress(av.InvalidDataError, IndexError):
        for packet in container.demux(stream):
            tick = packet.dts if is_avi else packet.pts
            if packet.size and tick is not None:
                yield tick, packet


def timeline_of(container: InputContainer, stream: av.VideoStream) -> Timeline:
    if container.format.name != "mpegts":  # whose length is only a guess
        _check_length(stream.frames, (container.duration or 0) / av.time_base)
    stored, keys = array("q"), array("q")
    is_last_broken = False
    for tick, packet in packets(container, stream):
        if packet.is_keyframe:
            keys.append(tick)
        # What precedes the first keyframe, in the file or on the screen, cannot be decoded.
        if keys and tick >= keys[0] and not packet.is_discard:
            stored.append(tick)
            is_last_broken = packet.is_corrupt
            if len(stored) > MAX_FRAMES:
                break
    if len(stored) < 2:
        raise LongtailError("holds a single picture, not a video" if stored else "holds no frames")
    if container.format.name == "mpegts":  # which does not say how long a frame's data should be
        is_last_broken |= all((container.size or 0) % size_bytes for size_bytes in _TS_PACKETS_BYTES)
    ticks, keyframes = np.array(stored, np.int64), np.array(keys, np.int64)
    is_counted = bool(stream.codec_context.has_b_frames and (np.diff(ticks) > 0).all())
    is_cut_off = is_last_broken or (container.format.name == "avi" and stored[-1] + 1 != stream.frames)
    # Without the frames that were lost between them, the last ones cannot be counted.
    lost = MAX_REORDERED_FRAMES if is_counted and is_cut_off else int(is_last_broken)
    frames = np.unique(ticks[: max(len(ticks) - lost, 1)])
    if len(frames) < 2:
        raise LongtailError("is damaged, or was cut off within its first frames")
    timeline = Timeline(Fraction(stream.time_base or 1), frames, keyframes, is_counted)
    if len(jumps := np.flatnonzero(np.diff(keyframes) < 0)):
        raise LongtailError(
            f"has a clock that jumps back after {when(timeline, keyframes[jumps[0]])},"
            " as in recordings joined byte by byte; join them with a video tool"
        )
    _check_length(len(stored), int(frames[-1] - frames[0]) * float(timeline.tick_s))
    return timeline


def when(timeline: Timeline, tick: int) -> str:
    return f"{int(tick - timeline.frames[0]) * float(timeline.tick_s):.2f} s"


def _check_length(count: int, duration_s: float) -> None:
    if duration_s > MAX_HOURS * 3600:
        raise LongtailError(f"is longer than the limit of {MAX_HOURS} hours; split it")
    if count > MAX_FRAMES:
        raise LongtailError(f"has more than the limit of {MAX_FRAMES:,} frames; split it")
