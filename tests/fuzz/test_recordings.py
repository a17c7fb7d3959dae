from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from annotator.speech import audio
from tests.fuzz import damage
from tests.fuzz.verdicts import result_or_clear_error, share_of_examples
from tests.support.tones import tone

RECORDERS = [
    ("webm", "libopus", 48_000),
    ("webm", "libopus", 48_000, "stereo"),
    ("mp4", "aac", 44_100),
    ("ogg", "libopus", 48_000),
    ("ogg", "libopus", 16_000, "stereo"),
]
FILES = [
    ("wav", "pcm_s16le", 8000),
    ("wav", "pcm_f32le", 16_000),
    ("flac", "flac", 8000),
    ("mp3", "mp3", 22_050),
]


@cache
def chunks(encoding):
    whole = tone(*encoding, seconds=1, is_streamed=True)
    return [piece.tobytes() for piece in np.array_split(np.frombuffer(whole, np.uint8), 6)]


@st.composite
def recordings(draw):
    encodings = draw(st.lists(st.sampled_from(RECORDERS + FILES), min_size=1, max_size=2))
    joined = b"".join(draw(damage.to_sequence([chunk for one in encodings for chunk in chunks(one)])))
    return draw(damage.to_bytes(joined) | st.just(joined))


@share_of_examples(0.5)
@given(content=recordings())
def test_chunks_that_are_lost_repeated_damaged_or_of_another_take(folder, content):
    (folder / "take.webm").write_bytes(content)
    with result_or_clear_error("take.webm"):
        _, samples = audio.read(folder / "take.webm")
        assert (samples.dtype, samples.ndim) == (np.float32, 1)
        assert np.abs(samples).max(initial=0) <= 1
        assert len(samples) <= audio.MAX_SECONDS * audio.SAMPLE_RATE_HZ
