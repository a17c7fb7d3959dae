"""Whisper, tuned for short answers. docs/speech.md explains each choice."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens
from opencc import OpenCC

from annotator.speech import voice
from annotator.speech.audio import SAMPLE_RATE_HZ, Samples
from store.errors import LongtailError
from store.vocabulary import Language

_FULL_WINDOW_S = 30
_MIN_WINDOW_S = 10  # with less, Whisper repeats whole sentences
_WINDOW_MARGIN_S = 2
_LOOPING_COMPRESSION = 1.8
_UNSURE_LOG_PROBABILITY = -0.3
_CAREFUL_BEAMS = 5
# Without an example, Whisper often writes Traditional characters and no punctuation.
_PROMPTS = {Language.CHINESE: "以下是普通话的句子，使用简体中文。"}


@dataclass(frozen=True)
class _Attempt:
    text: str
    log_probability: float  # mean over tokens
    loops: bool


class Transcriber:
    def __init__(self, folder: Path) -> None:
        try:
            threads = min(os.cpu_count() or 1, 8)
            self._whisper = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)
        except (RuntimeError, ValueError) as error:
            raise LongtailError(f"{folder}: not a model that Whisper can load ({error}).") from error
        self._simplified = OpenCC("t2s")

    def transcribe(self, samples: Samples, language: Language) -> str:
        """Empty if nobody speaks."""
        if language not in self._whisper.supported_languages:
            raise LongtailError("this speech model knows only English")
        texts = [self._transcribe_passage(passage, language) for passage in voice.passages(samples)]
        if language is Language.CHINESE:
            return str(self._simplified.convert("".join(texts)))
        return " ".join(filter(None, texts))

    def _transcribe_passage(self, passage: Samples, language: Language) -> str:
        seconds = len(passage) / SAMPLE_RATE_HZ
        # The encoder is most of the work, and stock Whisper always feeds it 30 s.
        encoded = self._encode(passage, max(_MIN_WINDOW_S, seconds + _WINDOW_MARGIN_S))
        attempt = self._decode(encoded, language, seconds, beams=1)
        if attempt.loops:
            attempt = self._decode(self._encode(passage, _FULL_WINDOW_S), language, seconds, _CAREFUL_BEAMS)
        elif attempt.log_probability < _UNSURE_LOG_PROBABILITY:
            careful = self._decode(encoded, language, seconds, _CAREFUL_BEAMS)
            attempt = attempt if careful.loops else careful
        return attempt.text

    def _encode(self, passage: Samples, window_s: float) -> object:
        features = self._whisper.feature_extractor(passage)[:, :-1]
        frames = round(min(window_s, _FULL_WINDOW_S)) * self._whisper.frames_per_second
        return self._whisper.encode(np.pad(features, ((0, 0), (0, frames - features.shape[1]))))

    def _decode(self, encoded: object, language: Language, seconds: float, beams: int) -> _Attempt:
        whisper = self._whisper
        tokenizer = Tokenizer(
            whisper.hf_tokenizer, whisper.model.is_multilingual, "transcribe", str(language)
        )
        example = tokenizer.encode(_PROMPTS[language]) if language in _PROMPTS else []
        prompt = whisper.get_prompt(tokenizer, example, without_timestamps=True)
        # Nobody speaks that fast. CTranslate2 generates at most half of max_length.
        max_tokens = min(16 + round(10 * seconds), whisper.max_length // 2)
        (result,) = whisper.model.generate(
            encoded,
            [prompt],
            beam_size=beams,
            max_length=min(2 * max(max_tokens, len(prompt)), whisper.max_length),
            return_scores=True,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
        )
        tokens = result.sequences_ids[0]
        text = tokenizer.decode(tokens).strip()
        loops = len(tokens) >= max_tokens or get_compression_ratio(text) > _LOOPING_COMPRESSION
        return _Attempt(text, result.scores[0], loops)
