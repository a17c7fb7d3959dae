"""Reads what predictions are scored against from a release, or from withheld truth."""

from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, StrictStr, ValidationError

from annotator.scenarios.kitscenes import rows, shards
from exporters import reading
from exporters.manifest import Manifest
from store.errors import LongtailError, first_cause
from store.truths import Truth
from store.vocabulary import Category, Split


class _Row(BaseModel):
    scenario_id: StrictStr
    scenario_types: list[StrictStr]
    trajectory: dict[str, Any]


def read(folder: Path, release: Manifest) -> dict[str, Truth]:
    """By id, in order."""
    found = {}
    for path in (folder / name for name in release.names_in("data")):
        split = shards.split_of(path) or Split.TRAIN
        for number, values in enumerate(reading.rows(path, list(_Row.model_fields)), start=1):
            try:
                row = _Row.model_validate(values)
                past, futures = rows.trajectories(row.trajectory)
            except (ValidationError, LongtailError) as error:
                cause = first_cause(error) if isinstance(error, ValidationError) else error
                raise LongtailError(f"{path}, row {number}: {cause}. Export again.") from error
            references_m = {category: np.array(points) for category, points in futures.items()}
            is_driven = Category.EXPERT_LIKE in futures
            found[row.scenario_id] = Truth(
                split, row.scenario_types, np.array(past), references_m, is_driven, False
            )
    return dict(sorted(found.items()))
