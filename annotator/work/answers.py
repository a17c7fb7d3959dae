"""Saves typed, corrected and confirmed answers, and drafts."""

import re
from dataclasses import dataclass

from annotator.project import Project
from annotator.work.asking import Slot, ask
from store import answers, drafts, people, revisions, scenarios
from store.errors import Forbidden, LongtailError
from store.tables import Answer, Asked
from store.vocabulary import AnswerOrigin, Role, Verdict

MAX_CHARACTERS = 20_000  # twice what ten minutes of speech hold
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Seen:
    """What a page showed when its user began to type."""

    answer_id: int | None
    take_id: str | None  # the latest take, whose transcript may still have been on its way


@dataclass(frozen=True)
class Saved:
    answer_id: int  # of the answer that is now current
    conflict: str | None = None  # that answer's text, if it is not the one just saved


def save(project: Project, slot: Slot, text: str, seen: Seen | None = None) -> Saved:
    """If the answer has changed since it was seen, both versions are kept and the other stays current."""
    text = checked_answer(text)
    with project.database.writing() as session:
        asked = ask(session, slot)
        current = answers.current(session, asked)
        if not (current and _stands(current) and current.text == text and _asks_the_same(current, asked)):
            revision = Answer(
                **asked.as_asked(),
                text=text,
                origin=AnswerOrigin.TYPED,
                take_id=current.take_id if current else None,
            )
            is_conflict = current is not None and seen is not None and not _was_seen(current, seen)
            revisions.add(session, revision, current, takes_over=not is_conflict)
            if current and is_conflict:
                return Saved(current.id, conflict=current.text)
            current = revision
        drafts.put(session, asked.author_id, slot.scenario_id, slot.draft_key, None)
        return Saved(current.id)


def confirm(project: Project, confirmer: str, answer_id: int) -> None:
    """Its speaker's word that a doubtful transcript is right, which lets it into a release."""
    with project.database.writing() as session:
        doubted = answers.get(session, answer_id)
        confirmer_id = people.acting_as(session, confirmer, Role.EXPERT, doubted.language)
        if confirmer_id != doubted.author_id:
            raise Forbidden("Only its speaker confirms a transcript; a reviewer can accept it.")
        current = answers.current(session, doubted)
        if current is None or current.text != doubted.text or not _asks_the_same(current, doubted):
            raise LongtailError("This answer has changed meanwhile, and was not confirmed. Read it again.")
        if current.open_doubt:
            revisions.add(
                session, revisions.copy(current, confirmer_id=confirmer_id), current, takes_over=True
            )


def keep_draft(project: Project, slot: Slot, text: str | None, seen: Seen) -> None:
    """None drops the draft."""
    content = None if text is None else {"text": checked_text(text), "seen": vars(seen)}
    with project.database.writing() as session:
        scenarios.require(session, slot.scenario_id)
        author_id = people.acting_as(session, slot.author, Role.EXPERT, slot.language)
        drafts.put(session, author_id, slot.scenario_id, slot.draft_key, content)


def _stands(answer: Answer) -> bool:
    return not answer.open_doubt and answer.verdict is not Verdict.SENT_BACK


def _asks_the_same(one: Asked, other: Asked) -> bool:
    return (one.question, one.instruction) == (other.question, other.instruction)


def _was_seen(current: Answer, seen: Seen) -> bool:
    return current.id == seen.answer_id or (
        current.origin is AnswerOrigin.SPOKEN and current.take_id == seen.take_id and not current.editor_id
    )


def checked_answer(text: str) -> str:
    if not (text := checked_text(text).strip()):
        raise LongtailError("An answer needs some text.")
    return text


def checked_text(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise LongtailError(f"An answer can have {MAX_CHARACTERS:,} characters; this one has {len(text):,}.")
    if _NOT_TEXT.search(text):
        raise LongtailError("The answer holds bytes that are not text. Is it in UTF-8?")
    return text
