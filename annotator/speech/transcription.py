"""Turns a recording into text, and says how far to trust it. docs/speech.md explains each choice."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from annotator.settings import Settings
from annotator.speech import chinese, prompts, voice
from annotator.speech.audio import SAMPLE_RATE_HZ, Samples
from annotator.speech.whisper import FULL_WINDOW_S, Encoded, Reading, Whisper
from store.errors import LongtailError
from store.lanes import Item, Result, side_by_side
from store.vocabulary import Doubt, Language

_MIN_WINDOW_S = 10  # with less, Whisper repeats whole sentences
_WINDOW_MARGIN_S = 2
_CAREFUL_BEAMS = 5

# Mean log-probabilities of a reading.
_WORTH_CARE = -0.3
_DOUBTFUL = -0.35
_MURMUR = -1.0
_NOISE = -2.0
# In all. The first capital and the last full stop are guesses, which weigh on the mean of a short text.
_ALLOWANCE = 1.5

_CLEAR_LANGUAGE = 0.75
_ABSENT_LANGUAGE = 0.1
_NO_SPEECH = 0.5
_MAYBE_NO_SPEECH = 0.15
_SHORT_S = 4
_ACCENT_S = 2.5  # a shorter phrase with an accent is easily taken for a neighbouring language


@dataclass(frozen=True)
class Transcript:
    text: str  # empty if nobody speaks
    model: str
    doubt: Doubt | None = None


@dataclass(frozen=True)
class _Heard:
    text: str
    doubt: Doubt | None
    is_murmur: bool  # may be a word, may be a cough


class Transcriber:
    def __init__(self, whisper: Whisper, model: str, settings: Settings) -> None:
        self.whisper, self.model = whisper, model
        self._prompts = {
            language: prompts.prompt(
                language, settings.terms_in(language), driving_vocabulary=settings.driving_vocabulary
            )
            for language in Language
        }
        for language, prompt in self._prompts.items():
            if (tokens := whisper.count_tokens(prompt)) > whisper.max_prompt_tokens:
                raise LongtailError(
                    f"longtail.toml: the terms for {language} come to {tokens} tokens, and Whisper reads "
                    f"{whisper.max_prompt_tokens}. Keep those that it misspells, and start again."
                )

    def transcribe(self, samples: Samples, language: Language) -> Transcript:
        heard = [found for passage in voice.passages(samples) if (found := self._hear(passage, language))]
        if all(passage.is_murmur for passage in heard):
            return Transcript("", self.model)
        texts = [passage.text for passage in heard]
        text = "".join(map(chinese.tidy, texts)) if language is Language.CHINESE else " ".join(texts)
        doubts = {passage.doubt for passage in heard}
        return Transcript(text, self.model, next((doubt for doubt in Doubt if doubt in doubts), None))

    def warm_up(self) -> None:
        """Spares the first take the libraries' lazy start."""
        hum = np.full(SAMPLE_RATE_HZ, 0.1, np.float32)
        voice.passages(hum)
        self.whisper.languages(self.whisper.encode(hum, _MIN_WINDOW_S), Language.ENGLISH)

    def side_by_side(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Runs jobs that transcribe, one in each of the model's lanes. Results come in order."""
        lanes = self.whisper.lanes
        return side_by_side(job, items, lanes, queued=3 * lanes)  # so that a long recording stalls no lane

    def _hear(self, passage: Samples, language: Language) -> _Heard | None:
        whisper, prompt, seconds = self.whisper, self._prompts[language], len(passage) / SAMPLE_RATE_HZ
        # On a CPU the encoder is most of the work, and stock Whisper always feeds it 30 s.
        window_s = FULL_WINDOW_S if whisper.on_gpu else max(_MIN_WINDOW_S, seconds + _WINDOW_MARGIN_S)
        encoded = whisper.encode(passage, window_s)
        languages = whisper.languages(encoded, language)

        reading, is_murmur = None, seconds < _SHORT_S and not voice.is_surely_voice(passage)
        if is_murmur or max(languages.get(ours, 0) for ours in Language) < _CLEAR_LANGUAGE:
            # Judged without the prompt, from which Whisper would make fluent words for any noise.
            plain = whisper.decode(encoded, language)
            is_murmur = is_murmur or _is_murmur(plain, seconds)
            if _is_noise(plain, is_murmur=is_murmur):
                return None
            reading = None if prompt else plain
        reading = reading or whisper.decode(encoded, language, prompt)
        if prompts.echoes(reading.text, prompt):
            prompt, reading = "", whisper.decode(encoded, language)

        is_foreign = _is_foreign(languages, language, seconds)
        if not (is_murmur or is_foreign):
            reading = self._with_care(reading, passage, encoded, language, prompt)
        if not any(character.isalnum() for character in reading.text):
            return None
        is_unsure = (
            is_murmur
            or reading.loops
            or reading.log_probability < _DOUBTFUL - _ALLOWANCE / reading.token_count
        )
        doubt = Doubt.OTHER_LANGUAGE if is_foreign and not is_murmur else Doubt.UNSURE if is_unsure else None
        return _Heard(reading.text, doubt, is_murmur)

    def _with_care(
        self, greedy: Reading, passage: Samples, encoded: Encoded, language: Language, prompt: str
    ) -> Reading:
        if greedy.loops:
            encoded = self.whisper.encode(passage, FULL_WINDOW_S)
        elif greedy.log_probability >= _WORTH_CARE:
            return greedy
        careful = self.whisper.decode(encoded, language, prompt, _CAREFUL_BEAMS)
        is_worse = (careful.loops and not greedy.loops) or prompts.echoes(careful.text, prompt)
        return greedy if is_worse else careful


def _is_murmur(plain: Reading, seconds: float) -> bool:
    is_garbled = plain.loops or plain.log_probability < _MURMUR
    return is_garbled and seconds < _SHORT_S and plain.no_speech_probability > _MAYBE_NO_SPEECH


def _is_noise(plain: Reading, *, is_murmur: bool) -> bool:
    if plain.no_speech_probability > _NO_SPEECH:  # never by itself: good speech has reached 0.9
        return plain.log_probability < _WORTH_CARE
    return is_murmur and plain.log_probability < _NOISE


def _is_foreign(languages: dict[str, float], chosen: Language, seconds: float) -> bool:
    likeliest = max(languages, key=languages.__getitem__)
    return languages.get(chosen, 0) < _ABSENT_LANGUAGE and (
        seconds >= _ACCENT_S or likeliest in set(Language)
    )
