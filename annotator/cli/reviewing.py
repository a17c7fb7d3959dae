"""The command that lists and decides what waits for a reviewer."""

from typing import Annotated, Any

import typer

from annotator.cli import terminal


def review(
    context: typer.Context,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="ENTRY", help="Apply a change of action, or confirm a transcript."),
    ] = None,
    reject: Annotated[
        list[str] | None, typer.Option(metavar="ENTRY", help="Refuse a change of action.")
    ] = None,
    author: terminal.Author = None,
    as_json: terminal.AsJson = False,
) -> None:
    """List changes of action and doubtful transcripts that wait, and skips."""
    from annotator.work import projects, reviews

    project, reviewer = terminal.open_project(context), author or projects.default_author()
    for entry_ids, is_accepted in ((accept, True), (reject, False)):
        for entry_id in entry_ids or []:
            reviews.decide(project, reviewer, entry_id, accept=is_accepted)
            terminal.warn(f"{'Accepted' if is_accepted else 'Rejected'} {entry_id}.")

    waiting = reviews.waiting(project)
    if as_json:
        terminal.print_json(waiting)
        return
    for change in waiting["actions"]:
        print(f"{change['id']}  {_place(change)}: {change['action']} instead of {change['previous']}")
    for answer in waiting["transcripts"]:
        print(f"{answer['id']}  {_place(answer)}: {terminal.DOUBTS[answer['doubt']]}: {answer['text']!r}")
    for skip in waiting["skips"]:
        why = repr(skip["note"]) if skip["note"] else skip["reason"].replace("_", " ")
        print(f"skipped  {_place(skip)}: {why}")
    if not (waiting["actions"] or waiting["transcripts"]):
        print("Nothing waits for a reviewer.")


def _place(entry: dict[str, Any]) -> str:
    parts = [entry["scenario_id"], entry["number"] and f"question {entry['number']}", entry.get("language")]
    return f"{', '.join(filter(None, parts))}, by {entry['author']}"
