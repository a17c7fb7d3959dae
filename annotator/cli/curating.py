"""The commands that list, edit, split and assign scenarios."""

from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli import terminal
from store.errors import LongtailError
from store.vocabulary import Action, Language, ScenarioState, Split, Work

if TYPE_CHECKING:
    from annotator.work.catalogue import Filter

app = typer.Typer(
    help="List, edit, exclude, split and assign scenarios.", no_args_is_help=True, rich_markup_mode=None
)


Splits = Annotated[list[Split] | None, typer.Option("--split", case_sensitive=False)]
Actions = Annotated[list[Action] | None, typer.Option("--action", metavar="CODE", case_sensitive=False)]
States = Annotated[list[ScenarioState] | None, typer.Option("--state", case_sensitive=False)]
Only = Annotated[
    str, typer.Option(metavar="SET", help="Such as lacks-es, unreviewed or stale.", show_default=False)
]


@app.command("list")
def list_(
    context: typer.Context,
    splits: Splits = None,
    types: terminal.Types = None,
    actions: Actions = None,
    states: States = None,
    only: Only = "",
    as_json: terminal.AsJson = False,
) -> None:
    """Print a line for each scenario."""
    from annotator.work import catalogue

    project = terminal.open_project(context)
    entries = catalogue.entries(
        project, catalogue.ids(project, _filter(splits, types, actions, states, only))
    )
    if as_json:
        terminal.print_json([vars(entry) for entry in entries])
        return
    for entry in entries:
        state = ", ".join(entry.states) + (f" ({entry.exclusion})" if entry.exclusion else "")
        about = f"{entry.split:5}  {entry.instruction:34}  {', '.join(entry.types):26}"
        print(f"{entry.scenario_id}  {about}  {state}")


@app.command()
def edit(
    context: typer.Context,
    scenario_ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    instruction: Annotated[
        str | None, typer.Option(help="In English. Answers to the old one go stale.")
    ] = None,
    spanish: Annotated[str | None, typer.Option(help="The instruction in Spanish; empty removes it.")] = None,
    chinese: Annotated[str | None, typer.Option(help="The instruction in Chinese.")] = None,
    types: terminal.Types = None,
    split: Annotated[Split | None, typer.Option(case_sensitive=False)] = None,
    exclude: Annotated[
        str | None, typer.Option(metavar="REASON", help="Leave out of work and releases.")
    ] = None,
    include: Annotated[bool, typer.Option("--include", help="Undo an exclusion.")] = False,
    author: terminal.Author = None,
) -> None:
    """Change one scenario or many."""
    from annotator.work import curating, projects

    if exclude is not None and (include or not exclude):
        raise LongtailError("--exclude needs a reason, and does not go with --include.")
    given = {Language.SPANISH: spanish, Language.CHINESE: chinese}
    translations = {language: text for language, text in given.items() if text is not None}
    changes = curating.Changes(instruction, translations, types or None, split, "" if include else exclude)
    print(
        curating.edit(
            terminal.open_project(context), author or projects.default_author(), scenario_ids, changes
        )
    )


@app.command()
def split(
    context: typer.Context,
    scenario_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID...]", help="By default all cuts of own drives.")
    ] = None,
    shares: Annotated[
        tuple[float, float, float] | None, typer.Option(metavar="TRAIN VAL TEST", help="By default 50 10 40.")
    ] = None,
    author: terminal.Author = None,
) -> None:
    """Deal scenarios into splits, keeping each type's share."""
    from annotator.work import catalogue, curating, projects

    project = terminal.open_project(context)
    if not (chosen := scenario_ids or sorted(catalogue.cut_ids(project))):
        raise LongtailError(
            "No scenario was cut from a drive. Imported ones are split anew only if you name them."
        )
    wanted = dict(zip(Split, shares, strict=True)) if shares else curating.USUAL_SHARES
    sizes = curating.split_automatically(project, author or projects.default_author(), chosen, wanted)
    print(", ".join(f"{name} {sizes[name]:,}" for name in Split))


@app.command()
def assign(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    work: Annotated[Work, typer.Option(case_sensitive=False, help="Answers in a language, or other work.")],
    scenario_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID...]", help="By default all that the filters leave.")
    ] = None,
    splits: Splits = None,
    types: terminal.Types = None,
    actions: Actions = None,
    states: States = None,
    only: Only = "",
    undo: Annotated[bool, typer.Option("--undo", help="Take the assignment back.")] = False,
) -> None:
    """Keep scenarios for one person, who gets them first."""
    from annotator.work import catalogue, tasks

    project, wanted = terminal.open_project(context), _filter(splits, types, actions, states, only)
    if scenario_ids and wanted != catalogue.Filter():
        raise LongtailError("Give either ids or filters.")
    chosen = scenario_ids or catalogue.ids(project, wanted)
    count = (tasks.unassign if undo else tasks.assign)(project, name, work, chosen)
    print(f"{'Took back from' if undo else 'Assigned to'} {name}: {terminal.counted(count, 'scenario')}.")


def _filter(splits: Splits, types: terminal.Types, actions: Actions, states: States, only: str) -> "Filter":
    from annotator.work import catalogue, wording

    return catalogue.Filter(
        splits or (), wording.types(types) if types else (), actions or (), states or (), only
    )
