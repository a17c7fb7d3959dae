"""Transcribes the waiting takes, one at a time, in a process of its own."""

import logging
import os
import sys
import threading
import time
import uuid
from pathlib import Path

from sqlalchemy.exc import OperationalError

from annotator.project import Project
from annotator.speech import audio, filing, loading
from annotator.speech.transcription import Transcriber, Transcript
from store import takes, workers
from store.errors import LongtailError
from store.tables import Worker
from store.vocabulary import TakeState, WorkerState

_IDLE_S = 0.025
_RETRY_MODEL_S = 30
_log = logging.getLogger(__name__)


class Transcribing:
    def __init__(self, project: Project) -> None:
        self._database, self._settings = project.database, project.settings
        self._worker = Worker(id=uuid.uuid4().hex, model=project.settings.model)

    def run(self) -> None:
        threading.Thread(target=self._keep_reporting, daemon=True).start()
        transcriber = self._wait_for_model()
        while True:
            try:
                if not self.transcribe_next(transcriber):
                    time.sleep(_IDLE_S)
            except OperationalError as error:  # a full disk, say; the take waits meanwhile
                _log.warning("The database refused a transcript: %s", error.orig)
                time.sleep(workers.LEASE.total_seconds())

    def transcribe_next(self, transcriber: Transcriber) -> bool:
        """False if no take was waiting."""
        with self._database.reading() as session:
            if takes.next_waiting(session, self._worker.id) is None:
                return False
        with self._database.writing() as session:
            workers.report(session, self._worker)
            leased = takes.lease(session, self._worker.id)
            if leased is None:
                return False
            recording = takes.audio(session, leased.id)
        outcome: Transcript | LongtailError
        try:
            outcome = transcriber.transcribe(audio.decode(recording), leased.language)
        except LongtailError as error:
            outcome = error
        with self._database.writing() as session:
            take = takes.get(session, leased.id)
            if take.state is TakeState.WAITING and take.worker_id == self._worker.id:
                if isinstance(outcome, Transcript):
                    filing.file(session, take, outcome)
                else:
                    takes.fail(take, str(outcome))
        return True

    def _wait_for_model(self) -> Transcriber:
        worker = self._worker

        def on_download(done_bytes: int, total_bytes: int) -> None:
            worker.downloaded_bytes, worker.total_bytes = (
                max(done_bytes, worker.downloaded_bytes),
                total_bytes,
            )
            worker.state = WorkerState.DOWNLOADING

        while True:
            try:
                transcriber = loading.load(self._settings, on_download)
            except LongtailError as error:
                if worker.problem is None:
                    _log.warning("%s Recording works meanwhile, and takes wait.", error)
                worker.state, worker.problem, worker.downloaded_bytes = WorkerState.NO_MODEL, str(error), 0
                time.sleep(_RETRY_MODEL_S)
            else:
                transcriber.warm_up()
                worker.state, worker.problem, worker.model = WorkerState.READY, None, transcriber.model
                return transcriber

    def _keep_reporting(self) -> None:
        while True:
            is_ready = self._worker.state is WorkerState.READY
            try:
                with self._database.writing() as session:
                    workers.report(session, self._worker)
            except OperationalError as error:
                _log.warning("The database refused the worker's report: %s", error.orig)
            time.sleep(workers.LEASE.total_seconds() / 4 if is_ready else 0.3)


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the server is gone, however it ended
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    Transcribing(Project.open_for_speech(Path(sys.argv[1]))).run()
