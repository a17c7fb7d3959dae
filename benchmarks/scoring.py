"""`longtail score`, the Python function and `longtail check`, on synthetic drives with three references each.

python -m benchmarks.scoring [COUNT ...]
"""

import csv
import io
import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from annotator import api
from annotator.project import Project
from benchmarks.timing import LONGTAIL, run
from exporters.kitscenes import ACTION_FIELDS, TEXT_FIELDS
from store.tables import Reference, Scenario
from store.vocabulary import Category, ReferenceOrigin, ScenarioType, Split
from tests.support.filmed import SOURCE
from tests.support.samples import TRACE, drive

_RUNS = 5
_PARAPHRASES = Path(__file__).with_name("paraphrases") / "tuning.tsv"


def fill(project: Project, count: int) -> list[dict[str, object]]:
    """Returns a prediction for each scenario, in full precision as a model writes it."""
    random, predictions = np.random.default_rng(0), []
    with project.database.writing() as session:
        stored = []
        for scenario_id in (f"{index:07}" for index in range(count)):
            speed, acceleration, yaw_rate = random.uniform([0, -2, -10], [35, 2, 10])
            past, future = drive(speed, acceleration, yaw_rate)
            types = [str(random.choice(ScenarioType))]
            described = {"split": Split.VAL, "instruction": "", "types": types, "rig": {}, "source": SOURCE}
            session.add(Scenario(id=scenario_id, past=past, future=future, **described))
            imported = {"scenario_id": scenario_id, "origin": ReferenceOrigin.IMPORTED, "is_current": True}
            for category, more, turn in ((Category.WRONG_SPEED, 1, 0), (Category.OFF_ROAD, 0, 4)):
                waypoints = drive(speed, acceleration + more, yaw_rate + turn)[1]
                stored.append(Reference(category=category, waypoints=waypoints, **imported))
            guess = future + np.outer(np.linspace(0, 1, 25) ** 2, random.normal(0, 4, 2))
            predictions.append({"scenario_id": scenario_id, "future_trajectory": guess.tolist()})
        session.flush()
        session.add_all(stored)
    return predictions


def free_traces(count: int) -> list[dict[str, str]]:
    """A number makes every text differ, so that none can be remembered."""
    texts = defaultdict(list)
    for row in csv.DictReader(io.StringIO(_PARAPHRASES.read_text("utf-8")), delimiter="\t"):
        texts[row["language"], row["axis"]].append(row["text"])
    axes = [texts["en", "steering" if number % 2 else "speed"] for number in ACTION_FIELDS]
    return [
        {field: TRACE[field] for field in TEXT_FIELDS.values()}
        | {
            field: f"{choices[(index + shift) % len(choices)]} {index}"
            for shift, (field, choices) in enumerate(zip(ACTION_FIELDS.values(), axes, strict=True))
        }
        for index in range(count)
    ]


def main(counts: list[int]) -> None:
    for count in counts:
        with tempfile.TemporaryDirectory() as name:
            project, file = Project.open(Path(name), create=True), Path(name) / "predictions.jsonl"
            predictions = fill(project, count)
            print(f"{count} predictions")
            kinds = {
                "no reasoning": [{}] * count,
                "stock phrases": [TRACE] * count,
                "free text": free_traces(count),
            }
            for kind, traces in kinds.items():
                lines = (
                    one | {"reasoning": {"english": trace}}
                    for one, trace in zip(predictions, traces, strict=True)
                )
                file.write_text("\n".join(map(json.dumps, lines)))
                costs = [run(LONGTAIL, "--project", name, "score", file, "--json") for _ in range(_RUNS)]
                print(f"  score, {kind}: {statistics.median_low(costs)}", flush=True)
            started = time.perf_counter()
            api.score(name, file)
            print(f"  the function, free text: {time.perf_counter() - started:.2f} s")
            print(f"  check: {run(LONGTAIL, '--project', name, 'check')}")


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [100, 10_000, 100_000])
