import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from annotator.driving.actions import Thresholds
from annotator.driving.cameras import Calibration, Lens, on_ground
from annotator.driving.kinematics import MAX_DISTANCE_M
from annotator.scenarios.drives import rigs
from annotator.work import predictions, references, scoring
from store.truths import Truth
from store.vocabulary import Camera, Category, Split
from tests.fuzz import damage
from tests.fuzz.verdicts import result_or_clear_error, share_of_examples
from tests.support.samples import TRACE, drive

PAST, FUTURE = drive()
TRUTH = Truth(
    Split.VAL, ["4 intersection"], np.array(PAST), {Category.EXPERT_LIKE: np.array(FUTURE)}, True, False
)
PREDICTION = {"future_trajectory": FUTURE, "scenario_id": "1", "reasoning": {"english": TRACE}}
PLACES_M = st.sampled_from([0, 1e-300, 0.001, 1, -MAX_DISTANCE_M, MAX_DISTANCE_M])
WILD_PREDICTIONS = st.lists(st.tuples(PLACES_M, PLACES_M), min_size=25, max_size=25).map(
    lambda points: json.dumps(PREDICTION | {"future_trajectory": points}).encode()
)


@share_of_examples(0.5)
@given(lines=st.lists(damage.to_json(PREDICTION) | WILD_PREDICTIONS, min_size=1, max_size=2))
def test_predictions(folder, lines):
    (folder / "model.jsonl").write_bytes(b"\n".join(lines))
    with result_or_clear_error("model.jsonl"):
        read = predictions.read(folder / "model.jsonl")
        report = scoring.score(scoring.Standard({"1": TRUTH}, Thresholds()), read, "model.jsonl")
        assert 0 <= report["mms"] <= 10
        assert json.dumps(report, allow_nan=False, ensure_ascii=False).encode()


@share_of_examples(0.5)
@given(content=damage.to_json(Lens(pitch_deg=3).rig((640, 480))))
def test_rigs(folder, content):
    (folder / "rig.json").write_bytes(content)
    with result_or_clear_error("rig.json"):
        rig = rigs.read(folder / "rig.json", {Camera.FRONT: (1280, 960)})
        calibration = Calibration.in_rig(rig, Camera.FRONT, 1.5)
        assert abs(on_ground(calibration.image_from_road)).max() < 1e9
        assert np.linalg.matrix_rank(calibration.intrinsics_px) == 3


@share_of_examples(0.5)
@given(content=damage.to_json(FUTURE))
def test_waypoints(folder, content):
    (folder / "path.json").write_bytes(content)
    with result_or_clear_error("path.json"):
        waypoints = references.read_waypoints(folder / "path.json")
        assert np.shape(waypoints) == (25, 2)
        assert all(abs(value) <= MAX_DISTANCE_M for point in waypoints for value in point)
        assert b"true" not in content
