"""Reads the small JSON files that people hand in: a rig, or a reference's waypoints."""

import json
from pathlib import Path

from store.errors import LongtailError

_MAX_MB = 1


def read(path: Path) -> object:
    with path.open("rb") as file:
        content = file.read(_MAX_MB * 10**6 + 1)
    if len(content) > _MAX_MB * 10**6:
        raise LongtailError(f"{path}: larger than {_MAX_MB} MB, far more than such a file holds.")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise LongtailError(f"{path}: not valid JSON ({error}).") from error
