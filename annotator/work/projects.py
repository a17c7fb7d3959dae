"""Opens a project for work, and says how far it has come."""

import getpass
from pathlib import Path
from typing import TypedDict

from annotator.project import Project
from annotator.scenarios import actions
from store import references, scenarios, takes, traces


class Status(TypedDict):
    scenarios: int
    answers: int
    references: int
    takes_waiting: int


def open_project(folder: Path, *, create: bool = False) -> Project:
    project = Project.open(folder, create=create)
    actions.follow_thresholds(project)
    return project


def default_author() -> str:
    return getpass.getuser()


def is_empty(project: Project) -> bool:
    """Of scenarios to work on."""
    with project.database.reading() as session:
        return not scenarios.any_is_included(session)


def status(project: Project) -> Status:
    with project.database.reading() as session:
        return Status(
            scenarios=scenarios.count(session),
            answers=traces.total(session, traces.GIVEN),
            references=references.count(session),
            takes_waiting=takes.count_waiting(session),
        )
