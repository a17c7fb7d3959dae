"""The routes behind the Review page, and behind an answer's history, which its author sees too."""

from starlette.routing import Route

from annotator.app.routes.routing import Body, route
from annotator.app.routes.shapes import OneAnswer, Task
from annotator.project import Project
from annotator.work import dockets, histories, reviews
from store.vocabulary import Role

_REVIEWERS = [Role.REVIEWER]
_READERS = [Role.EXPERT, Role.REVIEWER]


class Decision(Body):
    author: str
    entry_ids: list[str]
    accept: bool
    note: str = ""


class Correction(OneAnswer):
    text: str


def for_project(project: Project) -> list[Route]:
    def decide(body: Decision) -> None:
        reviews.decide(project, body.author, body.entry_ids, accept=body.accept, note=body.note)

    def correct(body: Correction) -> dict[str, object]:
        return vars(reviews.correct(project, body.author, body.answer_id, body.text))

    return [
        route("POST docket", _REVIEWERS, Task, lambda b: dockets.docket(project, b.author, b.scenario_id)),
        route("POST verdicts", _REVIEWERS, Decision, decide),
        route("POST corrections", _REVIEWERS, Correction, correct),
        route(
            "POST history", _READERS, OneAnswer, lambda b: histories.of_answer(project, b.author, b.answer_id)
        ),
        route(
            "POST restorations",
            _READERS,
            OneAnswer,
            lambda b: histories.restore(project, b.author, b.answer_id),
        ),
    ]
