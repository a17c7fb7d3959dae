"""The commands that back a project up, and restore one."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli import terminal

if TYPE_CHECKING:
    from annotator.work.backups import Holdings

File = Annotated[Path, typer.Argument(metavar="FILE")]


def backup(
    context: typer.Context,
    file: File,
    all_frames: Annotated[
        bool, typer.Option("--all-frames", help="Also those that an import brings back.")
    ] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Write one file with all that no import brings back, while people keep working."""
    from annotator.work import backups

    project = terminal.open_project(context)
    with terminal.progress_bar("Backing up") as on_progress:
        holdings = backups.write(project, file, on_progress, all_frames=all_frames)
    _report(f"Wrote {file}", holdings, as_json=as_json)


def restore(context: typer.Context, file: File, as_json: terminal.AsJson = False) -> None:
    """Check a backup, and make a new project of it.

    With LONGTAIL_DATABASE_URL, its work goes into that database, which must be empty.
    """
    from annotator.work import backups

    folder = terminal.project_folder(context)
    with terminal.progress_bar("Restoring") as on_progress:
        holdings = backups.restore(file, folder, on_progress)
    _report(f"Restored {folder}", holdings, as_json=as_json)


def _report(done: str, holdings: "Holdings", *, as_json: bool) -> None:
    if as_json:
        terminal.print_json(holdings.counts | {"frames_left_out": holdings.frames_left_out})
        return
    print(
        f"{done}: the settings; {', '.join(f'{noun} {count:,}' for noun, count in holdings.counts.items())}."
    )
    if holdings.frames_left_out:
        print(
            f"Frames that are not in it: {holdings.frames_left_out:,}. "
            "Importing again brings them back, as does a copy of the project's frames folder."
        )
    print("Sign-in links and sessions are not in it.")
