"""Commands that record and transcribe."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli import terminal
from store.errors import LongtailError
from store.vocabulary import Language

Model = Annotated[
    str, typer.Option(help="A Whisper model on huggingface.co, or a folder.", show_default=False)
]


def _list_devices(wanted: bool) -> None:
    if wanted:
        from annotator.speech import microphone

        default = microphone.find()
        for device in microphone.devices():
            print(f"{device.index}: {device.name}, {device.rate_hz:,} Hz{' (default)' * (device == default)}")
        raise typer.Exit


def record(
    context: typer.Context,
    language: terminal.LanguageOption,
    scenario_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="By default every scenario that needs you.")
    ] = None,
    device: Annotated[str, typer.Option(help="A microphone's number or name.", show_default=False)] = "",
    author: terminal.Author = None,
    _lists: Annotated[
        bool,
        typer.Option("--list-devices", callback=_list_devices, is_eager=True, help="List the microphones."),
    ] = False,
) -> None:
    """Ask the questions here, and record on this machine's microphone."""
    from annotator.cli import interview
    from annotator.speech import microphone, supervisor
    from annotator.work import projects

    project, chosen = terminal.open_project(context), microphone.find(device)
    with microphone.Microphone(chosen) as opened, supervisor.running_worker(project.folder):
        terminal.warn(f"Microphone: {chosen.name}, {chosen.rate_hz:,} Hz.\n{interview.KEYS}")
        interview.Interview(project, opened, author or projects.default_author(), language).conduct(
            scenario_id
        )


def transcribe(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Audio files.")],
    language: terminal.LanguageOption,
    model: Model = "",
    as_json: terminal.AsJson = False,
) -> None:
    """Transcribe audio files, a line each. Needs no project."""
    from annotator.settings import Settings
    from annotator.speech import audio, loading
    from annotator.speech.transcription import Transcript
    from store.backups import SETTINGS_FILE

    if not any(file.is_file() for file in files):  # so that a mistyped name costs no download
        raise LongtailError("\n".join(f"{file}: no such file." for file in files))
    settings = Settings.load(terminal.project_folder(context) / SETTINGS_FILE).with_model(model)
    with terminal.download_bar() as on_download:
        transcriber = loading.load(settings, on_download, recordings=len(files))

    def hear(file: Path) -> Transcript | LongtailError:
        try:
            return transcriber.transcribe(audio.read(file)[1], language)
        except LongtailError as error:
            return error

    failed = False
    for file, heard in zip(files, transcriber.side_by_side(hear, files), strict=True):
        if isinstance(heard, LongtailError):
            terminal.warn(str(heard))
            failed = True
            continue
        if heard.doubt or not heard.text:
            terminal.warn(f"{file}: {terminal.DOUBTS[heard.doubt] if heard.doubt else 'nothing heard'}.")
        if as_json:
            terminal.print_json({"file": str(file), "text": heard.text, "doubt": heard.doubt})
        else:
            print(f"{file}: {heard.text}" if len(files) > 1 else heard.text, flush=True)
    raise typer.Exit(failed)


def retranscribe(
    context: typer.Context,
    scenario_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="By default every scenario.")
    ] = None,
    model: Model = "",
    language: Annotated[Language | None, typer.Option(case_sensitive=False, help="By default all.")] = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Transcribe takes again with another model.

    Text that someone has typed, corrected or confirmed stays.
    """
    from annotator.work import retranscription

    project = terminal.open_project(context)
    takes = retranscription.candidates(project, scenario_ids or [], language)
    counts = dict.fromkeys(retranscription.Outcome, 0)
    if takes:
        from annotator.speech import loading

        with terminal.download_bar() as on_download:
            transcriber = loading.load(project.settings.with_model(model), on_download, recordings=len(takes))
        with terminal.progress_bar("Transcribing") as on_progress:
            counts |= retranscription.run(project, transcriber, takes, on_progress)
    if as_json:
        terminal.print_json(counts)
    else:
        print(
            "Takes:", ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items()) + "."
        )
