"""What programs may import. Everything else in this package changes freely."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from annotator.driving.reading import read_by_rules
from annotator.work import embeddings, projects, scoring
from annotator.work.predictions import of_records, read
from exporters import manifest
from store.errors import LongtailError
from store.vocabulary import Split

__all__ = ["LongtailError", "score"]


def score(
    project: str | os.PathLike[str],
    predictions: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
    *,
    splits: Iterable[str] = (),
    embedding_model: str | None = None,
) -> dict[str, Any]:
    """Scores predictions against a project's references, and returns what `longtail score --json` prints.

    project is the folder of a project, a release or withheld truth. predictions is a JSON Lines file, or
    its records, whose trajectories may be arrays.
    Every scenario of the splits counts; by default, of those that the predictions touch.
    With embedding_model, actions are read from text by that model instead of by rules.

    Faulty and missing predictions score 0, and are listed under "problems". Raises LongtailError if
    nothing can be scored, and OSError if the file cannot be opened.
    """
    wanted = {splits} if isinstance(splits, str) else set(splits)
    if unknown := wanted - set(Split):
        raise LongtailError(f"The split {min(unknown)!r} is none of {', '.join(Split)}.")
    standard = _standard(Path(project).expanduser())
    if isinstance(predictions, str | os.PathLike):
        name, parsed = os.fspath(predictions), read(Path(predictions))
    else:
        name, parsed = "The predictions", of_records(predictions)
    reader = embeddings.load(embedding_model) if embedding_model else read_by_rules
    return scoring.score(standard, parsed, name, set(map(Split, wanted)), reader)


def _standard(folder: Path) -> scoring.Standard:
    if (folder / manifest.FILE_NAME).exists():
        return scoring.Standard.of_export(folder)
    opened = projects.open_project(folder)
    with closing(opened.database):
        return scoring.Standard.of_project(opened)
