"""Lists a video's frames from its packets, and decodes only what leads up to the frames asked for."""

import os
from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import chain, pairwise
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
_TS_PACKETS_BYTES = (188, 192, 204)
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
# By AVColorSpace. Earlier PyAV has no name for 9, BT.2020. FFmpeg writes untagged video as BT.601.
_COLORSPACES = {1: Colorspace.ITU709, 7: Colorspace.SMPTE240M, 9: 9}


def survey(path: Path) -> Footage:
    with _opened(path) as (container, stream):
        previews.check_size(stream.codec_context.width, stream.codec_context.height)
        if container.format.name != "mpegts":  # whose length is only a guess
            _check_length(stream.frames, (container.duration or 0) / av.time_base)
        timeline = _timeline(container, stream)
    with _opened(path) as (container, stream):
        _, first = next(_Reader(container, stream, timeline).frames([0]))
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
    results: dict[int, Future[bytes]] = {}
    waiting: deque[Future[bytes]] = deque()

    def encode(frame: av.VideoFrame) -> bytes:
        image = previews.upright(_image(frame, size_px), footage.orientation)
        return jpegs.encode(image, width_px)

    with _opened(footage.path) as (container, stream), ThreadPoolExecutor(_THREADS) as pool:
        stream.thread_type = "AUTO"
        stream.codec_context.thread_count = _THREADS + 1
        for index, frame in _Reader(container, stream, timeline).frames(indices):
            if _square_pixel_size(frame, stream) != full_px:
                when = _when(timeline, timeline.frames[index])
                raise LongtailError(f"has changed its frame size by {when}; split it where it does")
            results[index] = pool.submit(encode, frame)
            waiting.append(results[index])
            if len(waiting) > _THREADS:  # or decoded frames would pile up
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
    stored, keys = array("q"), array("q")
    is_last_broken = False
    for tick, packet in _packets(container, stream):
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
    lost = _MAX_REORDERED_FRAMES if is_counted and is_cut_off else int(is_last_broken)
    frames = np.unique(ticks[: max(len(ticks) - lost, 1)])
    timeline = Timeline(Fraction(stream.time_base or 1), frames, keyframes, is_counted)
    if len(jumps := np.flatnonzero(np.diff(keyframes) < 0)):
        raise LongtailError(
            f"has a clock that jumps back after {_when(timeline, keyframes[jumps[0]])},"
            " as in recordings joined byte by byte; join them with a video tool"
        )
    _check_length(len(stored), int(frames[-1] - frames[0]) * float(timeline.tick_s))
    return timeline


def _when(timeline: Timeline, tick: int) -> str:
    return f"{int(tick - timeline.frames[0]) * float(timeline.tick_s):.2f} s"


class _Reader:
    """Finds frames by index in a newly opened video."""

    def __init__(self, container: InputContainer, stream: av.VideoStream, timeline: Timeline) -> None:
        self._container, self._stream, self._timeline = container, stream, timeline
        self._is_at_start = True

    def frames(self, indices: Sequence[int]) -> Iterator[tuple[int, av.VideoFrame]]:
        """Each once, or an error. The indices ascend strictly."""
        line = self._timeline
        keys = np.searchsorted(line.keyframes, line.frames[indices], "right") - 1
        # A seek pays where there are frames between one that is wanted and the keyframe of the next.
        is_far = np.searchsorted(line.frames, line.keyframes[keys[1:]]) > np.add(indices[:-1], 1)
        for start, end in pairwise([0, *np.flatnonzero(is_far) + 1, len(indices)]):
            missing = {int(line.frames[index]): index for index in indices[start:end]}
            yield from self._run(keys[start], missing, is_retry=False)
            if missing:
                yield from self._run(keys[start], missing, is_retry=True)
            if missing:
                raise LongtailError(f"is damaged: the frame at {_when(line, min(missing))} cannot be decoded")

    def _run(self, key: int, missing: dict[int, int], is_retry: bool) -> Iterator[tuple[int, av.VideoFrame]]:
        """Takes what it finds out of `missing`, the indices by tick. Stops at damage, which would spread."""
        # Some keyframes only begin a gradual refresh of the picture, which the one before has completed.
        first_key = max(key - is_retry, 0)
        if self._timeline.is_counted:
            ticked = self._counted(first_key, set(missing))
        else:
            # In other codecs, such as HEVC with temporal layers, a "non-reference" frame may be needed.
            may_skip = self._stream.codec_context.name == "h264" and not is_retry
            ticked = self._timed(first_key, set(missing), may_skip)
        with suppress(av.FFmpegError):
            for tick, frame in ticked:
                if frame.is_corrupt and tick >= self._timeline.keyframes[key]:
                    return
                if tick in missing:
                    yield missing.pop(tick), frame
                if not missing:
                    return

    def _timed(self, key: int, unfed: set[int], may_skip: bool) -> Iterator[tuple[int, av.VideoFrame]]:
        """Frames from that keyframe on, by the ticks that they carry."""
        last, latest = max(unfed), int(self._timeline.keyframes[key])
        for tick, packet in self._from_keyframe(key):
            if packet.dts is not None and packet.dts > last and tick > last:
                break  # no frame is decoded after it is shown
            # Only B-frames, which are stored late: a decoder that may skip a frame overlooks its damage.
            is_spare = may_skip and tick < latest and tick not in unfed
            self._stream.codec_context.skip_frame = "NONREF" if is_spare else "DEFAULT"
            latest = max(latest, tick)
            yield from self._decoded(packet, tick)
            if not packet.is_discard:
                unfed.discard(tick)
            if not unfed:
                break
        yield from self._decoded(None)

    def _counted(self, key: int, wanted: set[int]) -> Iterator[tuple[int, av.VideoFrame]]:
        """Frames from that keyframe on, which take the ticks in the order that the decoder gives them."""
        line = self._timeline
        # Frames stored just after a keyframe may be shown before it, and need the keyframe before.
        packets = self._from_keyframe(max(key - 1, 0))
        decoded = chain.from_iterable(self._decoded(packet, tick) for tick, packet in packets)
        since_key = (pair for pair in chain(decoded, self._decoded(None)) if pair[0] >= line.keyframes[key])
        ticks = line.frames[np.searchsorted(line.frames, line.keyframes[key]) :]
        held, latest, last = [], line.keyframes[key], max(wanted)
        for tick, (stored_tick, frame) in zip(map(int, ticks), since_key, strict=False):
            if tick in wanted or frame.is_corrupt:
                held.append((tick, frame))
            latest = max(latest, stored_tick)
            # The count is certain once all frames stored so far have come out: a lost one would shift it.
            if latest == tick or tick == ticks[-1]:
                yield from held
                held = []
            elif np.searchsorted(ticks, tick) > np.searchsorted(ticks, last) + _MAX_REORDERED_FRAMES:
                return

    def _decoded(self, packet: "Packet | None", tick: int = 0) -> Iterator[tuple[int, av.VideoFrame]]:
        """Without a packet, what the decoder still holds."""
        if packet is not None:
            packet.pts = tick
        for frame in self._stream.codec_context.decode(packet):
            if frame.pts is not None:
                yield frame.pts, frame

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
                if tick == key_tick and packet.is_keyframe:
                    return chain([(tick, packet)], packets)
                if tick > key_tick:
                    break
        return iter(())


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
