"""Runs the real command and the real server."""

import io
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import pytest

from annotator.cli import main

LONGTAIL = Path(sys.executable).with_name("longtail")


def longtail(*arguments, program=None, succeeds=True, **options):
    """A process takes a second to start, so it gets one only with a program, an environment or input."""
    arguments = list(map(str, arguments))
    if program or options.keys() - {"cwd"}:
        result = subprocess.run([program or LONGTAIL, *arguments], capture_output=True, text=True, **options)
    else:
        result = _run_here(arguments, **options)
    assert "Traceback" not in result.stderr, result.stderr
    assert (result.returncode == 0) == succeeds, result.stderr
    return result


def _run_here(arguments, cwd="."):
    with (
        mock.patch("sys.argv", ["longtail", *arguments]),
        chdir(cwd),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
        pytest.raises(SystemExit) as ending,
    ):
        main.run()
    return subprocess.CompletedProcess(arguments, ending.value.code, stdout.getvalue(), stderr.getvalue())


@contextmanager
def server(command, cwd, **environment):
    """Yields the process, with its address as .url."""
    environment = os.environ | {"BROWSER": "true"} | environment
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=cwd, env=environment) as process:
        try:
            addresses = (re.search(r"https?://\S+", line) for line in process.stdout)
            process.url = next(filter(None, addresses))[0]
            yield process
        finally:
            process.terminate()


def serving(folder, *options, program=LONGTAIL, **environment):
    """On a port of its own, which no test running beside it will take when this server is killed."""
    port = str(free_port())
    return server(
        [program, "--project", folder, "serve", "--port", port, *options], folder.parent, **environment
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result
