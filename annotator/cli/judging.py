"""The commands that score a model's predictions, and check the project itself."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from annotator.cli import terminal
from annotator.cli.terminal import counted
from store.vocabulary import Split

_NAMED_MISSING = 10


def score(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Predictions, as JSON Lines.")],
    splits: Annotated[
        list[Split] | None,
        typer.Option(
            "--split", case_sensitive=False, help="Score only this; by default those that the file touches."
        ),
    ] = None,
    embedding_model: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Read actions from text by this model, not by rules.")
    ] = None,
    truth: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Exported truth, or a release, in place of the project."),
    ] = None,
    each: Annotated[bool, typer.Option("--each", help="Also print a line for each scenario.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Score predictions: MMS, L2 error and semantic coherence."""
    from annotator import api

    report = api.score(
        truth or terminal.project_folder(context), file, splits=splits or (), embedding_model=embedding_model
    )
    if as_json:
        terminal.print_json(report)
    else:
        _print_report(report, each=each)
    faults = [problem for problem in report["problems"] if problem["line"]]
    for fault in faults:
        terminal.warn(f"{file}, line {fault['line']}: {fault['message']}.")
    if missing_ids := [problem["scenario_id"] for problem in report["problems"] if not problem["line"]]:
        named = ", ".join(missing_ids[:_NAMED_MISSING]) + (", …" if len(missing_ids) > _NAMED_MISSING else "")
        terminal.warn(
            f"{file}: missing, and counted as 0: {counted(len(missing_ids), 'scenario')} ({named})."
        )
    if faults:
        raise typer.Exit(1)


def check(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """List what is missing, stale or suspect."""
    from annotator.work import findings

    found = findings.check(terminal.open_project(context))
    if as_json:
        terminal.print_json([finding._asdict() for finding in found])
        return
    for finding in found:
        print(f"{finding.scenario_id}  {finding.kind:21}  {finding.message}")
    counts = Counter(finding.kind for finding in found)
    terminal.warn(", ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "Nothing to report.")


def _print_report(report: dict[str, Any], *, each: bool) -> None:
    def row(first: object, *cells: object) -> None:
        shown = (
            "–" if cell is None else f"{cell:.2f}" if isinstance(cell, float) else cell for cell in cells
        )
        print(f"{first:28}", *(f"{cell:>10}" for cell in shown))

    if each:
        row("scenario", "MMS", "L2, m", "coherence", "similarity", " matched")
        for one in report["scenarios"]:
            row(
                one["scenario_id"],
                *(one[key] for key in ("mms", "l2_m", "coherence", "similarity", "category")),
            )
        print()
    row("type", "MMS", "L2, m", "coherence", "scenarios")
    for name, group in (report["by_type"] | {f"all of {', '.join(report['splits'])}": report}).items():
        row(name, *(group[key] for key in ("mms", "l2_m", "coherence", "count")))
    if report["scored"] < report["count"]:
        row(
            "those with a prediction",
            *(report[key] for key in ("mms_of_scored", "l2_m", "coherence", "scored")),
        )
    if report["coherence_by_field"]:
        print()
        row("reasoning", "coherence", "texts", "no action")
        for field, group in report["coherence_by_field"].items():
            row(field, *group.values())
