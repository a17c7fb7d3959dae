"""Lists a video's frames from its packets, and decodes only what leads up to the frames asked for."""

import os
from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL import Image

from annotator.scenarios import previews
from annotator.scenarios.drives import jpegs
from annotator.scenarios.drives.footage import (
    MAX_FRAMES,
    MAX_HOURS,
    ChangedError,
    Footage,
    Timeline,
    fingerprint,
)
from store.errors import LongtailError

Packet: TypeAlias = "av.Packet[av.VideoStream]"

# Named formats only: others, such as playlists, would make FFmpeg open further files or addresses.
_OPTIONS = {"format_whitelist": "mov,matroska,avi,mpegts", "protocol_whitelist": "file"}
_THREADS = min(os.cpu_count() or 1, 8)  # each holds frames in memory
_SAMPLES = 32
_MAX_REORDERED_FRAMES = 16
# Containers seek by decoding time or by showing time, and some land after the keyframe.
_SEEK_MARGINS_S = (0, 1, 16, 256)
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
# By FFmpeg's AVColorSpace. It takes an untagged video for BT.601, when it writes one too.
_COLORSPACES = {1: Colorspace.ITU709, 4: Colorspace.FCC, 7: Colorspace.SMPTE240M, 9: 9}


def survey(path: Path) -> Footage:
    with _opened(path) as (container, stream):
        previews.check_size(stream.codec_context.width, stream.codec_context.height)
        _check_length(stream.frames, (container.duration or 0) / av.time_base)
        timeline = _timeline(container, stream)
    with _opened(path) as (container, stream):
        stream.thread_type = "SLICE"
        _, first = next(_Reader(container, stream, timeline).frames([0]))
        width_px, height_px = round(first.width * (stream.sample_aspect_ratio or 1)), first.height
    previews.check_size(width_px, height_px)
    orientation = _orientation(first)
    size_px = previews.turned_size((width_px, height_px), orientation)
    return Footage(path, size_px, _fingerprint(path), orientation, timeline)


def pictures(
    footage: Footage, timeline: Timeline, indices: Sequence[int], width_px: int | None
) -> list[bytes]:
    """The indices ascend strictly."""
    if _fingerprint(footage.path) != footage.fingerprint:
        raise ChangedError
    size_px = previews.turned_size(jpegs.fitted(footage.size_px, width_px), footage.orientation)
    results: dict[int, Future[bytes]] = {}
    waiting: deque[Future[bytes]] = deque()

    def encode(frame: av.VideoFrame) -> bytes:
        image = previews.upright(_image(frame, size_px), footage.orientation)
        return jpegs.encode(image, is_preview=width_px is not None)

    with _opened(footage.path) as (container, stream), ThreadPoolExecutor(_THREADS) as pool:
        stream.thread_type = "AUTO"
        stream.codec_context.thread_count = _THREADS + 1
        for index, frame in _Reader(container, stream, timeline).frames(indices):
            results[index] = pool.submit(encode, frame)
            waiting.append(results[index])
            if len(waiting) > 2 * _THREADS:  # or decoded frames would pile up
                waiting.popleft().result()
        return [results[index].result() for index in indices]


@contextmanager
def _opened(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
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
        cover = av.stream.Disposition.attached_pic.value
        streams = [stream for stream in container.streams.video if not stream.disposition.value & cover]
        if not streams:
            raise LongtailError("has sound but no video" if container.streams.audio else "has no video track")
        if not streams[0].codec_context:
            raise LongtailError("is in a codec that cannot be decoded; convert it to H.264")
        try:
            yield container, streams[0]
        except av.FFmpegError as error:
            raise LongtailError(f"is damaged ({error.strerror})") from error


def _fingerprint(path: Path) -> str:
    size_bytes = path.stat().st_size
    offsets = [size_bytes * n // _SAMPLES for n in range(_SAMPLES)] + [max(size_bytes - 4096, 0)]
    return fingerprint([size_bytes], ((path, offset) for offset in offsets))


def _check_length(count: int, duration_s: float) -> None:
    if duration_s > MAX_HOURS * 3600:
        raise LongtailError(f"is longer than the limit of {MAX_HOURS} hours; split it")
    if count > MAX_FRAMES:
        raise LongtailError(f"has more than the limit of {MAX_FRAMES:,} frames; split it")


def _packets(container: InputContainer, stream: av.VideoStream) -> Iterator[tuple[int, Packet]]:
    """Each with its tick, in stored order, up to where the file ends or breaks off."""
    is_avi = container.format.name == "avi"  # has no showing times, and FFmpeg's guesses may be wrong
    with suppress(av.InvalidDataError):
        for packet in container.demux(stream):
            tick = packet.dts if is_avi else packet.pts
            if packet.size and tick is not None:
                yield tick, packet


def _timeline(container: InputContainer, stream: av.VideoStream) -> Timeline:
    tick_s = Fraction(stream.time_base or 1)
    stored, keys = array("q"), array("q")
    is_cut_off = False
    for tick, packet in _packets(container, stream):
        if packet.is_keyframe:
            keys.append(tick)
        # What precedes the first keyframe, in the file or on the screen, cannot be decoded.
        if keys and tick >= keys[0] and not packet.is_discard:
            stored.append(tick)
            is_cut_off = packet.is_corrupt
            if len(stored) > MAX_FRAMES:
                break
    if container.format.name == "mpegts":  # which does not say how long a frame's data should be
        is_cut_off |= all((container.size or 0) % packet_bytes for packet_bytes in (188, 192, 204))
    ticks, keyframes = np.array(stored, np.int64), np.array(keys, np.int64)
    _check_length(len(ticks), float(int(np.ptp(ticks)) * tick_s) if stored else 0)
    if len(jumps := np.flatnonzero(np.diff(keyframes) < 0)):
        raise LongtailError(
            f"has a clock that jumps back after {float(int(keyframes[jumps[0]] - keys[0]) * tick_s):.1f} s,"
            " as in recordings joined byte by byte; join them with a video tool"
        )
    is_counted = bool(stream.codec_context.has_b_frames and (np.diff(ticks) > 0).all())
    if is_counted and (is_cut_off or container.format.name == "avi" and not container.duration):
        ticks = ticks[:-_MAX_REORDERED_FRAMES]  # with frames lost between them, their places are unknown
    elif is_cut_off:
        ticks = ticks[:-1]
    frames = np.unique(ticks)
    if len(frames) < 2:
        raise LongtailError("holds a single picture, not a video" if len(frames) else "holds no frames")
    return Timeline(tick_s, frames, keyframes, is_counted)


class _Reader:
    """Finds frames by index in a newly opened video."""

    def __init__(self, container: InputContainer, stream: av.VideoStream, timeline: Timeline) -> None:
        self._container, self._stream, self._timeline = container, stream, timeline
        self._decoder = stream.codec_context
        self._size_px = (self._decoder.width, self._decoder.height)
        self._is_at_start = True

    def frames(self, indices: Sequence[int]) -> Iterator[tuple[int, av.VideoFrame]]:
        """Each once, or an error. The indices ascend strictly."""
        line = self._timeline
        keys = np.searchsorted(line.keyframes, line.frames[indices], "right") - 1
        # A seek pays where the next frame's keyframe is not the very next one to decode anyway.
        is_far = np.searchsorted(line.frames, line.keyframes[keys[1:]]) > np.add(indices[:-1], 1)
        starts = [0, *np.flatnonzero(is_far) + 1]
        for start, end in zip(starts, [*starts[1:], len(indices)], strict=True):
            missing = {int(line.frames[index]): index for index in indices[start:end]}
            # Some keyframes only begin a gradual refresh of the picture: then start one earlier.
            for key, is_thorough in ((keys[start], False), (max(keys[start] - 1, 0), True)):
                ticked = (
                    self._counted(key, missing) if line.is_counted else self._timed(key, missing, is_thorough)
                )
                with suppress(av.InvalidDataError):
                    for tick, frame in ticked:
                        if frame.is_corrupt and tick >= line.keyframes[keys[start]]:
                            break
                        if tick in missing:
                            self._check_size(frame, tick)
                            yield missing.pop(tick), frame
                        if not missing:
                            break
                if not missing:
                    break
            else:
                raise LongtailError(f"is damaged: the frame at {self._when(min(missing))} cannot be decoded")

    def _timed(
        self, key: int, wanted: dict[int, int], is_thorough: bool
    ) -> Iterator[tuple[int, av.VideoFrame]]:
        """Frames from that keyframe on, by the ticks that they carry."""
        unfed, last = set(wanted), max(wanted)
        # In other codecs, such as HEVC with temporal layers, a "non-reference" frame may still be needed.
        may_skip = self._decoder.name == "h264" and not is_thorough
        for tick, packet in self._from_keyframe(key):
            if packet.is_keyframe and tick > last and packet.dts is not None and packet.dts > last:
                break
            self._decoder.skip_frame = "NONREF" if may_skip and tick not in unfed else "DEFAULT"
            yield from self._decoded(packet, tick)
            if not packet.is_discard:
                unfed.discard(tick)
            if not unfed:
                break
        yield from self._decoded(None)

    def _counted(self, key: int, wanted: dict[int, int]) -> Iterator[tuple[int, av.VideoFrame]]:
        """Frames from that keyframe on, taking the ticks in the order in which the decoder shows them.

        Frames stored just after a keyframe may be shown before it, and need the keyframe before.
        """
        line = self._timeline
        packets = self._from_keyframe(max(key - 1, 0))
        decoded = chain.from_iterable(self._decoded(packet, tick) for tick, packet in packets)
        ticks = iter(line.frames[np.searchsorted(line.frames, line.keyframes[key]) :])
        for stored_tick, frame in chain(decoded, self._decoded(None)):
            if stored_tick >= line.keyframes[key] and (tick := next(ticks, None)) is not None:
                yield int(tick), frame

    def _decoded(self, packet: "Packet | None", tick: int = 0) -> Iterator[tuple[int, av.VideoFrame]]:
        """Without a packet, what the decoder still holds."""
        if packet is not None:
            packet.pts = tick
        return_ = self._decoder.decode(packet)
        yield from ((frame.pts, frame) for frame in return_ if frame.pts is not None)

    def _from_keyframe(self, key: int) -> Iterator[tuple[int, Packet]]:
        key_tick = int(self._timeline.keyframes[key])
        for margin_s in _SEEK_MARGINS_S:
            if key or not self._is_at_start:
                try:
                    self._container.seek(
                        key_tick - int(margin_s / self._timeline.tick_s), stream=self._stream
                    )
                except av.FFmpegError:
                    continue
            self._is_at_start = False
            packets = _packets(self._container, self._stream)
            for tick, packet in packets:
                if tick == key_tick:
                    return chain([(tick, packet)], packets)
                if tick > key_tick:
                    break
        return iter(())

    def _check_size(self, frame: av.VideoFrame, tick: int) -> None:
        if (frame.width, frame.height) != self._size_px:
            raise LongtailError(
                f"changes its frame size to {frame.width}×{frame.height} by {self._when(tick)}"
            )

    def _when(self, tick: int) -> str:
        return f"{float((tick - int(self._timeline.frames[0])) * self._timeline.tick_s):.2f} s"


def _orientation(frame: av.VideoFrame) -> int:
    if (data := frame.side_data.get("DISPLAYMATRIX")) is None:
        return 1
    matrix = np.frombuffer(bytes(data), np.int32)[[0, 1, 3, 4]].astype(float)
    return _ORIENTATIONS.get(tuple(np.sign(matrix) * (abs(matrix) > abs(matrix).max() / 2)), 1)


def _image(frame: av.VideoFrame, size_px: tuple[int, int]) -> Image.Image:
    # Earlier PyAV heeds the frame's own colour tags only when they are spelled out.
    is_full_range = frame.color_range == ColorRange.JPEG or frame.format.name.startswith(("yuvj", "gray"))
    plane = (
        VideoReformatter()
        .reformat(
            frame,
            *size_px,
            "rgb24",
            src_colorspace=_COLORSPACES.get(frame.colorspace, Colorspace.ITU601),
            src_color_range=ColorRange.JPEG if is_full_range else ColorRange.MPEG,
            dst_color_range=ColorRange.JPEG,
            interpolation="BICUBIC",
        )
        .planes[0]
    )
    return Image.frombuffer("RGB", size_px, memoryview(plane), "raw", "RGB", plane.line_size, 1)
