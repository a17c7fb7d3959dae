"""All that a reviewer is to look at in one scenario."""

from collections.abc import Iterator
from typing import Any

from sqlmodel import Session, col

from annotator.driving import questions
from annotator.project import Project
from annotator.work import boards, feedback, histories
from annotator.work.drawing import Scene
from store import answers, changes, people, references, skips, takes
from store.tables import ActionChange, Answer
from store.vocabulary import Category, Language

Entry = dict[str, Any]


def docket(project: Project, reviewer: str, scenario_id: str) -> dict[str, Any]:
    """Imported and stale work is left out, and so are languages that the reviewer does not read."""
    with project.database.reading() as session:
        scene, names = Scene.of(session, scenario_id), people.names(session)
        person = people.named(session, reviewer)
        entries = [
            *_changes(session, scenario_id, names),
            *(
                entry
                for entry in _answers(session, scenario_id, names)
                if not person or people.works_in(person, entry["language"])
            ),
            *_references(session, scenario_id, scene, names),
        ]
        own_name = person.name if person and people.is_team(session) else None
        skipped = [
            skip.model_dump(include={"language", "number", "reason", "note"})
            | {"author": names[skip.author_id]}
            for skip in skips.latest(session, scenario_id)
        ]
    return {
        "entries": [entry | {"is_own": entry["author"] == own_name} for entry in entries],
        "categories": boards.categories(scene),
        "skips": skipped,
    }


def _changes(session: Session, scenario_id: str, names: dict[int | None, str]) -> Iterator[Entry]:
    for change in changes.waiting(session, col(ActionChange.scenario_id) == scenario_id):
        previous, wanted = (
            questions.question(change.number, "", action, Language.ENGLISH)
            for action in (change.previous, change.action)
        )
        yield _shown(wanted) | {
            "kind": "action",
            "id": change.id,
            "author": names[change.author_id],
            "previous": previous.subject,
        }


def _answers(session: Session, scenario_id: str, names: dict[int | None, str]) -> Iterator[Entry]:
    """Trace by trace."""
    current = [answer for answer, is_stale in answers.of_scenario(session, scenario_id) if not is_stale]
    recorded = {take.id: take for take in takes.with_audio(session, scenario_id)}
    for answer in sorted(filter(lambda answer: answer.author_id, current), key=_place):
        take = recorded.get(answer.take_id or "")
        asked = questions.question(answer.number, answer.instruction, answer.action, answer.language)
        yield (
            _shown(asked)
            | histories.facts(answer, names)
            | answer.model_dump(include={"language", "question", "text"})
            | {
                "kind": "answer",
                "doubt": answer.open_doubt,
                "take_id": take and take.id,
                "heard": take and take.transcript,
                "is_hindsight": answer.number == 1 and answer.saw_future,
            }
        )


def _place(answer: Answer) -> tuple[str, int | None, int]:
    return answer.language, answer.author_id, answer.number


def _references(
    session: Session, scenario_id: str, scene: Scene, names: dict[int | None, str]
) -> Iterator[Entry]:
    current = references.current(session, scenario_id)
    for category in Category:
        if (reference := current.get(category)) and reference.author_id:
            checks = feedback.checks(scene.references_m[category], category, scene)
            yield boards.entry(reference, names) | {"kind": "reference", "checks": checks}


def _shown(question: questions.Question) -> Entry:
    return vars(question) | {"steps": question.window.indices}
