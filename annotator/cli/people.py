"""The commands that manage accounts."""

from typing import Annotated

import typer

from annotator.cli import terminal
from annotator.cli.terminal import counted
from store.errors import LongtailError
from store.vocabulary import Language, Role

app = typer.Typer(help="Accounts, sign-in links and voices.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME")]
Roles = Annotated[
    list[Role] | None, typer.Option("--role", case_sensitive=False, help="Repeat it for several.")
]
Languages = Annotated[
    list[Language] | None,
    typer.Option("--language", case_sensitive=False, help="To answer or review in; repeat it for several."),
]


@app.command()
def add(
    context: typer.Context,
    name: Name,
    roles: Roles = None,
    languages: Languages = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Make an account, and print its sign-in link.

    Work done under this name stays theirs. The first account is also an admin, and turns sign-in on.
    """
    from annotator.work import accounts

    project = terminal.open_project(context)
    is_first = not accounts.is_team(project)
    name = accounts.add(project, name, roles or (), languages or ())
    if is_first:
        terminal.warn(f"{name} is also an admin. From now on, everyone signs in.")
        if others := [person["name"] for person in accounts.listing(project) if person["name"] != name]:
            terminal.warn(
                f"Names without an account, whose work goes to one of the same name: {', '.join(others)}."
            )
    _print_link(name, accounts.link(project, name), as_json=as_json)


@app.command()
def link(context: typer.Context, name: Name, as_json: terminal.AsJson = False) -> None:
    """Print a new sign-in link, for one browser."""
    from annotator.work import accounts

    _print_link(name, accounts.link(terminal.open_project(context), name), as_json=as_json)


@app.command("list")
def list_(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """Print everyone, with their valid links and sessions."""
    from annotator.work import accounts

    listed = accounts.listing(terminal.open_project(context))
    if as_json:
        return terminal.print_json(listed)
    for person in listed:
        print("; ".join([f"{person['name']}: {accounts.standing(person)}", *(person["languages"] or ())]))
        for token in person["tokens"]:
            print("  {id:>4}  {kind:7}  {created_at:.10} to {expires_at:.10}".format_map(token))
    return None


@app.command()
def edit(
    context: typer.Context,
    name: Name,
    roles: Roles = None,
    languages: Languages = None,
    close: Annotated[
        bool, typer.Option("--close", help="Take away every role and session. The work stays.")
    ] = False,
) -> None:
    """Replace an account's roles or languages."""
    from annotator.work import accounts

    if bool(roles or languages) == close:
        raise LongtailError("Give the new --role or --language, or else --close.")
    accounts.edit(terminal.open_project(context), name, [] if close else roles or None, languages or None)
    print(f"{'Closed' if close else 'Changed'} the account of {name}.")


@app.command()
def revoke(
    context: typer.Context,
    name: Name,
    token: Annotated[
        int | None,
        typer.Option(min=1, max=2**31, metavar="N", help="Only this one, as `user list` numbers them."),
    ] = None,
) -> None:
    """End a person's links and sessions, open pages included."""
    from annotator.work import accounts

    print(f"Revoked {counted(accounts.revoke(terminal.open_project(context), name, token), 'token')}.")


@app.command()
def erase_voice(
    context: typer.Context,
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    waiting_too: Annotated[
        bool, typer.Option("--untranscribed-too", help="Also takes that have no text yet.")
    ] = False,
) -> None:
    """Erase a person's takes for good, from the automatic backups too. The text stays."""
    from annotator.work import voices

    project = terminal.open_project(context)
    if not yes:
        typer.confirm(f"Erase every take of {name}? This cannot be undone.", abort=True, err=True)
    print(f"Erased {counted(voices.erase(project, name, waiting_too=waiting_too), 'take')}.")
    terminal.warn("Backups and releases that you made yourself still hold what they held.")


def _print_link(name: str, link: str, *, as_json: bool) -> None:
    if as_json:
        terminal.print_json({"name": name, "link": link})
    else:
        print(link)
