"""A virtual microphone that really records: a PulseAudio of our own, on a private socket."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.programs import require
from tests.support.running import eventually
from tests.support.samples import wav


@dataclass
class Room:
    variables: dict  # for programs that are to hear it
    pulseaudio: subprocess.Popen

    @property
    def env(self):
        return os.environ | self.variables

    def say(self, *sounds):
        """Returns when it has been said."""
        paplay = Path(require("pactl")).with_name("paplay")
        subprocess.run([paplay, "--latency-msec=60"], input=wav(*sounds), env=self.env, check=True)


@contextmanager
def virtual_room():
    daemon, pactl = require("pulseaudio"), require("pactl")
    with tempfile.TemporaryDirectory() as home:
        variables = {"PULSE_SERVER": f"unix:{home}/socket", "PULSE_COOKIE": f"{home}/cookie"}
        env = os.environ | variables | {"HOME": home, "XDG_RUNTIME_DIR": home}
        modules = [
            f"module-native-protocol-unix socket={home}/socket auth-anonymous=1",
            "module-null-sink sink_name=room norewinds=1",  # or the first listener would wait 2 s
            "module-remap-source master=room.monitor source_name=microphone",  # Chromium ignores monitors
        ]
        command = [daemon, "-n", "--exit-idle-time=-1", *(f"--load={module}" for module in modules)]
        with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as pulseaudio:
            try:
                choose = [pactl, "set-default-source", "microphone"]
                eventually(lambda: subprocess.run(choose, env=env, capture_output=True).returncode == 0)
                yield Room(variables, pulseaudio)
            finally:
                pulseaudio.terminate()
