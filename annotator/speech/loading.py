"""Chooses the model and the device: a GPU that proves to work, or else the CPU."""

import logging
from pathlib import Path

import ctranslate2

from annotator.settings import CPU_MODEL, GPU_MODEL, Settings
from annotator.speech import models
from annotator.speech.transcription import Transcriber
from annotator.speech.whisper import Whisper
from store.errors import LongtailError

_log = logging.getLogger(__name__)


def load(
    settings: Settings, on_download: models.OnDownload = lambda done, total: None, *, recordings: int = 1
) -> Transcriber:
    """recordings is how many there are to transcribe at once."""
    model = settings.model or CPU_MODEL
    folder = models.prepare(model, on_download)
    whisper = None
    if ctranslate2.get_cuda_device_count():
        try:
            whisper = Whisper(folder, on_gpu=True)
            # Only now, so that a GPU without its libraries costs no second download.
            if not settings.model:
                whisper, model = Whisper(models.prepare(GPU_MODEL, on_download), on_gpu=True), GPU_MODEL
        except LongtailError as error:
            place = "the GPU" if whisper else "the CPU, as the GPU does not work"
            _log.warning("Transcribing with %s on %s: %s", model, place, error.__cause__ or error)
    if (local := Path(model).expanduser()).is_dir():
        model = str(local.resolve())  # so that a release cannot take the folder for a name on the Hub
    return Transcriber(whisper or Whisper(folder, lanes=recordings), model, settings)
