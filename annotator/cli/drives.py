"""The commands for own drives."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli import terminal
from annotator.cli.terminal import counted
from store.errors import LongtailError
from store.vocabulary import Camera, Split

if TYPE_CHECKING:
    from annotator.project import Project

app = typer.Typer(help="Cut scenarios from your own recordings.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The drive. Its name is never released.")]
Cameras = Annotated[
    list[str],
    typer.Option(
        "--camera", metavar="CAMERA=PATH", help=f"A video or a folder of images, for {', '.join(Camera)}."
    ),
]
Offsets = Annotated[
    list[str] | None,
    typer.Option("--offset", metavar="[CAMERA=]S", help="Seconds from the first pose to the first frame."),
]
RigFile = Annotated[Path | None, typer.Option(metavar="FILE", help="The cameras' calibration.")]
Fov = Annotated[
    float | None, typer.Option(metavar="DEG", help="The front camera's horizontal field of view.")
]
Height = Annotated[float | None, typer.Option(metavar="M", help="Its height above the road.")]
Pitch = Annotated[float | None, typer.Option(metavar="DEG", help="How far it looks down.")]
Yaw = Annotated[float | None, typer.Option(metavar="DEG", help="How far it looks left.")]


@app.command()
def add(
    context: typer.Context,
    name: Name,
    poses: Annotated[Path, typer.Option(metavar="FILE", help="CSV, TUM, KITTI or GPX.")],
    cameras: Cameras,
    times: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A time for each KITTI pose, or each image.")
    ] = None,
    columns: Annotated[
        str, typer.Option(metavar="OURS=YOURS,…", help="Names time, x, y, latitude or longitude.")
    ] = "",
    fps: Annotated[
        float | None, typer.Option(help="The rate of a folder's images, if they have no times.")
    ] = None,
    offsets: Offsets = None,
    rig: RigFile = None,
    fov: Fov = None,
    height: Height = None,
    pitch: Pitch = None,
    yaw: Yaw = None,
    credit: Annotated[str, typer.Option(help="Who recorded it, for the dataset card.")] = "",
    licence: Annotated[str, typer.Option(help="As the Hugging Face Hub spells it.")] = "other",
    as_json: terminal.AsJson = False,
) -> None:
    """Register a recording, and print what was understood. Its files stay where they are."""
    from annotator.work import drive_intake, drives, wording

    paths, lens = _paths(cameras), drives.lens({}, fov, height, pitch, yaw)
    named_columns = wording.pairs(filter(None, columns.split(",")), "--columns")
    request = drive_intake.Request(
        name,
        poses,
        paths,
        times,
        named_columns,
        fps,
        _offsets(offsets, list(paths)),
        rig,
        lens,
        credit,
        licence,
    )
    understood = drive_intake.read(request)
    project = terminal.open_project(context, create=True)
    drive_intake.store(project, understood)
    _describe(project, [understood.drive.name], as_json=as_json, as_list=False)


@app.command("list")
def list_(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """Describe the project's drives."""
    from annotator.work import drives

    project = terminal.open_project(context)
    _describe(project, drives.names(project), as_json=as_json, as_list=True)


@app.command()
def suggest(
    context: typer.Context,
    name: Name,
    accept: Annotated[bool, typer.Option("--accept", help="Cut them all.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Find turns, lane changes, hard braking and pulling away."""
    from annotator.work import drives

    project = terminal.open_project(context)
    suggestions = drives.suggest(project, name)
    if accept:
        from annotator.work import cutting

        with terminal.progress_bar("Cutting") as on_progress:
            for done, one in enumerate(suggestions, start=1):
                if one["scenario_id"] is None:
                    made = cutting.cut(project, name, one["at"], one["instruction"], types=[one["type"]])
                    one["scenario_id"] = made.scenario_id
                on_progress(done, len(suggestions))
    if as_json:
        terminal.print_json(suggestions)
        return
    for one in suggestions:
        cut = f"  scenario {one['scenario_id']}" if one["scenario_id"] else ""
        print(f"{one['at']:8.1f} s  {one['what']:26}{one['instruction']:18}{cut}".rstrip())
    if not suggestions:
        terminal.warn(f"Nothing to suggest. {drives.describe(project, name)['advice']}")


@app.command()
def cut(
    context: typer.Context,
    name: Name,
    at: Annotated[float, typer.Option(metavar="S", help="t0, in seconds from the first frame.")],
    instruction: Annotated[str, typer.Option(help="In English.")],
    scenario_id: Annotated[str | None, typer.Option("--id", help="By default a free number.")] = None,
    types: terminal.Types = None,
    split: Annotated[
        Split | None,
        typer.Option(case_sensitive=False, help="By default that of a cut it overlaps, or train."),
    ] = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Make a scenario of 4 s before and 5 s after a moment."""
    from annotator.work import cutting

    project = terminal.open_project(context)
    made = cutting.cut(
        project, name, at, instruction, scenario_id=scenario_id, types=types or (), split=split
    )
    if as_json:
        terminal.print_json(vars(made))
    else:
        print(made)


@app.command()
def adjust(
    context: typer.Context,
    name: Name,
    offsets: Offsets = None,
    rig: RigFile = None,
    fov: Fov = None,
    height: Height = None,
    pitch: Pitch = None,
    yaw: Yaw = None,
) -> None:
    """Change the calibration or the offsets."""
    from annotator.work import drives, recutting

    project = terminal.open_project(context)
    described = drives.describe(project, name)
    lens = drives.lens(described["lens"] or {}, fov, height, pitch, yaw)
    with terminal.progress_bar("Cutting again") as on_progress:
        outcome = recutting.adjust(
            project, name, _offsets(offsets, list(described["cameras"])), lens, rig, on_progress
        )
    print(outcome)


@app.command()
def replace(context: typer.Context, name: Name, cameras: Cameras) -> None:
    """Swap in the same frames anonymised, or moved elsewhere. Answers and references stay."""
    from annotator.work import recutting

    with terminal.progress_bar("Replacing") as on_progress:
        count = recutting.replace_frames(terminal.open_project(context), name, _paths(cameras), on_progress)
    print(f"Replaced the frames of {counted(count, 'scenario')}. Later cuts use the new ones too.")


@app.command()
def clear(
    context: typer.Context,
    name: Name,
    undo: Annotated[bool, typer.Option("--undo", help="Take it back.")] = False,
) -> None:
    """Mark a drive's frames as cleared for publication."""
    from annotator.work import drives

    drives.clear(terminal.open_project(context), name, is_cleared=not undo)
    print(f"{name} is {'not ' if undo else ''}cleared for publication.")


@app.command()
def remove(context: typer.Context, name: Name) -> None:
    """Forget a drive from which nothing has been cut. Its files stay."""
    from annotator.work import drives

    drives.remove(terminal.open_project(context), name)
    print(f"Removed {name}.")


def _describe(project: "Project", names: list[str], *, as_json: bool, as_list: bool) -> None:
    from annotator.work import drives

    described = [drives.describe(project, name) for name in names]
    if as_json:
        terminal.print_json(described if as_list else described[0])
        return
    for one in described:
        cleared = f"{'' if one['is_cleared'] else 'not '}cleared for publication"
        state = f"{counted(one['scenarios'], 'scenario')}, {cleared}"
        print(f"Drive {one['name']} ({state})", *drives.in_words(one), sep="\n  ")


def _camera(name: str) -> Camera:
    plain = name.replace("-", "_")
    if plain not in set(Camera):
        raise LongtailError(f"The camera {name!r} is none of {', '.join(Camera)}.")
    return Camera(plain)


def _paths(cameras: list[str]) -> dict[Camera, Path]:
    from annotator.work import wording

    return {
        _camera(name): Path(path).expanduser() for name, path in wording.pairs(cameras, "--camera").items()
    }


def _offsets(offsets: list[str] | None, cameras: list[Camera]) -> dict[Camera, float]:
    """One for a camera goes before one for all."""
    found: dict[Camera, float] = {}
    for given in sorted(offsets or [], key=lambda given: "=" in given):
        name, _, seconds = given.rpartition("=")
        try:
            found |= dict.fromkeys([_camera(name.strip().lower())] if name else cameras, float(seconds))
        except ValueError as error:
            raise LongtailError(f"--offset {given}: {seconds!r} is not a number of seconds.") from error
    return found
