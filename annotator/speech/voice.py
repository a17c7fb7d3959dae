"""Finds the speech in a recording. Whisper invents words for silence, so it never hears any."""

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from annotator.speech.audio import SAMPLE_RATE_HZ, Samples

MAX_PASSAGE_S = 22
# Without timestamps, Whisper may stop at a long pause, so each one ends a passage.
_OPTIONS = VadOptions(min_silence_duration_ms=1500, max_speech_duration_s=MAX_PASSAGE_S)


def passages(samples: Samples) -> list[Samples]:
    """Stretches of speech, each short enough for one pass of Whisper."""
    peak = np.abs(samples).max(initial=0)
    if peak == 0:
        return []
    loud = samples / peak  # or quiet speech is taken for silence
    spans = get_speech_timestamps(loud, _OPTIONS, SAMPLE_RATE_HZ)
    return [loud[span["start"] : span["end"]] for span in spans]
