import struct

import numpy as np
import pytest

from annotator.speech import audio
from store.errors import LongtailError
from tests.support.samples import jpeg, silence, wav
from tests.support.tones import tone


@pytest.mark.parametrize(
    "encoding",
    [
        ("wav", "pcm_s16le", 8000),
        ("wav", "pcm_s24le", 96_000, "stereo"),
        ("flac", "flac", 44_100, "stereo"),
        ("mp3", "libmp3lame", 44_100),
        ("mp4", "aac", 48_000, "stereo"),
        ("ogg", "libopus", 48_000),
        ("webm", "libopus", 48_000, "stereo"),
    ],
    ids=str,
)
def test_usual_formats_give_the_same_sound(encoding):
    samples = audio.decode(tone(*encoding))
    assert len(samples) / 16_000 == pytest.approx(2, abs=0.1)
    assert np.abs(np.fft.rfft(samples[:16_000])).argmax() == 440
    assert samples[4000:16_000].std() == pytest.approx(0.5 / np.sqrt(2), rel=0.05)  # stereo is no louder


def test_a_title_in_another_encoding_does_no_harm():
    tags = b"LIST\x10\0\0\0INFOINAM\x04\0\0\0" + "录音".encode("gbk")
    plain = wav(silence(1))
    assert len(audio.decode(plain[:36] + tags + plain[36:])) == 16_000


def test_a_recording_with_its_tail_cut_off_gives_what_is_there():
    whole = tone("webm", "libopus", 48_000, seconds=10)
    assert len(audio.decode(whole[: len(whole) // 2])) / 16_000 == pytest.approx(5, abs=1)


def test_the_sound_goes_on_after_a_change_of_rate_and_channels():
    joined = tone("adts", "aac", 48_000) + tone("adts", "aac", 24_000, "stereo")
    assert len(audio.decode(joined)) / 16_000 == pytest.approx(4, abs=0.1)


def test_a_sample_that_is_not_a_number_is_not_passed_on():
    whole = tone("wav", "pcm_f32le", 16_000)
    assert np.abs(audio.decode(whole[:-4] + struct.pack("<f", np.nan))).max() <= 1


@pytest.mark.parametrize("rate_hz", [1, 100_000_007])
def test_an_absurd_rate_is_damage(rate_hz):
    whole = wav(silence(1))
    with pytest.raises(LongtailError, match="is damaged"):
        audio.decode(whole[:24] + struct.pack("<I", rate_hz) + whole[28:])


@pytest.mark.parametrize("content", [b"", b"words", jpeg("a"), b"ffconcat version 1.0\nfile other.wav\n"])
def test_what_is_not_audio_is_named(tmp_path, content):
    (tmp_path / "take.wav").write_bytes(content)
    with pytest.raises(LongtailError, match=r"take\.wav: is not WAV"):
        audio.read(tmp_path / "take.wav")


def test_a_recording_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(audio, "MAX_SECONDS", 60)
    with pytest.raises(LongtailError, match="longer than the limit"):
        audio.decode(wav(silence(61)))
