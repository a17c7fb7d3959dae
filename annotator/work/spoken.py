"""Answers a question from an audio file, without a worker."""

from pathlib import Path

from annotator.project import Project
from annotator.speech import audio, filing, loading
from annotator.speech.models import OnDownload
from annotator.work import takes as recording
from annotator.work.asking import Slot
from store import answers, takes
from store.errors import LongtailError
from store.tables import Answer
from store.vocabulary import TakeState


def answer_from_file(project: Project, slot: Slot, path: Path, on_download: OnDownload) -> Answer:
    """The take is stored first, so that it waits for a worker if this fails."""
    content, samples = audio.read(path)
    take_id = recording.add_whole(project, slot, content)
    try:
        transcript = loading.load(project.settings, on_download).transcribe(samples, slot.language)
    except LongtailError as error:
        raise LongtailError(
            f"{error} The take is stored, and `longtail serve` will transcribe it."
        ) from error
    with project.database.writing() as session:
        take = takes.get(session, take_id)
        if take.state is TakeState.WAITING:  # a running server's worker may have been faster
            filing.file(session, take, transcript)
        spoken = next(
            (one for one in reversed(answers.history(session, take)) if one.take_id == take_id), None
        )
    if spoken is None:
        raise LongtailError(f"{path}: nothing heard, so no answer was stored.")
    return spoken
