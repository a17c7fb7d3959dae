"""Answers a question from an audio file, without a worker."""

from pathlib import Path

from annotator.project import Project
from annotator.speech import audio, models
from annotator.speech.transcription import Transcriber
from annotator.work import takes as recording
from annotator.work.asking import Slot
from store import takes
from store.errors import LongtailError
from store.vocabulary import TakeState


def answer_from_file(project: Project, slot: Slot, path: Path, on_download: models.OnDownload) -> str:
    """Returns the transcript. The take is stored first, so that it waits for a worker if this fails."""
    content, samples = audio.read(path)
    take_id = recording.add_whole(project, slot, content)
    model = project.settings.model
    try:
        transcript = Transcriber(models.prepare(model, on_download)).transcribe(samples, slot.language)
    except LongtailError as error:
        raise LongtailError(
            f"{error} The take is stored, and `longtail serve` will transcribe it."
        ) from error
    with project.database.writing() as session:
        take = takes.get(session, take_id)
        if take.state is TakeState.WAITING:  # a running server's worker may have been faster
            takes.complete(session, take, transcript, model)
    if not take.transcript:
        raise LongtailError(f"{path}: nothing heard, so no answer was stored.")
    return take.transcript
