"""Commands that bring scenarios in and count them."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli import serving, terminal
from annotator.cli.terminal import counted
from store.vocabulary import Split


def demo(
    context: typer.Context,
    serve: Annotated[bool, typer.Option(help="Open the app afterwards.")] = True,
    port: serving.Port = None,
) -> None:
    """Make a project of synthetic scenarios, and serve it."""
    from annotator.scenarios.demo import build

    folder = terminal.project_folder(context, Path("longtail-demo"))
    project = terminal.open_project(context, create=True, default=folder)
    with terminal.progress_bar("Rendering") as on_progress:
        count = build.add_missing(project, on_progress)
    print(f"{folder} holds {counted(count, 'synthetic scenario')}.", flush=True)
    if serve:
        from annotator.app import server

        server.serve(project, serving.DEFAULT_HOST, port, open_browser=True)


def import_(
    context: typer.Context,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Parquet files or a dataset's folder.")
    ],
    split: Annotated[
        Split | None,
        typer.Option(case_sensitive=False, help="For files whose name gives none; by default train."),
    ] = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Import scenarios in the KITScenes format.

    Importing again fills only what is missing, so an interrupted import resumes.
    """
    from annotator.work import imports

    report = imports.Report()
    try:
        if found := imports.find(paths, report):
            project = terminal.open_project(context, create=True)
            with terminal.progress_bar("Importing") as on_progress:
                imports.run(project, found, report, split, on_progress)
    finally:
        for problem in report.problems:
            terminal.warn(problem)

    outcomes = {name: report.outcomes[name] for name in ("new", "filled", "unchanged")}
    if as_json:
        terminal.print_json(outcomes | {"notes": report.notes, "problems": report.problems})
    else:
        added = report.added
        frames, answers = counted(added["frames"], "frame"), counted(added["answers"], "answer")
        references = counted(added["futures"] + added["references"], "reference")
        scenarios = ", ".join(f"{count:,} {name}" for name, count in outcomes.items())
        print(*report.notes, f"Scenarios: {scenarios}. Added {frames}, {references} and {answers}.", sep="\n")
    if report.problems:
        terminal.warn(f"{counted(len(report.problems), 'problem')}, named above. Every good row was kept.")
        raise typer.Exit(1)


def status(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """Count the project's scenarios, answers, references and waiting takes."""
    from annotator.work import projects

    counts = projects.status(terminal.open_project(context))
    if as_json:
        terminal.print_json(counts)
    else:
        for name, count in counts.items():
            print(f"{name.replace('_', ' '):<14}{count:>8,}")
