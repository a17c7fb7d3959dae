"""Records a take from this machine's microphone, for the Answer page and the terminal alike."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from enum import StrEnum
from functools import partial
from queue import Empty

from sqlalchemy.exc import OperationalError

from annotator.project import Project
from annotator.speech.encoding import BITS_PER_SECOND, OggEncoder
from annotator.speech.microphone import BLOCK_S, DEAD_PEAK, PRE_ROLL_S, Microphone
from annotator.work import takes
from annotator.work.asking import Slot

CHUNK_S = 0.5
TAIL_S = 0.2  # people press the key on their last syllable
LIMIT_S = 10 * 60
RULES = {
    "pre_roll_s": PRE_ROLL_S,
    "tail_s": TAIL_S,
    "chunk_s": CHUNK_S,
    "limit_s": LIMIT_S,
    "dead_peak": DEAD_PEAK,
    "bits_per_second": BITS_PER_SECOND,
}
"""For the browser's recorder, which keeps to the same."""

_UNPLUGGED_S = 3
_RETRY_S = 1


class Ending(StrEnum):
    KEEP = "keep"
    DISCARD = "discard"
    CUT_OFF = "cut_off"  # its speaker is gone, and is offered the take on return


class RunningTake:
    def __init__(self, project: Project, microphone: Microphone, slot: Slot, take_id: str) -> None:
        self.id = take_id
        self.seconds = 0.0
        self.trouble = ""  # why it is not saved yet
        self.stored: Future[None] = Future()
        self._project, self._microphone = project, microphone
        self._ending, self._ends_at_s = Ending.KEEP, float(LIMIT_S)
        self._blocks = microphone.listen()
        threading.Thread(target=self._run, args=[slot], daemon=True).start()

    def stop(self, ending: Ending = Ending.KEEP) -> None:
        """Returns at once."""
        heard_s = self.seconds + self._blocks.qsize() * BLOCK_S
        if heard_s + TAIL_S < self._ends_at_s:
            self._ending, self._ends_at_s = ending, heard_s + TAIL_S

    def _run(self, slot: Slot) -> None:
        try:
            self._insist(partial(takes.begin, self._project, slot, self.id))
            chunk_count = self._store_chunks()
            if self._ending is Ending.KEEP:
                self._insist(partial(takes.end, self._project, self.id, chunk_count))
            elif self._ending is Ending.DISCARD:
                self._insist(partial(takes.discard, self._project, self.id))
        except Exception as error:  # for whoever waits on it, in another thread
            self.stored.set_exception(error)
        else:
            self.stored.set_result(None)
        finally:
            self._microphone.stop_listening(self._blocks)

    def _store_chunks(self) -> int:
        rate_hz = self._microphone.device.rate_hz
        encoder, sequence, is_last = OggEncoder(rate_hz), 0, False
        while not is_last:
            try:
                block = self._blocks.get(timeout=_UNPLUGGED_S)
                self.seconds += len(block) / rate_hz
                encoder.add(block)
                is_last = self.seconds >= self._ends_at_s
            except Empty:
                is_last = True
            if is_last:
                encoder.finish()
            if is_last or self.seconds >= (sequence + 1) * CHUNK_S:
                self._insist(partial(takes.add_chunk, self._project, self.id, sequence, encoder.piece()))
                sequence += 1
        return sequence

    def _insist(self, store: Callable[[], None]) -> None:
        """On a full disk, say, the sound waits in memory."""
        while True:
            try:
                store()
            except OperationalError as error:
                self.trouble = str(error.orig)
                time.sleep(_RETRY_S)
            else:
                self.trouble = ""
                return
