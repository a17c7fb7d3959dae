"""This machine's own microphones, through sounddevice."""

import threading
from collections import deque
from contextlib import ExitStack
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Self

import numpy as np

from annotator.speech.audio import Samples
from store.errors import LongtailError

PRE_ROLL_S = 0.2
"""A take begins this long before its key, since people start to speak as they press it."""
DEAD_PEAK = 1e-4
"""A working microphone's own hiss is louder."""

BLOCK_S = 0.05
_MAX_CHANNELS = 2  # on a studio interface, the microphone may be on either of the first pair
_PORTAUDIO = threading.Lock()  # it is not thread-safe, and a reloaded page opens a stream as another closes


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    rate_hz: int
    channels: int
    is_default: bool


def devices() -> list[Device]:
    sounddevice = _sounddevice()
    return [
        Device(
            found["index"],
            found["name"],
            round(found["default_samplerate"]),
            min(found["max_input_channels"], _MAX_CHANNELS),
            found["index"] == sounddevice.default.device[0],
        )
        for found in sounddevice.query_devices()
        if found["max_input_channels"]
    ]


def find(wanted: str = "") -> Device:
    """By its number, its name or a part of that; by default the system's own choice."""
    known = devices()
    if not known:
        raise LongtailError("This machine has no microphone. Plug one in and start again.")
    if not wanted:
        return next((device for device in known if device.is_default), known[0])
    exact = [device for device in known if wanted in (device.name, str(device.index))]
    partly = [device for device in known if wanted.casefold() in device.name.casefold()]
    if exact or len(partly) == 1:
        return (exact or partly)[0]
    names = "; ".join(f"{device.index}: {device.name}" for device in partly or known)
    raise LongtailError(
        f"{'Several microphones match' if partly else 'No microphone matches'} {wanted!r} ({names})."
    )


class Microphone:
    """Stays open between takes, at the device's own rate, as many refuse 16 kHz."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.has_sounded = False
        self._recent: deque[Samples] = deque(maxlen=round(PRE_ROLL_S / BLOCK_S))
        self._listeners: list[SimpleQueue[Samples]] = []
        self._lock = threading.Lock()
        sounddevice = _sounddevice()
        try:
            with _PORTAUDIO, ExitStack() as on_failure:
                self._stream = sounddevice.InputStream(
                    device=device.index,
                    samplerate=device.rate_hz,
                    channels=device.channels,
                    blocksize=round(device.rate_hz * BLOCK_S),
                    callback=self._on_block,
                )
                on_failure.callback(self._stream.close)  # nothing else would ever let go of the device
                self._stream.start()
                on_failure.pop_all()
        except sounddevice.PortAudioError as error:
            raise LongtailError(
                f"The microphone {device.name} could not be opened ({error}). Close what else uses it."
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with _PORTAUDIO:
            self._stream.close()

    @property
    def peak(self) -> float:
        """Of the last moment, from 0 to 1."""
        with self._lock:
            return float(max((np.abs(block).max() for block in self._recent), default=0))

    def listen(self) -> "SimpleQueue[Samples]":
        """Mono blocks, from the pre-roll on."""
        blocks: SimpleQueue[Samples] = SimpleQueue()
        with self._lock:
            for block in self._recent:
                blocks.put(block)
            self._listeners.append(blocks)
        return blocks

    def stop_listening(self, blocks: "SimpleQueue[Samples]") -> None:
        with self._lock:
            self._listeners.remove(blocks)

    def _on_block(self, channels: Samples, *_: object) -> None:
        block = channels.mean(axis=1)
        self.has_sounded = self.has_sounded or bool(np.abs(block).max() > DEAD_PEAK)
        with self._lock:
            self._recent.append(block)
            for blocks in self._listeners:
                blocks.put(block)


def _sounddevice() -> Any:
    try:
        import sounddevice  # only here, since it fails without PortAudio
    except OSError as error:
        raise LongtailError(
            "Recording from this machine's own devices needs PortAudio: "
            "`sudo apt-get install libportaudio2` on Debian or Ubuntu, `sudo dnf install portaudio` on "
            "Fedora. The browser's microphone works without it."
        ) from error
    except Exception as error:  # its own PortAudioError, which cannot be named before the import works
        raise LongtailError(f"This machine's sound system could not be reached ({error}).") from error
    return sounddevice
