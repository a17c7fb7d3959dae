"""Stores a transcript with its take, and makes it the answer unless a person has had the last word."""

from sqlmodel import Session

from annotator.driving import stems
from annotator.speech.transcription import Transcript
from store import answers, revisions, takes
from store.tables import Answer, Take
from store.vocabulary import AnswerOrigin, Doubt, TakeState


def file(session: Session, take: Take, transcript: Transcript) -> Answer | None:
    """Returns the new revision, which need not be current. None if nothing was heard."""
    if take.transcript is not None:
        earlier = {"transcript": take.transcript, "model": take.model}
        take.earlier_transcripts = [*(take.earlier_transcripts or []), earlier]
    take.transcript, take.model, take.problem = transcript.text, transcript.model, None
    take.state = TakeState.TRANSCRIBED if transcript.text else TakeState.NOTHING_HEARD
    if not transcript.text:
        return None
    text = stems.reason(transcript.text, take.action, take.language) if take.action else transcript.text
    spoken = Answer(
        **take.as_asked(),
        text=text or transcript.text,
        origin=AnswerOrigin.SPOKEN,
        take_id=take.id,
        doubt=transcript.doubt or (None if text else Doubt.NO_REASON),
    )
    current = answers.current(session, take)
    takes_over = current is None or current.id == take.replaces_id or gives_way_to(session, current, take)
    revisions.add(session, spoken, current, takes_over=takes_over)
    return spoken


def gives_way_to(session: Session, answer: Answer, take: Take) -> bool:
    """Whether an answer is only Whisper's word on this take or an earlier one."""
    is_whispers = answer.origin is AnswerOrigin.SPOKEN and not (answer.confirmer_id or answer.editor_id)
    return is_whispers and takes.get(session, str(answer.take_id)).created_at <= take.created_at
