"""Commands that ask, answer and draw."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli import terminal
from store.errors import LongtailError
from store.vocabulary import Category, Language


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
    doubt = None
    if text is not None and audio is None:
        answers.save(terminal.open_project(context), slot, text)
    elif audio is not None and text is None:
        from annotator.work import spoken

        with terminal.download_bar() as on_download:
            heard = spoken.answer_from_file(terminal.open_project(context), slot, audio, on_download)
        text, doubt = heard.text, heard.doubt
        if doubt:
            terminal.warn(
                f"{audio}: {terminal.DOUBTS[doubt]}. It is stored, but not released until it is corrected "
                f"with --text, or a reviewer accepts it: `longtail review --accept answer-{heard.id}`."
            )
    else:
        raise LongtailError("Give the answer with either --text or --audio.")
    if as_json:
        terminal.print_json(
            {"scenario_id": scenario_id, "number": number, "text": text.strip(), "doubt": doubt}
        )
    else:
        print(text.strip())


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
