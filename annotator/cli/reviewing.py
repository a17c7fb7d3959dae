"""The command that lists and decides what waits for a reviewer."""

from typing import Annotated, Any

import typer

from annotator.cli import terminal
from annotator.cli.terminal import counted


def review(
    context: typer.Context,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="ENTRY", help="Accept an answer or a reference, or apply a change of action."),
    ] = None,
    reject: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ENTRY", help="Send an answer or a reference back, or refuse a change of action."
        ),
    ] = None,
    note: Annotated[str, typer.Option(help="For the author of what is sent back.", show_default=False)] = "",
    scenario_id: Annotated[
        str | None, typer.Option("--scenario", metavar="ID", help="List all its work instead.")
    ] = None,
    author: terminal.Author = None,
    as_json: terminal.AsJson = False,
) -> None:
    """List and decide what waits for a reviewer."""
    from annotator.work import dockets, projects, reviews

    project, reviewer = terminal.open_project(context), author or projects.default_author()
    for entry_ids, is_accepted in ((accept, True), (reject, False)):
        for entry_id in entry_ids or []:
            reviews.decide(project, reviewer, [entry_id], accept=is_accepted, note=note)
            terminal.warn(f"{'Accepted' if is_accepted else 'Rejected'} {entry_id}.")

    found = dockets.docket(project, reviewer, scenario_id) if scenario_id else reviews.waiting(project)
    if as_json:
        terminal.print_json({"entries": found["entries"]} if scenario_id else found)
    else:
        (_print_docket if scenario_id else _print_waiting)(found)


def _print_docket(docket: dict[str, Any]) -> None:
    for entry in docket["entries"]:
        what = repr(entry["text"]) if "text" in entry else entry.get("category") or entry["action"]
        print(f"{entry['kind']}-{entry['id']}  {_place(entry)}: {what}; {entry.get('verdict') or 'waiting'}")


def _print_waiting(waiting: dict[str, Any]) -> None:
    for change in waiting["actions"]:
        print(f"{change['id']}  {_place(change)}: {change['action']} instead of {change['previous']}")
    for answer in waiting["transcripts"]:
        print(f"{answer['id']}  {_place(answer)}: {terminal.DOUBTS[answer['doubt']]}: {answer['text']!r}")
    for skip in waiting["skips"]:
        why = repr(skip["note"]) if skip["note"] else skip["reason"].replace("_", " ")
        print(f"skipped  {_place(skip)}: {why}")
    unreviewed = waiting["unreviewed"]
    if any(unreviewed.values()):
        answers, references = (
            counted(unreviewed["answers"], "answer"),
            counted(unreviewed["references"], "reference"),
        )
        print(f"Not reviewed yet: {answers} and {references}.")
    elif not waiting["actions"]:
        print("Nothing waits for a reviewer.")


def _place(entry: dict[str, Any]) -> str:
    parts = [
        entry.get("scenario_id"),
        entry.get("number") and f"question {entry['number']}",
        entry.get("language"),
    ]
    return ", ".join([*filter(None, parts), f"by {entry['author']}"])
