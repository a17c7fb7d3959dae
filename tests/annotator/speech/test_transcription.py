import numpy as np
import pytest
from opencc import OpenCC

from annotator.speech import audio, models
from store.errors import LongtailError
from store.vocabulary import Language
from tests.conftest import MODEL
from tests.support.samples import shared, silence, speak

EN = Language.ENGLISH


def clip(name):
    return audio.read(shared(f"speech/{name}.flac"))[1]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("en/fleurs-004", "they have feathers and can fly"),
        ("es/fleurs-003", "no se percibe su movimiento"),
        ("zh/aishell-S0150W0319", "汽车自身的问题"),
    ],
)
def test_real_speech_is_understood(transcriber, name, words):
    assert words in transcriber.transcribe(clip(name), Language(name[:2]))


def test_chinese_is_simplified(transcriber):
    for path in sorted(shared("speech/zh").iterdir())[:6]:
        text = transcriber.transcribe(audio.read(path)[1], Language.CHINESE)
        assert text == OpenCC("t2s").convert(text) != ""


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("loudness", [0, 0.001, 0.3])
def test_silence_and_noise_give_no_words(transcriber, language, loudness):
    noise = np.random.default_rng(0).normal(0, loudness, 48_000).astype(np.float32)
    assert transcriber.transcribe(noise, language) == ""


def test_an_empty_recording_gives_no_words(transcriber):
    assert transcriber.transcribe(silence(0), EN) == ""


def test_quiet_speech_and_a_long_pause_lose_nothing(transcriber):
    samples = np.concatenate([speak("The light is green."), silence(40), speak("I can turn left now.")])
    text = transcriber.transcribe(samples / 300, EN)
    assert "green" in text
    assert "left" in text


def test_a_long_answer_without_pauses_loses_no_sentence(transcriber):
    text = transcriber.transcribe(np.concatenate([clip(f"en/fleurs-00{n}") for n in range(8)]), EN).lower()
    for word in (
        "communication",
        "capital",
        "romantic",
        "cabbage",
        "dinosaurs",
        "hospital",
        "emergency",
        "genetic",
    ):
        assert text.count(word) == 1


def test_a_folder_with_converted_weights_is_used_as_it_is():
    folder = models.prepare(MODEL)
    assert models.prepare(str(folder)) == folder


def test_a_folder_with_broken_weights_is_named(tmp_path):
    (tmp_path / "model.safetensors").write_text("broken")
    with pytest.raises(LongtailError, match="could not be converted"):
        models.prepare(str(tmp_path))
