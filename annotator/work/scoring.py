"""Scores predictions against a project's references. docs/scoring.md describes the report."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from annotator.driving import coherence, mms
from annotator.driving.actions import Thresholds, classify_all
from annotator.driving.kinematics import T0_INDEX, Track
from annotator.driving.reading import Reader, read_by_rules
from annotator.project import Project
from annotator.work.predictions import Prediction
from exporters import manifest
from exporters.kitscenes import ACTION_FIELDS, LANGUAGE_FIELDS
from store import truths
from store.errors import LongtailError
from store.truths import Truth
from store.vocabulary import Category, Split

MISSING = "has no prediction"
_BATCH = 500  # whose arrays stay in the processor's cache
_UNSCORED = {
    "mms": 0.0,
    "category": None,
    "similarity": None,
    "coherence": None,
    "comfort_penalty": None,
    "l2_m": None,
    "no_action_in": None,
}

Report = dict[str, Any]


class Standard(NamedTuple):
    """What predictions are measured by."""

    truth_of: dict[str, Truth]
    thresholds: Thresholds

    @classmethod
    def of_project(cls, project: Project) -> "Standard":
        with project.database.reading() as session:
            return cls(truths.of_all(session), project.settings.thresholds)

    @classmethod
    def of_export(cls, folder: Path) -> "Standard":
        """Of a release, or of withheld truth."""
        from annotator.scenarios.kitscenes import truths as exported  # only here, as pyarrow is slow to load

        written = manifest.require(folder)
        try:
            thresholds = Thresholds(**written.thresholds)
        except (TypeError, ValueError) as error:
            raise LongtailError(
                f"{folder / manifest.FILE_NAME}: its thresholds are faulty ({error!s:.200})."
            ) from error
        return cls(exported.read(folder, written), thresholds)


def score(
    standard: Standard,
    predictions: Sequence[Prediction],
    source_name: str,
    splits: Collection[Split] = (),
    read: Reader = read_by_rules,
) -> Report:
    """Every scenario of the splits counts, by default of those that the predictions touch."""
    truth_of, thresholds = standard
    first_of, problems = _sort_out(predictions, truth_of, splits)
    usable = [prediction for prediction in first_of.values() if not prediction.problem]
    if not usable:
        cause = "line {line}: {message}".format(**problems[0]) if problems else "it has no predictions"
        raise LongtailError(f"{source_name}: nothing can be scored; {cause}.")

    scored: dict[str, Report] = {}
    comparisons = []
    for start in range(0, len(usable), _BATCH):
        rows, compared = _score_batch(usable[start : start + _BATCH], truth_of, thresholds, read)
        scored |= rows
        comparisons += compared
    splits = splits or {truth_of[scenario_id].split for scenario_id in first_of}
    missing_ids = [
        scenario_id
        for scenario_id, truth in truth_of.items()
        if truth.split in splits
        and Category.EXPERT_LIKE in truth.references_m
        and not truth.is_excluded
        and scenario_id not in first_of
    ]
    problems += [
        {"line": None, "scenario_id": scenario_id, "message": MISSING} for scenario_id in missing_ids
    ]
    rows_in_order = [{"scenario_id": id_} | scored.get(id_, _UNSCORED) for id_ in [*first_of, *missing_ids]]
    return _summary(rows_in_order) | {
        "splits": [split for split in Split if split in splits],
        "by_type": _by_type(rows_in_order, truth_of),
        "coherence_by_field": _coherence_by_field(comparisons),
        "scenarios": rows_in_order,
        "problems": problems,
    }


def _sort_out(
    predictions: Sequence[Prediction], truth_of: Mapping[str, Truth], splits: Collection[Split]
) -> tuple[dict[str, Prediction], list[dict[str, Any]]]:
    """The line that counts for each scenario, faulty or not; and what is wrong with any line."""
    first_of: dict[str, Prediction] = {}
    problems = []
    for prediction in predictions:
        scenario_id, problem = prediction.scenario_id, prediction.problem
        if scenario_id is None:
            pass
        elif (truth := truth_of.get(scenario_id)) is None:
            problem = f"the project has no scenario {scenario_id!r:.80}"
        elif splits and truth.split not in splits:
            continue
        elif truth.is_excluded:
            problem = f"scenario {scenario_id} is excluded from the project, and not scored"
        elif Category.EXPERT_LIKE not in truth.references_m:
            problem = f"scenario {scenario_id} cannot be scored, as its future is withheld"
        elif (first := first_of.setdefault(scenario_id, prediction)) is not prediction:
            problem = f"scenario {scenario_id} is repeated; line {first.line} counts"
        elif problem:
            problem = f"{problem}, so scenario {scenario_id} scores 0"
        if problem:
            problems.append({"line": prediction.line, "scenario_id": scenario_id, "message": problem})
    return first_of, problems


def _score_batch(
    batch: Sequence[Prediction], truth_of: Mapping[str, Truth], thresholds: Thresholds, read: Reader
) -> tuple[dict[str, Report], list[coherence.Comparison]]:
    ids = [str(prediction.scenario_id) for prediction in batch]
    waypoints_m = np.array([prediction.waypoints_m for prediction in batch])
    pasts_m = np.array([truth_of[id_].past_m for id_ in ids])
    references_m = mms.stacked([truth_of[id_].references_m for id_ in ids])
    speeds_mps = Track.through(pasts_m, references_m[:, mms.EXPERT]).speed_mps[:, T0_INDEX]
    scores = mms.score(waypoints_m, references_m, speeds_mps)

    driven = classify_all(Track.through(pasts_m, waypoints_m), thresholds)
    comparisons = coherence.compare([prediction.reasoning for prediction in batch], driven, read)
    agreements, unread = defaultdict(list), defaultdict(list)
    for comparison in comparisons:
        agreements[comparison.prediction].append(comparison.said is comparison.driven)
        if comparison.said is None:
            field = f"{LANGUAGE_FIELDS[comparison.language]}.{ACTION_FIELDS[comparison.number]}"
            unread[comparison.prediction].append(field)

    columns = zip(
        scores.mms.round(6).tolist(),
        [None if index == mms.UNMATCHED else mms.CATEGORIES[index] for index in scores.matched.tolist()],
        scores.similarity.round(6).tolist(),
        [_mean(agreements[index]) for index in range(len(batch))],
        scores.comfort.penalty.tolist(),
        scores.l2_m.round(6).tolist(),
        [unread[index] for index in range(len(batch))],
        strict=True,
    )
    return {
        id_: dict(zip(_UNSCORED, row, strict=True)) for id_, row in zip(ids, columns, strict=True)
    }, comparisons


def _summary(rows: Sequence[Report]) -> Report:
    scored = [row for row in rows if row["l2_m"] is not None]
    coherences = [row["coherence"] for row in scored if row["coherence"] is not None]
    return {
        "mms": _mean([row["mms"] for row in rows]),
        "coherence": _mean(coherences),
        "l2_m": _mean([row["l2_m"] for row in scored]),
        "mms_of_scored": _mean([row["mms"] for row in scored]),
        "count": len(rows),
        "scored": len(scored),
        "with_reasoning": len(coherences),
    }


def _by_type(rows: Sequence[Report], truth_of: Mapping[str, Truth]) -> dict[str, Report]:
    """A scenario counts under each of its types."""
    groups = defaultdict(list)
    for row in rows:
        for name in truth_of[row["scenario_id"]].types:
            groups[name].append(row)
    return {name: _summary(groups[name]) for name in sorted(groups)}


def _coherence_by_field(comparisons: Sequence[coherence.Comparison]) -> dict[str, Report]:
    texts = Counter(comparison.number for comparison in comparisons)
    agreeing = Counter(
        comparison.number for comparison in comparisons if comparison.said is comparison.driven
    )
    unread = Counter(comparison.number for comparison in comparisons if comparison.said is None)
    return {
        ACTION_FIELDS[number]: {
            "coherence": agreeing[number] / count,
            "texts": count,
            "no_action": unread[number],
        }
        for number, count in texts.items()
    }


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None
