import io

import av
import numpy as np
import pytest

from annotator.speech import audio
from store.errors import LongtailError
from tests.support.samples import jpeg, silence, wav


def tone(container_format, codec, rate_hz, layout="mono", seconds=2):
    wave = 0.5 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate_hz) / rate_hz)
    planes = np.tile(wave.astype(np.float32), (av.AudioLayout(layout).nb_channels, 1))
    frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
    frame.sample_rate = rate_hz
    file = io.BytesIO()
    with av.open(file, "w", container_format) as container:
        stream = container.add_stream(codec, rate_hz, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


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


def test_a_title_in_another_encoding_does_no_harm():
    tags = b"LIST\x10\0\0\0INFOINAM\x04\0\0\0" + "录音".encode("gbk")
    plain = wav(silence(1))
    assert len(audio.decode(plain[:36] + tags + plain[36:])) == 16_000


def test_a_recording_with_its_tail_cut_off_gives_what_is_there():
    whole = tone("webm", "libopus", 48_000, seconds=10)
    assert len(audio.decode(whole[: len(whole) // 2])) / 16_000 == pytest.approx(5, abs=1)


@pytest.mark.parametrize("content", [b"", b"words", jpeg("a"), b"ffconcat version 1.0\nfile other.wav\n"])
def test_what_is_not_audio_is_named(tmp_path, content):
    (tmp_path / "take.wav").write_bytes(content)
    with pytest.raises(LongtailError, match=r"take\.wav: is not WAV"):
        audio.read(tmp_path / "take.wav")


def test_a_recording_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(audio, "MAX_SECONDS", 60)
    with pytest.raises(LongtailError, match="longer than the limit"):
        audio.decode(wav(silence(61)))
