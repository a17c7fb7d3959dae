"""The command that runs the app."""

from typing import Annotated

import typer

from annotator.cli import terminal

DEFAULT_HOST = "127.0.0.1"

Port = Annotated[int | None, typer.Option(min=1, max=65535, help="By default the first free one from 8501.")]


def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="A loopback address.")] = DEFAULT_HOST,
    port: Port = None,
) -> None:
    """Run the app, with a worker that transcribes."""
    project = terminal.open_project(context)

    from annotator.app import server

    server.serve(project, host, port)
