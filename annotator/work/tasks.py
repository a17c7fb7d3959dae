"""Picks the scenario to work on next. One that is excluded, or whose future is withheld, is never offered."""

from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, false

from annotator.project import Project
from store import answers, loose_ends, people, references, scenarios
from store.vocabulary import Language

WANTED_REFERENCES = 3  # with the driven path
_IS_TASK = scenarios.HAS_FUTURE & scenarios.IS_INCLUDED


@dataclass(frozen=True)
class Tasks:
    project: Project
    is_done: ColumnElement[bool]
    is_left_to_others: ColumnElement[bool] = field(default_factory=false)

    def next_after(self, scenario_id: str | None) -> str | None:
        with self.project.database.reading() as session:
            return scenarios.first_after(
                session, scenario_id, _IS_TASK, ~self.is_done, ~self.is_left_to_others
            )

    def progress(self) -> tuple[int, int]:
        """Scenarios done, and in all."""
        with self.project.database.reading() as session:
            done = scenarios.count(session, _IS_TASK, self.is_done)
            return done, scenarios.count(session, _IS_TASK)


def to_answer(project: Project, author: str, language: Language) -> Tasks:
    with project.database.reading() as session:
        author_id = people.find(session, author)
    return Tasks(
        project, answers.has_complete_trace(language), loose_ends.leaves_no_question(author_id, language)
    )


def agenda(project: Project, author: str, scenario_id: str, language: Language) -> dict[str, object]:
    """Where an expert goes after this scenario, and what earlier takes need a look."""
    with project.database.reading() as session:
        to_check = loose_ends.to_check(session, people.find(session, author), language)
    return {
        "next_id": to_answer(project, author, language).next_after(scenario_id),
        "to_check": [end._asdict() for end in to_check],
    }


def to_draw(project: Project) -> Tasks:
    return Tasks(project, references.has_besides_driven(WANTED_REFERENCES - 1))


def titles(project: Project) -> dict[str, str]:
    with project.database.reading() as session:
        return scenarios.titles(session)
