"""Decodes recordings to what Whisper hears."""

import io
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from store.errors import LongtailError

Samples = NDArray[np.float32]

SAMPLE_RATE_HZ = 16_000
MAX_SECONDS = 30 * 60
MAX_FILE_BYTES = 500_000_000


def decode(recording: bytes) -> Samples:
    """Mono at 16 kHz. A recording whose tail is cut off gives what is there."""
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE_HZ)
    frames: list[av.AudioFrame] = []
    seconds = 0.0
    try:
        # Named formats only: others, such as playlists, would make FFmpeg open further files or addresses.
        options = {"format_whitelist": "wav,flac,mp3,mov,ogg,matroska,aac,aiff,caf"}
        with av.open(io.BytesIO(recording), "r", options=options, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise LongtailError("has no sound track")
            for packet in container.demux(audio=0):
                for frame in _frames(packet):
                    frames += resampler.resample(frame)
                    seconds += frame.samples / frame.sample_rate
                if seconds > MAX_SECONDS:
                    raise LongtailError(f"is longer than the limit of {MAX_SECONDS // 60} minutes")
    except (av.FFmpegError, ValueError) as error:
        if not frames:
            raise LongtailError("is not WAV, FLAC, MP3, M4A, Ogg or WebM audio, or is damaged") from error
    frames += resampler.resample(None)
    return np.concatenate([np.zeros(0, np.float32), *(frame.to_ndarray()[0] for frame in frames)])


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


def _frames(packet: "av.Packet[av.AudioStream]") -> list[av.AudioFrame]:
    try:
        return packet.decode()
    except av.InvalidDataError:  # one damaged packet must not cost the words after it
        return []
