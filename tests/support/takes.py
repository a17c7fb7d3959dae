"""Stored takes, as tests make and read them."""

from sqlmodel import select

from annotator.speech import audio, filing
from annotator.speech.transcription import Transcript
from annotator.work import sheets, takes
from store import takes as queue
from store.tables import Take


def hear(project, take_id, text, doubt=None, model="earlier/model"):
    """As the worker would, had Whisper heard this."""
    with project.database.writing() as session:
        filing.file(session, queue.get(session, take_id), Transcript(text, model, doubt))


def spoken(project, slot, text, doubt=None, sound=b"audio"):
    take_id = takes.add_whole(project, slot, sound)
    hear(project, take_id, text, doubt)
    return take_id


def card_of(project, slot):
    return sheets.sheet(project, slot.author, slot.scenario_id, slot.language)["questions"][slot.number - 1]


def stored_takes(project):
    with project.database.reading() as session:
        return session.exec(select(Take).order_by(Take.created_at)).all()


def samples_of(project, take):
    return audio.decode(takes.sound(project, take.id))


def seconds_of(project, take):
    return len(samples_of(project, take)) / audio.SAMPLE_RATE_HZ
