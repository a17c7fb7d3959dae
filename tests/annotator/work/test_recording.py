"""The recorder for this machine's microphone. PortAudio lists its devices once, so all share a room."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from annotator.speech import audio, microphone
from annotator.work import recording
from annotator.work.asking import Slot
from store.errors import LongtailError
from store.vocabulary import Language
from tests.support.room import virtual_room
from tests.support.samples import import_rows, row, silence
from tests.support.takes import samples_of, seconds_of, stored_takes

SLOT = Slot("expert", "0000001", Language.ENGLISH, 1)


@pytest.fixture(scope="module")
def room():
    with virtual_room() as room, pytest.MonkeyPatch.context() as patch:
        for name, value in room.variables.items():
            patch.setenv(name, value)
        yield room


@pytest.fixture
def opened(room, project):
    import_rows(project, row())
    with microphone.Microphone(microphone.find("PULS")) as opened:
        yield opened


def test_a_take_at_the_devices_own_rate_keeps_its_pitch_and_its_first_moment(project, room, opened):
    assert opened.device.rate_hz != audio.SAMPLE_RATE_HZ
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(audio.SAMPLE_RATE_HZ) / audio.SAMPLE_RATE_HZ)
    with ThreadPoolExecutor() as pool:
        pool.submit(room.say, silence(0.5), tone)
        while not opened.has_sounded:  # the key comes late
            time.sleep(0.005)
        take = recording.RunningTake(project, opened, SLOT, "take")
    take.stop()
    take.stored.result(10)
    heard = samples_of(project, *stored_takes(project))
    assert np.fft.rfftfreq(len(heard), 1 / audio.SAMPLE_RATE_HZ)[
        np.abs(np.fft.rfft(heard)).argmax()
    ] == pytest.approx(440, abs=2)
    assert np.ptp(np.flatnonzero(np.abs(heard) > 0.2)) / audio.SAMPLE_RATE_HZ == pytest.approx(1, abs=0.02)
    assert stored_takes(project)[0].state == "waiting"


def test_a_take_ends_at_the_limit_with_its_audio_kept(project, opened, monkeypatch):
    monkeypatch.setattr(recording, "LIMIT_S", 1.2)
    recording.RunningTake(project, opened, SLOT, "take").stored.result(10)
    (take,) = stored_takes(project)
    assert (take.state, seconds_of(project, take)) == ("waiting", pytest.approx(1.2, abs=0.1))


def test_an_unknown_microphone_is_refused_with_the_known_ones(room):
    with pytest.raises(LongtailError, match=r"No microphone matches 'studio' \(.*pulse"):
        microphone.find("studio")
