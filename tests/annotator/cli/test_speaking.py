import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager
from functools import partial

import psutil
import pytest

from annotator.work import takes
from annotator.work.asking import Slot
from store import workers
from store.tables import Worker
from store.vocabulary import Language
from tests.support import running
from tests.support.samples import import_rows, row, silence, speak, wav, without_portaudio
from tests.support.takes import spoken, stored_takes


@pytest.fixture
def longtail(project, tmp_path):
    import_rows(project, row())
    return partial(running.longtail, "--project", project.folder, cwd=tmp_path)


@contextmanager
def recording(project, room, *options):
    command = [running.LONGTAIL, "--project", project.folder, "record", "--language", "en", *options]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=room.env, text=True, bufsize=1, **streams) as process:
        process.read_until = lambda words: next(line for line in process.stdout if words in line)
        process.type = partial(print, file=process.stdin)
        yield process


def test_record_asks_in_the_terminal_and_shows_the_trace(longtail, project, room):
    assert "pulse, 44,100 Hz" in longtail("record", "--list-devices", env=room.env).stdout
    with recording(project, room, "--device", "pulse") as terminal:

        def say(words, key=""):
            terminal.type(key)
            terminal.read_until("Recording")
            room.say(silence(0.2), speak(words))
            terminal.type("")

        terminal.read_until("What do you notice?")
        say("The light is red.")
        terminal.read_until("2. In the next 3 seconds, why are you going to maintain the current speed?")
        say("I can see a green light.", key="r")
        say("Because there is no traffic.")
        for _ in range(3):
            terminal.type("s no idea")
        output, _ = terminal.communicate(timeout=60)
    assert terminal.returncode == 0
    assert re.search(r"1\. .*green", output)
    assert "2. (I'm going to maintain the current speed) because there is no traffic" in output
    assert "3. (I'm going to steer straight) [skipped]" in output


def test_ctrl_c_during_a_take_keeps_it(longtail, project, room):
    with recording(project, room) as terminal:
        terminal.type("")
        terminal.read_until("Recording")
        room.say(speak("I can see a green light."))
        terminal.send_signal(signal.SIGINT)
        assert "Traceback" not in terminal.stdout.read()
    assert stored_takes(project)[0].state in ("waiting", "transcribed")


def test_without_portaudio_only_record_is_affected(longtail, tmp_path):
    env = os.environ | without_portaudio(tmp_path)
    assert (
        "apt-get install libportaudio2"
        in longtail("record", "--language", "en", env=env, succeeds=False).stderr
    )
    longtail("answer", "0000001", 1, "--language", "en", "--text", "A green light.", env=env)


def test_a_take_in_another_language_waits_for_confirmation(longtail, tmp_path):
    (tmp_path / "take.wav").write_bytes(wav(speak("The light is green, and I can turn left now.")))
    stored = longtail("answer", "0000001", 1, "--language", "zh", "--audio", "take.wav", "--json")
    assert json.loads(stored.stdout)["doubt"] == "other_language"
    assert "longtail review --accept answer-1" in stored.stderr
    assert "nobody has confirmed: 1" in longtail("export", "release").stdout
    assert "answer-1  0000001, question 1, zh" in longtail("review").stdout
    assert "Nothing waits" in longtail("review", "--accept", "answer-1").stdout
    assert "nobody has confirmed" not in longtail("export", "release").stdout


def test_retranscribe_uses_the_named_model(longtail, project):
    slot = Slot("expert", "0000001", Language.ENGLISH, 1)
    spoken(project, slot, "the night is keen", sound=wav(speak("I can see a green light.")))
    counts = json.loads(longtail("retranscribe", "--model", "openai/whisper-tiny", "--json").stdout)
    assert counts["changed"] + counts["doubtful"] == 1
    assert stored_takes(project)[0].model == "openai/whisper-tiny"


def test_a_take_on_which_the_worker_keeps_dying_is_marked_and_the_rest_go_on(longtail, project):
    long_answer = wav(*[speak("I can see a green light."), silence(2)] * 30)
    for number, sound in enumerate([long_answer, wav(speak("People are crossing the street."))], start=1):
        takes.add_whole(project, Slot("expert", "0000001", Language.ENGLISH, number), sound)
    with running.serving(project.folder) as server:
        for attempt in (1, 2, 3):
            running.eventually(lambda attempt=attempt: stored_takes(project)[0].attempts == attempt)
            (worker,) = psutil.Process(server.pid).children()
            worker.kill()
            with project.database.writing() as session:  # spares the test the wait for its lease
                session.get(Worker, stored_takes(project)[0].worker_id).seen_at -= workers.LEASE
        running.eventually(lambda: stored_takes(project)[1].transcript)
    deadly, harmless = stored_takes(project)
    assert (deadly.state, takes.sound(project, deadly.id)) == ("failed", long_answer)
    assert "street" in harmless.transcript
