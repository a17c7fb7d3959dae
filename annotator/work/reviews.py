"""A reviewer's verdicts on answers, references and changes of action, and the list of what is held up."""

import re
from collections.abc import Iterable
from typing import Any

from sqlmodel import Session

from annotator.project import Project
from annotator.work import actions, wording
from annotator.work.answers import Saved, checked_answer
from store import answers, changes, claims, people, references, revisions, skips, traces
from store.errors import LongtailError
from store.tables import ActionChange, Answer, Reference, Skip
from store.vocabulary import AnswerOrigin, Verdict, Work

MAX_NOTE_CHARACTERS = 500


def waiting(project: Project) -> dict[str, Any]:
    """Changes of action, doubtful transcripts and skips, and how much else nobody has reviewed."""
    with project.database.reading() as session:
        names = people.names(session)

        def entry(row: ActionChange | Answer | Skip, *fields: str) -> dict[str, Any]:
            place = {"scenario_id": row.scenario_id, "number": row.number, "author": names[row.author_id]}
            return place | row.model_dump(include=set(fields))

        return {
            "actions": [
                {"id": f"action-{change.id}"} | entry(change, "previous", "action")
                for change in changes.waiting(session)
            ],
            "transcripts": [
                {"id": f"answer-{answer.id}"} | entry(answer, "language", "doubt", "text")
                for answer in answers.unconfirmed(session)
            ],
            "skips": [entry(skip, "language", "reason", "note") for skip in skips.latest(session)],
            "unreviewed": {
                "answers": traces.total(session, traces.UNREVIEWED),
                "references": references.count_stored(session, references.IS_UNREVIEWED),
            },
        }


def decide(
    project: Project, reviewer: str, entry_ids: Iterable[str], *, accept: bool, note: str = ""
) -> None:
    """On all or none. Work that is not accepted goes back to its author, with the note."""
    with project.database.writing() as session:
        for entry_id in entry_ids:
            found = re.fullmatch(r"(action|answer|reference)-([0-9]{1,9})", entry_id.lower())
            if not found:
                raise LongtailError(
                    f"{entry_id!r} is not like action-1, answer-1 or reference-1; see `longtail review`."
                )
            kind, number = found[1], int(found[2])
            why = (
                None
                if accept or kind == "action"
                else wording.line(note, "The note to the author", MAX_NOTE_CHARACTERS)
            )
            if kind == "action":
                actions.decide(session, reviewer, number, accept=accept)
            elif kind == "answer":
                answer = answers.get(session, number)
                _judge(
                    session, reviewer, answer, answers.current(session, answer), Work(answer.language), why
                )
            else:
                drawn = references.get(session, number)
                current = references.current(session, drawn.scenario_id).get(drawn.category)
                _judge(session, reviewer, drawn, current, Work.REFERENCES, why)


def correct(project: Project, reviewer: str, answer_id: int, text: str) -> Saved:
    """The new text is accepted, and the author stays. If the answer has changed meanwhile, both are kept."""
    text = checked_answer(text)
    with project.database.writing() as session:
        seen = answers.get(session, answer_id)
        reviewer_id = people.reviewing(session, reviewer, seen.author_id, seen.language)
        current = answers.current(session, seen) or seen
        if current.text == text:
            _judge(session, reviewer, current, current, Work(seen.language), None)
            return Saved(current.id)
        corrected = revisions.copy(
            seen, text=text, origin=AnswerOrigin.TYPED, doubt=None, confirmer_id=None, editor_id=reviewer_id
        )
        revisions.judge(corrected, reviewer_id, Verdict.ACCEPTED)
        revisions.add(session, corrected, current, takes_over=_content(current) == _content(seen))
        return Saved(corrected.id) if corrected.is_current else Saved(current.id, conflict=current.text)


def _judge(
    session: Session,
    reviewer: str,
    seen: revisions.Row,
    current: revisions.Row | None,
    work: Work,
    note: str | None,
) -> None:
    """With a note, it is sent back."""
    reviewer_id = people.reviewing(session, reviewer, seen.author_id, work.language)
    if current is None or _content(current) != _content(seen):
        raise LongtailError("This has changed meanwhile, and was not judged. Look at it again.")
    if note and current.author_id is None:
        raise LongtailError("This was imported, so it has no author to go back to. Correct it instead.")
    verdict = Verdict.SENT_BACK if note else Verdict.ACCEPTED
    if (current.verdict, current.note) == (verdict, note):
        return
    if current.verdict:  # the earlier verdict stays in the history
        revisions.add(session, again := revisions.copy(current), current, takes_over=True)
        current = again
    revisions.judge(current, reviewer_id, verdict, note)
    if note and current.author_id:
        claims.return_to(session, current.author_id, work, current.scenario_id)


def _content(revision: Answer | Reference) -> object:
    return revision.model_dump(include={"author_id", "text", "question", "waypoints"})
