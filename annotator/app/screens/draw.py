"""The Draw page: draw reference trajectories, or try what a prediction would score."""

from collections.abc import Callable

from annotator.app import desk, toolbar, visit
from annotator.project import Project
from annotator.work import boards, playback
from store.vocabulary import Language, Work


def show(project: Project) -> None:
    choice = toolbar.show(project, Work.REFERENCES)
    editor(project, choice.scenario_id, choice.go_next)


def editor(
    project: Project, scenario_id: str, on_leaving: Callable[[], object], corrects_id: int | None = None
) -> None:
    """With corrects_id, it is open on that reference for a reviewer."""
    data = {
        "task": {"author": visit.author(), "scenario_id": scenario_id, "corrects_id": corrects_id},
        "playback": playback.playback(project, scenario_id),
        "board": boards.board(project, visit.author(), scenario_id),
    }
    desk.show(project, "draw", Language.ENGLISH, data, on_next_change=on_leaving)
