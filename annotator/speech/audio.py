"""Decodes recordings to what Whisper hears."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from store.errors import LongtailError

Samples = NDArray[np.float32]

SAMPLE_RATE_HZ = 16_000
MAX_SECONDS = 30 * 60
MAX_FILE_BYTES = 500_000_000

# Named formats only: others, such as playlists, would make FFmpeg open further files or addresses.
_OPTIONS = {"format_whitelist": "wav,flac,mp3,mov,ogg,matroska,aac,aiff,caf"}
_RATES_HZ = range(4000, 768_001)  # any other is damage, and can take minutes to resample


def decode(recording: bytes) -> Samples:
    """Mono at 16 kHz, from -1 to 1. A recording that is damaged or cut off gives what is there."""
    parts, faults = [np.zeros(0, np.int32)], list[Exception]()
    # A resampler takes one kind of frame only, and damage or a joined file can change the kind.
    for _, run in groupby(_frames(recording, faults), lambda f: (f.format.name, f.layout.name, f.rate)):
        # To whole numbers: to floats, FFmpeg would add channels up past full scale, and pass NaN on.
        resampler = av.AudioResampler("s32", "mono", SAMPLE_RATE_HZ)
        with _noting(faults):
            for frame in chain(run, [None]):
                parts += [resampled.to_ndarray()[0] for resampled in resampler.resample(frame)]
    samples = np.concatenate(parts, dtype=np.float32)
    if faults and not len(samples):
        raise LongtailError("is not WAV, FLAC, MP3, M4A, Ogg or WebM audio, or is damaged") from faults[0]
    samples /= 2**31
    return samples


def read(path: Path) -> tuple[bytes, Samples]:
    """The file, and its sound."""
    if not path.is_file():
        raise LongtailError(f"{path}: no such file.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise LongtailError(f"{path}: is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    recording = path.read_bytes()
    try:
        return recording, decode(recording)
    except LongtailError as error:
        raise LongtailError(f"{path}: {error}.") from error


def _frames(recording: bytes, faults: list[Exception]) -> Iterator[av.AudioFrame]:
    seconds = 0.0
    with (
        _noting(faults),
        av.open(io.BytesIO(recording), "r", options=_OPTIONS, metadata_errors="ignore") as container,
    ):
        if not container.streams.audio:
            raise LongtailError("has no sound track")
        for packet in container.demux(container.streams.audio[0]):
            with _noting(faults):  # one damaged packet must not cost the words after it
                for frame in packet.decode():
                    if frame.rate not in _RATES_HZ:
                        raise ValueError(f"a rate of {frame.rate} Hz")
                    seconds += frame.samples / frame.rate
                    if seconds > MAX_SECONDS:
                        raise LongtailError(f"is longer than the limit of {MAX_SECONDS // 60} minutes")
                    yield frame


@contextmanager
def _noting(faults: list[Exception]) -> Iterator[None]:
    """Leaves the block at a fault in the recording, and keeps the first."""
    try:
        yield
    except (av.FFmpegError, ValueError) as error:  # decoders report damage by all sorts of codes
        faults[:] = faults or [error]
