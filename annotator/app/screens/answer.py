"""The Answer page: watch a scenario, and answer its questions aloud or in writing."""

from annotator.app import desk, toolbar
from annotator.project import Project
from annotator.work import playback, sheets, tasks


def show(project: Project) -> None:
    language = toolbar.language()
    todo = tasks.to_answer(project, language)
    choice = toolbar.show(project, todo, with_language=True)
    next_id = todo.next_after(choice.scenario_id)
    data = {
        "task": {"author": choice.author, "scenario_id": choice.scenario_id, "language": language},
        "playback": playback.playback(project, choice.scenario_id),
        "sheet": sheets.sheet(project, choice.author, choice.scenario_id, language),
        "next_frames": playback.playback(project, next_id)["frames"] if next_id else {},
    }
    desk.show("answer", data, on_next=choice.go_next)
