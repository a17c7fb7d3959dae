"""Decodes only what leads up to the frames asked for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise

import av
import numpy as np
from av.container import InputContainer

from annotator.scenarios.drives import containers
from annotator.scenarios.drives.containers import MAX_REORDERED_FRAMES, Packet
from annotator.scenarios.drives.footage import Timeline
from store.errors import LongtailError

# Containers seek by decoding time or by showing time, and some land after the keyframe.
_SEEK_MARGINS_S = (0, 1, 16, 256)


class Seeker:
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
                raise LongtailError(
                    f"is damaged: the frame at {containers.when(line, min(missing))} cannot be decoded"
                )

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
            elif np.searchsorted(ticks, tick) > np.searchsorted(ticks, last) + MAX_REORDERED_FRAMES:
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
            packets = containers.packets(self._container, self._stream)
            for tick, packet in packets:
                if tick == key_tick and packet.is_keyframe:
                    return chain([(tick, packet)], packets)
                if tick > key_tick:
                    break
        return iter(())
