"""What the commands share: their project, their options, and how they print."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from store.vocabulary import Doubt, Language

if TYPE_CHECKING:
    from annotator.project import Project

DEFAULT_PROJECT = Path("longtail-project")
DOUBTS = {
    Doubt.OTHER_LANGUAGE: "sounds like another language",
    Doubt.UNSURE: "Whisper is unsure of it",
    Doubt.NO_REASON: "names the action but no reason",
}

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ScenarioId = Annotated[str, typer.Argument(metavar="ID", help="The scenario.")]
LanguageOption = Annotated[Language, typer.Option("--language", case_sensitive=False)]
Types = Annotated[
    list[str] | None,
    typer.Option("--type", metavar="TYPE", help="By number or a word: 4, intersection, rain…"),
]
Author = Annotated[
    str | None, typer.Option("--as", metavar="NAME", help="The author; by default your login name.")
]


def project_folder(context: typer.Context, default: Path = DEFAULT_PROJECT) -> Path:
    return Path(context.obj or default).expanduser()


def open_project(
    context: typer.Context, *, create: bool = False, default: Path = DEFAULT_PROJECT
) -> "Project":
    from annotator.work import projects

    project = projects.open_project(project_folder(context, default), create=create)
    context.call_on_close(project.database.close)  # SQLite then moves its log into the one file
    return project


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def download_bar() -> AbstractContextManager[Callable[[int, int], None]]:
    return progress_bar("Downloading the speech model", in_bytes=True)


@contextmanager
def progress_bar(description: str, *, in_bytes: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of (done, total). The bar appears on stderr at its first call."""
    from rich import console, progress

    count = progress.DownloadColumn() if in_bytes else progress.MofNCompleteColumn()
    columns = (
        description,
        progress.BarColumn(),
        count,
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    bar = progress.Progress(*columns, console=console.Console(stderr=True), redirect_stdout=False)
    task = bar.add_task(description)

    def update(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total)

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
