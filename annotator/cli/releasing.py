"""The command that writes a release."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli import terminal
from annotator.cli.terminal import counted


def export(
    context: typer.Context,
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new or empty folder, or an earlier release.")
    ],
    as_json: terminal.AsJson = False,
) -> None:
    """Write a Hugging Face release in the KITScenes format."""
    from annotator.work import releases

    project = terminal.open_project(context)
    with terminal.progress_bar("Exporting") as on_progress:
        released = releases.export(project, folder, on_progress)
    tallies = released.splits.values()
    counts = {
        "scenario": sum(tally.scenarios for tally in tallies),
        "answer": sum(tally.answers.total() for tally in tallies),
        "reference": sum(tally.references for tally in tallies),
    }
    if as_json:
        terminal.print_json(
            {f"{noun}s": count for noun, count in counts.items()} | {"left_out": released.left_out}
        )
        return
    print(f"Wrote {folder}: {', '.join(counted(count, noun) for noun, count in counts.items())}.")
    for reason, count in released.left_out.items():
        print(f"Left out, {reason}: {count:,}")
