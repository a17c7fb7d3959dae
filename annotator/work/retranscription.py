"""Transcribes old takes again with another model. What a person typed, confirmed or reviewed stays."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import StrEnum

from sqlmodel import Session, col, select

from annotator.project import Project
from annotator.speech import audio, filing
from annotator.speech.transcription import Transcriber, Transcript
from annotator.work.takes import sound
from store import answers, scenarios, takes
from store.errors import LongtailError
from store.tables import Take
from store.vocabulary import Language, TakeState


class Outcome(StrEnum):
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    DOUBTFUL = "doubtful"
    WITHOUT_TEXT = "without_text"  # what an earlier model heard stays
    DONE_BEFORE = "done_before"  # by this same model


def candidates(project: Project, scenario_ids: Sequence[str], language: Language | None) -> list[Take]:
    """Failed takes come last, as one may crash this process too."""
    tried = [TakeState.TRANSCRIBED, TakeState.NOTHING_HEARD, TakeState.FAILED]
    query = select(Take).where(col(Take.state).in_(tried), takes.HAS_AUDIO)
    with project.database.reading() as session:
        if scenario_ids:
            known_ids = [scenarios.get(session, scenario_id).id for scenario_id in scenario_ids]
            query = query.where(col(Take.scenario_id).in_(known_ids))
        if language:
            query = query.where(Take.language == language)
        found = session.exec(query.order_by(col(Take.state) == TakeState.FAILED, col(Take.created_at)))
        return [take for take in found.all() if _may_be_replaced(session, take)]


def run(
    project: Project, transcriber: Transcriber, found: list[Take], on_progress: Callable[[int, int], None]
) -> Counter[Outcome]:
    """Each take is stored as it is done, so a second run goes on where this one stopped."""

    def redo(take: Take) -> Outcome:
        if take.model == transcriber.model:
            return Outcome.DONE_BEFORE
        try:
            transcript = transcriber.transcribe(audio.decode(sound(project, take.id)), take.language)
        except LongtailError:
            return Outcome.WITHOUT_TEXT
        return _store(project, take.id, transcript) if transcript.text else Outcome.WITHOUT_TEXT

    outcomes: Counter[Outcome] = Counter()
    for outcome in transcriber.side_by_side(redo, found):
        outcomes[outcome] += 1
        on_progress(outcomes.total(), len(found))
    return outcomes


def _may_be_replaced(session: Session, take: Take) -> bool:
    current = answers.current(session, take)
    return current is None or (not current.verdict and filing.gives_way_to(session, current, take))


def _store(project: Project, take_id: str, transcript: Transcript) -> Outcome:
    with project.database.writing() as session:
        take = takes.get(session, take_id)
        if not _may_be_replaced(session, take):  # someone corrected it meanwhile
            return Outcome.UNCHANGED
        before, after = answers.current(session, take), filing.file(session, take, transcript)
    if after and after.doubt:
        return Outcome.DOUBTFUL
    return Outcome.UNCHANGED if before and after and before.text == after.text else Outcome.CHANGED
