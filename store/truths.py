"""Reads the trajectories of many scenarios at once, as arrays."""

from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray
from pydantic_core import from_json
from sqlmodel import Session, col

from store.references import IS_RELEASABLE
from store.tables import Reference, Scenario
from store.vocabulary import Category, Split


class Truth(NamedTuple):
    """What a scenario's predictions are scored against."""

    split: Split
    types: list[str]
    past_m: NDArray[np.float64]
    references_m: dict[Category, NDArray[np.float64]]  # with the driven path
    is_driven: bool
    is_excluded: bool


def of_all(session: Session) -> dict[str, Truth]:
    """By id, in order."""
    connection = session.connection()
    columns: list[Any] = [
        Scenario.id,
        Scenario.split,
        Scenario.types,
        Scenario.exclusion,
        *map(_text, (Scenario.past, Scenario.future)),
    ]
    truths = {
        id_: Truth(
            split,
            types,
            _points(past),
            {Category.EXPERT_LIKE: _points(future)} if future else {},
            bool(future),
            exclusion is not None,
        )
        for id_, split, types, exclusion, past, future in connection.execute(
            sa.select(*columns).order_by(Scenario.id)
        )
    }
    stored = sa.select(col(Reference.scenario_id), col(Reference.category), _text(Reference.waypoints))
    for scenario_id, category, waypoints in connection.execute(stored.where(IS_RELEASABLE)):
        truths[scenario_id].references_m.setdefault(category, _points(waypoints))
    return truths


def _text(column: Any) -> Any:
    return sa.cast(column, sa.Text)


def _points(pairs: str) -> NDArray[np.float64]:
    """Parsed as one flat list, which takes a quarter of the time of a list for each point."""
    return np.array(from_json(pairs.replace("], [", ",")), np.float64).reshape(-1, 2)
