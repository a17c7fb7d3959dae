"""The commands that run until they are stopped: the app, and a worker."""

import dataclasses
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from annotator.cli import terminal
from store.errors import LongtailError

DEFAULT_HOST = "127.0.0.1"

Port = Annotated[int | None, typer.Option(min=1, max=65535, help="By default the first free one from 8501.")]


def serve(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(help="Any but a loopback address needs HTTPS and sign-in.")
    ] = DEFAULT_HOST,
    port: Port = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For HTTPS, in PEM format.")
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The certificate's, unless it is in the same file.")
    ] = None,
    self_signed: Annotated[
        bool, typer.Option("--self-signed", help="Make a certificate, and use it.")
    ] = False,
    public_url: Annotated[
        str, typer.Option(metavar="URL", help="Of a proxy that does the HTTPS.", show_default=False)
    ] = "",
    with_worker: Annotated[
        bool, typer.Option("--worker/--no-worker", help="Transcribe on this machine.")
    ] = True,
) -> None:
    """Run the app, with a worker that transcribes."""
    if (self_signed and certificate) or (key and not certificate):
        raise LongtailError("Give either --certificate, with its --key, or --self-signed.")
    project = terminal.open_project(context)
    if public_url:
        project = dataclasses.replace(
            project, settings=project.settings.model_copy(update={"public_url": public_url})
        )

    from annotator.app import server

    tls_files = None
    if certificate or self_signed:
        from annotator.app import certificates

        if certificate:
            tls_files = certificates.given(certificate, key)
        else:
            tls_files = certificates.self_signed(
                project.folder / "tls", urlsplit(project.settings.public_url).hostname or server.name_of(host)
            )
            terminal.warn(
                f"Browsers warn of {tls_files.file} once. Its SHA-256 fingerprint is {tls_files.fingerprint}."
            )
    server.serve(project, host, port, tls_files=tls_files, with_worker=with_worker)


def worker(context: typer.Context) -> None:
    """Transcribe waiting takes. On another machine, LONGTAIL_DATABASE_URL is all that it needs."""
    from annotator.project import Project
    from annotator.speech.supervisor import running_worker

    project = Project.open_for_speech(terminal.project_folder(context))
    project.database.close()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), running_worker(project.folder):
        print(f"Transcribing the takes in {project.database.name} (Ctrl+C stops it).", flush=True)
        while True:
            time.sleep(3600)
