"""Keeps a worker process running beside the server, so that Whisper can neither slow nor crash a page."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_CHECK_S = 0.5
_HEAD_START_S = 1.5  # for the first page, which loading the model would slow; no take ends that soon


@contextmanager
def running_worker(project_folder: Path) -> Iterator[None]:
    stopping = threading.Event()
    # -P keeps a folder of the user's named store or annotator from shadowing ours.
    command = [sys.executable, "-P", "-m", "annotator.speech.worker", str(project_folder)]

    def supervise() -> None:
        stopping.wait(_HEAD_START_S)
        while not stopping.is_set():
            # In a session of its own, Ctrl+C reaches only the server, which then ends the worker.
            with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as worker:
                while not stopping.wait(_CHECK_S) and worker.poll() is None:
                    pass
                worker.kill()

    thread = threading.Thread(target=supervise, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
