import numpy as np
import pytest
from opencc import OpenCC

from annotator.settings import Settings
from annotator.speech import audio, chinese, prompts, voice
from annotator.speech.transcription import Transcriber
from store.errors import LongtailError
from store.vocabulary import Doubt, Language
from tests.support.samples import shared, silence, speak, speak_like_a_robot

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
    transcript = transcriber.transcribe(clip(name), Language(name[:2]))
    assert words in transcript.text
    assert transcript.doubt is None


def test_chinese_is_simplified_and_punctuated(transcriber):
    for path in sorted(shared("speech/zh").iterdir())[:6]:
        text = transcriber.transcribe(audio.read(path)[1], Language.CHINESE).text
        assert text == OpenCC("t2s").convert(text)
        assert text.endswith("。")
        assert "," not in text


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("loudness", [0, 0.001, 0.3])
def test_silence_and_noise_give_no_words(transcriber, language, loudness):
    noise = np.random.default_rng(0).normal(0, loudness, 48_000).astype(np.float32)
    assert transcriber.transcribe(noise, language).text == ""


def test_an_empty_recording_gives_no_words(transcriber):
    assert transcriber.transcribe(silence(0), EN).text == ""


def test_quiet_speech_and_a_long_pause_lose_nothing(transcriber):
    samples = np.concatenate([speak("I can see a green light."), silence(40), speak("I can turn left now.")])
    text = transcriber.transcribe(samples / 300, EN).text
    assert "green" in text
    assert "left" in text


def test_a_two_minute_answer_loses_no_sentence(transcriber):
    numbers = [*range(8), *range(8)]
    samples = np.concatenate([clip(f"en/fleurs-00{n}") for n in numbers])
    assert len(samples) > 120 * audio.SAMPLE_RATE_HZ
    text = transcriber.transcribe(samples, EN).text.lower()
    for word in ("communication", "capital", "romantic", "cabbage", "dinosaurs", "hospital", "emergency"):
        assert text.count(word) == 2


@pytest.mark.parametrize(
    ("name", "chosen"), [("es/fleurs-003", "en"), ("en/fleurs-004", "zh"), ("zh/aishell-S0150W0319", "es")]
)
def test_another_language_than_the_chosen_one_is_flagged(transcriber, name, chosen):
    assert transcriber.transcribe(clip(name), Language(chosen)).doubt is Doubt.OTHER_LANGUAGE


def test_speech_drowned_in_noise_is_flagged(transcriber):
    speech = clip("en/fleurs-001")
    noise = np.random.default_rng(0).normal(0, 1.2 * speech.std(), len(speech)).astype(np.float32)
    assert transcriber.transcribe(speech + noise, EN).doubt is Doubt.UNSURE


@pytest.mark.parametrize("language", Language)
def test_a_grunt_that_passes_for_a_voice_brings_back_no_prompt(transcriber, language):
    settings = Settings(terms=["Ettlinger Tor", "Durlacher Allee"], driving_vocabulary=True)
    prompted = Transcriber(transcriber.whisper, "model", settings)
    grunt = np.concatenate([silence(0.5), speak_like_a_robot("[[V::h@::]]")[::-1], silence(0.5)])
    assert voice.passages(grunt)
    transcript = prompted.transcribe(grunt, language)
    assert not transcript.text or (transcript.doubt and len(transcript.text) < 10)


def test_a_projects_terms_are_spelled_its_way(transcriber):
    sound = speak_like_a_robot("I turn left at Karlstor.")
    prompted = Transcriber(transcriber.whisper, "model", Settings(terms={"en": ["Karlstor"], "zh": ["城门"]}))
    assert "Karlstor" not in transcriber.transcribe(sound, EN).text
    assert "Karlstor" in prompted.transcribe(sound, EN).text


def test_more_terms_than_whisper_reads_are_refused(transcriber):
    with pytest.raises(LongtailError, match=r"longtail\.toml: the terms for en come to \d+ tokens"):
        Transcriber(transcriber.whisper, "model", Settings(terms=[f"Street {n}" for n in range(200)]))


@pytest.mark.parametrize(
    ("text", "is_echo"),
    [("这句话是普通话的句子，使用简体中文。", True), ("前面的车道在施工。", False), ("环岛", False)],
)
def test_only_a_run_of_the_prompt_is_an_echo(text, is_echo):
    assert prompts.echoes(text, prompts.prompt(Language.CHINESE, [], driving_vocabulary=True)) is is_echo


@pytest.mark.parametrize(
    ("heard", "tidy"),
    [
        ("前面是綠燈,我可以右轉", "前面是绿灯，我可以右转。"),
        ("车距是3.5米, 限速1,000吗?", "车距是3.5米，限速1,000吗？"),
        ("前面有车 我要减速.", "前面有车，我要减速。"),
    ],
)
def test_chinese_gets_its_own_punctuation(heard, tidy):
    assert chinese.tidy(heard) == tidy
