"""The routes behind the trajectory editor, in which reviewers correct too."""

from starlette.routing import Route

from annotator.app.routes.routing import route
from annotator.app.routes.shapes import RowId, Task
from annotator.project import Project
from annotator.work import boards, drawing, feedback, references
from store.vocabulary import Category, Role

_ANNOTATORS = [Role.ANNOTATOR]
_EDITORS = [Role.ANNOTATOR, Role.REVIEWER]


class Sketching(Task):
    sketch: drawing.Sketch | None  # None drops a draft


class Drawn(Task):
    sketch: drawing.Sketch
    seen_id: RowId | None = None
    corrects_id: RowId | None = None


class Deletion(Task):
    category: Category
    seen_id: RowId


class Revision(Task):
    reference_id: RowId | None  # None for the driven path


def for_project(project: Project) -> list[Route]:
    def save(body: Drawn) -> dict[str, bool]:
        place = (project, body.author, body.scenario_id)
        return {"done": drawing.save(*place, body.sketch, body.seen_id, body.corrects_id)}

    def delete(body: Deletion) -> dict[str, bool]:
        return {
            "done": references.delete(project, body.author, body.scenario_id, body.category, body.seen_id)
        }

    def keep_draft(body: Sketching) -> None:
        drawing.keep_draft(project, body.author, body.scenario_id, body.sketch)

    return [
        route("POST board", _EDITORS, Task, lambda b: boards.board(project, b.author, b.scenario_id)),
        route(
            "POST sketch",
            _EDITORS,
            Revision,
            lambda b: drawing.reopen(project, b.scenario_id, b.reference_id),
        ),
        route(
            "POST motion",
            _EDITORS,
            Drawn,
            lambda b: feedback.on_reference(project, b.scenario_id, b.sketch, b.corrects_id),
        ),
        route(
            "POST trial", _EDITORS, Drawn, lambda b: feedback.on_prediction(project, b.scenario_id, b.sketch)
        ),
        route("POST references", _EDITORS, Drawn, save),
        route("POST reference-deletions", _ANNOTATORS, Deletion, delete),
        route("POST reference-drafts", _ANNOTATORS, Sketching, keep_draft),
    ]
