"""The Draw page: draw reference trajectories, or try what a prediction would score."""

from annotator.app import desk, toolbar
from annotator.project import Project
from annotator.work import boards, playback, tasks
from store.vocabulary import Language


def show(project: Project) -> None:
    author = toolbar.author()
    choice = toolbar.show(project, tasks.to_draw(project))
    data = {
        "task": {"author": author, "scenario_id": choice.scenario_id},
        "playback": playback.playback(project, choice.scenario_id),
        "board": boards.board(project, author, choice.scenario_id),
    }
    desk.show(project, "draw", Language.ENGLISH, data, on_next_change=choice.go_next)
