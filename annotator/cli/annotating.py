"""Commands that ask, answer, transcribe and draw."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli import terminal
from store.errors import LongtailError
from store.vocabulary import Category, Language

_DOWNLOADING = "Downloading the speech model"


def questions(
    context: typer.Context,
    scenario_id: terminal.ScenarioId,
    language: terminal.LanguageOption = Language.ENGLISH,
    as_json: terminal.AsJson = False,
) -> None:
    """Print a scenario's five questions."""
    from annotator.work import asking

    asked = asking.list_questions(terminal.open_project(context), scenario_id, language)
    if as_json:
        terminal.print_json([{"number": q.number, "text": q.text, "action": q.action} for q in asked])
    else:
        print(*(f"{question.number}. {question.text}" for question in asked), sep="\n")
    if len(asked) == 1:
        terminal.warn(asking.WITHHELD)


def answer(
    context: typer.Context,
    scenario_id: terminal.ScenarioId,
    number: Annotated[int, typer.Argument(metavar="NUMBER", help="The question, 1 to 5.")],
    language: terminal.LanguageOption,
    text: Annotated[str | None, typer.Option(help="The answer, typed.")] = None,
    audio: Annotated[Path | None, typer.Option(metavar="FILE", help="The answer, spoken.")] = None,
    author: terminal.Author = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Store an answer, and print it. Audio is transcribed first."""
    from annotator.work import answers, asking, projects

    slot = asking.Slot(author or projects.default_author(), scenario_id, language, number)
    if text is not None and audio is None:
        answers.save(terminal.open_project(context), slot, text)
    elif audio is not None and text is None:
        from annotator.work import spoken

        with terminal.progress_bar(_DOWNLOADING, in_bytes=True) as on_download:
            text = spoken.answer_from_file(terminal.open_project(context), slot, audio, on_download)
    else:
        raise LongtailError("Give the answer with either --text or --audio.")
    if as_json:
        terminal.print_json({"scenario_id": scenario_id, "number": number, "text": text.strip()})
    else:
        print(text.strip())


def transcribe(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Audio files.")],
    language: terminal.LanguageOption,
    model: Annotated[str | None, typer.Option(help="A Whisper model on huggingface.co, or a folder.")] = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Transcribe audio files, a line each. Needs no project."""
    from annotator.settings import FILE_NAME, Settings
    from annotator.speech import audio, models, transcription

    model = model or Settings.load(terminal.project_folder(context) / FILE_NAME).model
    transcriber, failed = None, False
    for file in files:
        try:
            _, samples = audio.read(file)
        except LongtailError as error:
            terminal.warn(str(error))
            failed = True
            continue
        if transcriber is None:  # not before, so that a mistyped name costs no download
            with terminal.progress_bar(_DOWNLOADING, in_bytes=True) as on_download:
                transcriber = transcription.Transcriber(models.prepare(model, on_download))
        text = transcriber.transcribe(samples, language)
        if not text:
            terminal.warn(f"{file}: nothing heard.")
        if as_json:
            terminal.print_json({"file": str(file), "text": text})
        else:
            print(f"{file}: {text}" if len(files) > 1 else text, flush=True)
    raise typer.Exit(failed)


def reference(
    context: typer.Context,
    scenario_id: terminal.ScenarioId,
    category: Annotated[
        Category, typer.Argument(metavar="CATEGORY", case_sensitive=False, help=", ".join(Category))
    ],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A JSON list of 25 [x, y] in metres.")],
    author: terminal.Author = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Store a reference trajectory."""
    from annotator.driving.mms import LABELS
    from annotator.work import projects, references

    project, waypoints = terminal.open_project(context), references.read_waypoints(file)
    references.save(project, author or projects.default_author(), scenario_id, category, waypoints)
    mms = LABELS[category].mms
    if as_json:
        terminal.print_json({"scenario_id": scenario_id, "category": category, "mms": mms})
    else:
        print(f"Stored the {category} reference of {scenario_id} (MMS {mms}).")
