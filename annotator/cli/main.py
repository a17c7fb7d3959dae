"""Puts the commands together, and turns a user's mistake into a sentence."""

import atexit
import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from annotator.cli import (
    annotating,
    backing_up,
    curating,
    drives,
    judging,
    people,
    releasing,
    reviewing,
    scenarios,
    serving,
    speaking,
    terminal,
)
from store.errors import LongtailError

app = typer.Typer(
    help="Make driving-reasoning datasets: watch, answer aloud, draw, export.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(scenarios.demo)
app.command()(serving.serve)
app.command("import")(scenarios.import_)
app.add_typer(drives.app, name="drive")
app.add_typer(curating.app, name="scenario")
app.command()(scenarios.status)
app.command()(annotating.questions)
app.command()(annotating.answer)
app.command()(speaking.record)
app.command()(speaking.transcribe)
app.command()(speaking.retranscribe)
app.command()(reviewing.review)
app.command()(annotating.reference)
app.command()(judging.score)
app.command()(judging.check)
app.command()(releasing.export)
app.command()(releasing.publish)
app.add_typer(people.app, name="user")
app.command()(serving.worker)
app.command()(backing_up.backup)
app.command()(backing_up.restore)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("longtail-annotator"))
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    project: Annotated[
        Path | None,
        typer.Option(
            envvar="LONGTAIL_PROJECT",
            metavar="DIR",
            help="The project's folder; by default ./longtail-project, and ./longtail-demo for demo.",
        ),
    ] = None,
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    context.obj = project


def run() -> None:
    # Loading the libraries makes no garbage, yet collecting would take a third of a short command's time.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    try:
        app()
    except LongtailError as error:
        terminal.warn(str(error))
    except OSError as error:
        terminal.warn(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except Exception as error:
        from sqlalchemy.exc import DatabaseError  # only now, since --help must not load it

        if not isinstance(error, DatabaseError):
            raise
        terminal.warn(f"The project's database refused this ({error.orig}); the step was not stored.")
    sys.exit(1)
