"""Encodes sound: whole, for a release, or as it comes, in pieces that join to one file."""

import io

import av

from annotator.speech.audio import SAMPLE_RATE_HZ, Samples

BITS_PER_SECOND = 48_000
_OPUS_RATE_HZ = 48_000


def flac(samples: Samples) -> bytes:
    """The same sound gives the same bytes."""
    file, whole = io.BytesIO(), (samples * 32768).round().clip(-32768, 32767).astype("int16")
    with av.open(file, "w", "flac", options={"fflags": "bitexact"}) as container:
        stream = container.add_stream("flac", SAMPLE_RATE_HZ, layout="mono", format="s16")
        frame = av.AudioFrame.from_ndarray(whole[None], "s16", "mono")
        frame.sample_rate = SAMPLE_RATE_HZ
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


class OggEncoder:
    def __init__(self, rate_hz: int) -> None:
        self._rate_hz = rate_hz
        self._unread = bytearray()
        # Short pages, or the muxer would hold back a second.
        options = {"page_duration": "100000", "flush_packets": "1"}
        self._container = av.open(self, "w", "ogg", options=options)
        self._stream = self._container.add_stream(
            "libopus", _OPUS_RATE_HZ, layout="mono", bit_rate=BITS_PER_SECOND
        )

    def add(self, block: Samples) -> None:
        frame = av.AudioFrame.from_ndarray(block[None], "flt", "mono")
        frame.sample_rate = self._rate_hz
        self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))
        self._container.close()

    def piece(self) -> bytes:
        """What has been encoded since the last one."""
        piece, self._unread = bytes(self._unread), bytearray()
        return piece

    def write(self, encoded: bytes) -> None:
        """Makes this the muxer's file."""
        self._unread += encoded
