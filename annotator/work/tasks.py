"""Picks the scenario to work on next. One whose future is withheld is never offered."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement

from annotator.project import Project
from store import answers, references, scenarios
from store.vocabulary import Language

_WANTED_BESIDES_DRIVEN = 2  # a scenario normally has three references


@dataclass(frozen=True)
class Tasks:
    project: Project
    is_done: ColumnElement[bool]

    def next_after(self, scenario_id: str | None) -> str | None:
        with self.project.database.reading() as session:
            return scenarios.first_after(session, scenario_id, scenarios.HAS_FUTURE, ~self.is_done)

    def progress(self) -> tuple[int, int]:
        """Scenarios done, and in all."""
        with self.project.database.reading() as session:
            done = scenarios.count(session, scenarios.HAS_FUTURE, self.is_done)
            return done, scenarios.count(session, scenarios.HAS_FUTURE)


def to_answer(project: Project, language: Language) -> Tasks:
    return Tasks(project, answers.has_complete_trace(language))


def to_draw(project: Project) -> Tasks:
    return Tasks(project, references.has_besides_driven(_WANTED_BESIDES_DRIVEN))


def titles(project: Project) -> dict[str, str]:
    with project.database.reading() as session:
        return scenarios.titles(session)
