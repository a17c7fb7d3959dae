"""Finds the speech in a recording. Whisper invents words for silence, so it never hears any."""

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps, get_vad_model
from numpy.lib.stride_tricks import sliding_window_view

from annotator.speech.audio import SAMPLE_RATE_HZ, Samples

MAX_PASSAGE_S = 22
# Without timestamps, Whisper may stop at a long pause, so each one ends a passage.
_OPTIONS = VadOptions(min_silence_duration_ms=1500, max_speech_duration_s=MAX_PASSAGE_S)
_BLOCK = SAMPLE_RATE_HZ // 10
_REACH_BLOCKS = 10
_NATURAL_RANGE = 6  # stretches within this factor of the loudest keep their own dynamics
_FAINTEST = 1e-4
_DETECTOR_WINDOW = 512
_SURE = 0.9
_SURE_WINDOWS = 5  # single words have had 9 or more, and other sounds 3 at most


def passages(samples: Samples) -> list[Samples]:
    """Stretches of speech, each short enough for one pass of Whisper."""
    if not samples.any():
        return []
    even = _levelled(samples)
    return [
        even[span["start"] : span["end"]] for span in get_speech_timestamps(even, _OPTIONS, SAMPLE_RATE_HZ)
    ]


def is_surely_voice(passage: Samples) -> bool:
    """A stricter test than finding a passage, which a bark or a creak may pass."""
    whole_windows = np.pad(passage, (0, -len(passage) % _DETECTOR_WINDOW))
    return bool((get_vad_model()(whole_windows) > _SURE).sum() >= _SURE_WINDOWS)


def _levelled(samples: Samples) -> Samples:
    """Raises quiet stretches, or soft speech after a cough would pass for silence."""
    starts = np.arange(0, len(samples), _BLOCK)
    peaks = np.pad(np.maximum.reduceat(np.abs(samples), starts), _REACH_BLOCKS)
    nearby = sliding_window_view(peaks, 2 * _REACH_BLOCKS + 1).max(axis=1)
    full_scale = np.minimum(nearby * _NATURAL_RANGE, peaks.max()).clip(_FAINTEST)
    gain = np.interp(np.arange(len(samples)), starts + _BLOCK / 2, 1 / full_scale)
    return np.asarray(samples * gain, np.float32)
