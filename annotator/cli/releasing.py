"""The commands that write a release, and upload one."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli import terminal
from annotator.cli.terminal import counted
from store.vocabulary import Language, Split


def export(
    context: typer.Context,
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new or empty folder, or an earlier release.")
    ],
    version: Annotated[
        str | None, typer.Option(metavar="X.Y.Z", help="By default the next, if anything has changed.")
    ] = None,
    splits: Annotated[list[Split] | None, typer.Option("--split", case_sensitive=False)] = None,
    types: terminal.Types = None,
    languages: Annotated[list[Language] | None, typer.Option("--language", case_sensitive=False)] = None,
    reviewed: Annotated[
        bool, typer.Option("--reviewed", help="Only work that a reviewer has accepted.")
    ] = False,
    width: Annotated[int | None, typer.Option(metavar="PIXELS", help="Make wider images this wide.")] = None,
    audio: Annotated[
        bool, typer.Option("--audio", help="Add the takes of speakers who have agreed.")
    ] = False,
    tables: Annotated[bool, typer.Option("--tables", help="Add JSON Lines and a spreadsheet.")] = False,
    truth: Annotated[
        bool, typer.Option("--truth", help="Instead, write what releases withhold, for scoring.")
    ] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Write a Hugging Face release in the KITScenes format."""
    from annotator.work import editions, releases, wording

    subset = tuple(splits or ()), tuple(wording.types(types) if types else ()), tuple(languages or ())
    edition = editions.Edition(*subset, reviewed, width, audio, tables, truth)
    project = terminal.open_project(context)
    with terminal.progress_bar("Exporting") as on_progress:
        summary, written = releases.export(project, folder, edition, version, on_progress)
    if audio and not written.names_in("audio"):
        terminal.warn("There is no audio in it: no speaker of these answers has agreed on the Account page.")
    tallies = summary.splits.values()
    counts = {
        "scenario": sum(tally.scenarios for tally in tallies),
        "answer": sum(tally.answers.total() for tally in tallies),
        "reference": sum(tally.references for tally in tallies),
    }
    if as_json:
        more = {"version": written.version, "left_out": summary.left_out}
        terminal.print_json({f"{noun}s": count for noun, count in counts.items()} | more)
        return
    held = ", ".join(counted(count, noun) for noun, count in counts.items())
    print(f"Wrote {folder}, version {written.version}: {held}.")
    for reason, count in summary.left_out.items():
        print(f"Left out, {reason}: {count:,}")


def publish(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A release.")],
    repo: Annotated[str, typer.Argument(metavar="REPO", help="A dataset on huggingface.co, as OWNER/NAME.")],
    public: Annotated[bool, typer.Option("--public", help="Let everyone see it.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check it and list the files, offline.")] = False,
) -> None:
    """Upload a release, privately unless told otherwise. Run it again to resume."""
    from annotator import project
    from annotator.work import releases
    from exporters import hub

    hub.check_name(repo)
    written = releases.publishable(
        folder, terminal.open_project(context) if project.exists(terminal.project_folder(context)) else None
    )
    with terminal.progress_bar("Checking") as on_progress:
        sizes = hub.verified_files(folder, written, on_progress)
    what = f"{counted(len(sizes), 'file')}, {sum(sizes.values()) / 1e6:,.1f} MB, as {hub.tag_of(written)}"
    seen_by = "public" if public else "private"
    if dry_run:
        print(*sizes, f"Would upload {what}, to the {seen_by} dataset {repo}.", sep="\n")
    else:
        print(f"{hub.upload(folder, written, list(sizes), repo, is_public=public)} ({seen_by}) holds {what}.")
