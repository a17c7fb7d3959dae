"""Shows the revisions of an answer, and brings an earlier one back."""

from typing import Any

from sqlmodel import Session

from annotator.project import Project
from store import answers, people, revisions
from store.tables import Answer, Reference
from store.vocabulary import Role


def facts(revision: Answer | Reference, names: dict[int | None, str]) -> dict[str, Any]:
    """Who made it and when, and what a reviewer said."""
    return revision.model_dump(include={"id", "is_current", "verdict", "note"}) | {
        "author": names.get(revision.author_id),
        "editor": names.get(revision.editor_id),
        "reviewer": names.get(revision.reviewer_id),
        "at": revision.created_at.isoformat(),
    }


def of_answer(project: Project, name: str, answer_id: int) -> list[dict[str, Any]]:
    """All that its author has had in its place, the newest first. Also those that lost a conflict."""
    with project.database.reading() as session:
        answer, names = answers.get(session, answer_id), people.names(session)
        _editor_id(session, name, answer)
        return [
            facts(revision, names) | revision.model_dump(include={"text", "origin"})
            for revision in answers.history(session, answer)
        ]


def restore(project: Project, name: str, answer_id: int) -> None:
    """As a new revision, which needs review like any other."""
    with project.database.writing() as session:
        earlier = answers.get(session, answer_id)
        restored = revisions.copy(earlier, editor_id=_editor_id(session, name, earlier))
        current = answers.current(session, earlier)
        if not current or (current.text, current.question) != (earlier.text, earlier.question):
            revisions.add(session, restored, current, takes_over=True)


def _editor_id(session: Session, name: str, answer: Answer) -> int:
    is_author = people.find(session, name) == answer.author_id
    return people.acting_as(session, name, Role.EXPERT if is_author else Role.REVIEWER, answer.language)
