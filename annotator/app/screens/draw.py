"""The Draw page: draw a reference trajectory, and give it its category."""

from annotator.app import desk, toolbar
from annotator.project import Project
from annotator.work import drawing, playback, tasks


def show(project: Project) -> None:
    choice = toolbar.show(project, tasks.to_draw(project), with_language=False)
    data = {
        "task": {"author": choice.author, "scenario_id": choice.scenario_id},
        "playback": playback.playback(project, choice.scenario_id),
        "board": drawing.board(project, choice.author, choice.scenario_id),
    }
    desk.show("draw", data, on_next=choice.go_next)
