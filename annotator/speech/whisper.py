"""One Whisper model on one device, and the three things we ask of it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import StorageView
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens
from threadpoolctl import threadpool_limits

from annotator.speech.audio import SAMPLE_RATE_HZ, Samples
from store.errors import LongtailError
from store.lanes import CORES
from store.vocabulary import Language

FULL_WINDOW_S = 30
_LOOPING_COMPRESSION = 1.8
_SETTLED_LANGUAGE = 0.9


@dataclass(frozen=True)
class Encoded:
    states: Any
    seconds: float  # of sound, without the padding


@dataclass(frozen=True)
class Reading:
    text: str
    token_count: int
    log_probability: float  # mean over tokens
    no_speech_probability: float
    loops: bool


class Whisper:
    def __init__(self, folder: Path, *, on_gpu: bool = False, lanes: int = 1) -> None:
        """The cores are shared among lanes, each of which can work on one recording."""
        # faster-whisper would fetch the tiny model's at each start, which misreads the large ones' tokens.
        if not (folder / "tokenizer.json").exists():
            raise LongtailError(f"{folder}: has no tokenizer.json. Copy it from the model's source.")
        # After the spectrogram, NumPy's idle BLAS threads would spin on the cores that the encoder needs.
        threadpool_limits(1, "blas")
        self.on_gpu, self.lanes = on_gpu, 1 if on_gpu else min(lanes, CORES)
        self._tokenizer = cache(self._new_tokenizer)  # each looks up its suppressed tokens once
        try:
            self._whisper = WhisperModel(
                str(folder),
                device="cuda" if on_gpu else "cpu",
                compute_type="auto" if on_gpu else "int8",
                cpu_threads=CORES // self.lanes,
                num_workers=self.lanes,
            )
            if on_gpu:  # a missing cuBLAS shows only at the first use
                self.decode(
                    self.encode(np.zeros(SAMPLE_RATE_HZ, np.float32), FULL_WINDOW_S), Language.ENGLISH
                )
        except (RuntimeError, ValueError) as error:
            raise LongtailError(f"{folder}: not a model that Whisper can load ({error}).") from error

    @property
    def max_prompt_tokens(self) -> int:
        return int(self._whisper.max_length) // 2 - 1

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer(Language.ENGLISH).encode(text))

    def encode(self, passage: Samples, window_s: float) -> Encoded:
        features = self._whisper.feature_extractor(passage)[:, :-1]
        frames = round(min(window_s, FULL_WINDOW_S)) * self._whisper.frames_per_second
        padded = np.pad(features, ((0, 0), (0, frames - features.shape[1])))
        return Encoded(self._whisper.encode(padded), len(passage) / SAMPLE_RATE_HZ)

    def languages(self, encoded: Encoded, expected: Language) -> dict[str, float]:
        """How probable each is, by its code."""
        if not self._whisper.model.is_multilingual:
            return {Language.ENGLISH: 1.0}
        if not self.on_gpu:  # a glance at a quarter of the states is quicker, and mostly settles it
            some_states = np.ascontiguousarray(np.asarray(encoded.states)[:, ::4])
            glance = self._detect(StorageView.from_array(some_states))
            if glance.get(expected, 0) >= _SETTLED_LANGUAGE:
                return glance
        return self._detect(encoded.states)

    def _detect(self, states: Any) -> dict[str, float]:
        (ranked,) = self._whisper.model.detect_language(states)
        return {token.strip("<|>"): probability for token, probability in ranked}

    def decode(self, encoded: Encoded, language: Language, prompt: str = "", beams: int = 1) -> Reading:
        whisper, tokenizer = self._whisper, self._tokenizer(language)
        start = whisper.get_prompt(tokenizer, tokenizer.encode(prompt), without_timestamps=True)
        # Nobody speaks that fast. CTranslate2 generates at most half of max_length.
        max_tokens = min(
            16 + round(10 * encoded.seconds), whisper.max_length // 2, whisper.max_length - len(start)
        )
        (result,) = whisper.model.generate(
            encoded.states,
            [start],
            beam_size=beams,
            max_length=min(2 * max(max_tokens, len(start)), whisper.max_length),
            return_scores=True,
            return_no_speech_prob=True,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
        )
        tokens = result.sequences_ids[0]
        text = tokenizer.decode(tokens).strip()
        loops = len(tokens) >= max_tokens or get_compression_ratio(text) > _LOOPING_COMPRESSION
        return Reading(text, len(tokens), result.scores[0], result.no_speech_prob, loops)

    def _new_tokenizer(self, language: Language) -> Tokenizer:
        whisper = self._whisper
        if language not in whisper.supported_languages:
            raise LongtailError("this speech model knows only English")
        return Tokenizer(whisper.hf_tokenizer, whisper.model.is_multilingual, "transcribe", str(language))
