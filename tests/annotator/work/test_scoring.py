import json

import numpy as np
import pytest

from annotator import api
from annotator.work import predictions
from tests.support.samples import MISSING, TRACE, drive, import_rows, real_records, real_row, row

EXPERT, FASTER, FAR = drive(12)[1], drive(12, 1)[1], drive(16)[1]


def line(scenario_id, waypoints=EXPERT, **more):
    return {"scenario_id": scenario_id, "future_trajectory": waypoints, **more}


@pytest.fixture
def desk(either_project):
    scene = {"past": drive(12)[0], "expert_like": EXPERT, "wrong_speed": FASTER}
    rainy = scene | {"scenario_type": "1 heavy rain"}
    import_rows(either_project, row("01", **scene), row("02", **scene), row("03", **rainy), split="val")
    import_rows(either_project, row("04", **scene), row("05", expert_like=MISSING))
    return either_project.folder


@pytest.fixture
def small(project):
    import_rows(project, *(row(id_, past=drive(12)[0], expert_like=EXPERT) for id_ in ("01", "02")))
    return project.folder


def written(tmp_path, *lines, encoding="utf-8", newline="\n"):
    texts = [text if isinstance(text, str) else json.dumps(text, ensure_ascii=False) for text in lines]
    (tmp_path / "model.jsonl").write_text("\n".join(texts), encoding, newline=newline)
    return tmp_path / "model.jsonl"


def test_scores_come_by_scenario_by_type_and_overall(desk):
    report = api.score(desk, [line("02", FASTER), line("01", np.array(EXPERT)), line("03", FAR)])
    assert [
        (one["scenario_id"], one["mms"], one["category"], one["similarity"]) for one in report["scenarios"]
    ] == [
        ("02", 7, "wrong_speed", 1),
        ("01", 10, "expert_like", 1),
        ("03", 3.5, None, 0),
    ]
    assert {name: group["mms"] for name, group in report["by_type"].items()} == {
        "1 heavy rain": 3.5,
        "4 intersection": 8.5,
    }
    assert (report["mms"], report["coherence"], report["problems"]) == (pytest.approx(20.5 / 3), None, [])
    assert report["scenarios"][0]["l2_m"] == pytest.approx(np.mean((np.arange(1, 26) / 5) ** 2 / 2), abs=0.01)


def test_a_missing_prediction_counts_as_0_within_the_splits_at_stake(desk):
    report = api.score(desk, [line("01")])
    assert (report["mms"], report["mms_of_scored"], report["splits"]) == (pytest.approx(10 / 3), 10, ["val"])
    assert [problem["scenario_id"] for problem in report["problems"]] == ["02", "03"]
    assert api.score(desk, [line("01")], splits=["train", "val"])["count"] == 4
    assert api.score(desk, [line("01", FAR), line("04")], splits="train")["mms"] == 10


def test_a_withheld_scenario_is_reported(desk):
    report = api.score(desk, [line("04"), line("05")])
    assert (report["mms"], report["problems"][0]["line"]) == (10, 2)
    assert "withheld" in report["problems"][0]["message"]


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (line("02", EXPERT[:24]), "has 24 points instead of 25, so scenario 02 scores 0"),
        (line("02", [*EXPERT[:24], [float("nan"), 0]]), "NaN or infinity at point 25"),
        (line("02", [*EXPERT[:24], [None, 0]]), "pairs of numbers"),
        (line("02", [[1, 2, 3]] * 25), "pairs of numbers"),
        (line("02", [[6000, 0]] * 25), "must be in metres"),
        ({"scenario_id": "02"}, "future_trajectory is missing"),
        (line("02", reasoning="I brake"), "reasoning must be an object"),
        (line("02", reasoning={"en": TRACE}), "none of english, spanish, chinese"),
        (line("02", reasoning={"english": {"steering_last_2s": 5}}), "must hold texts"),
        (line("2"), "no scenario '2'"),
        (line(2), "leading zeros"),
        (line("01", FAR), "repeated; line 1 counts"),
        ('{"scenario_id": "02", "future_tra', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("17", "not an object"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_faulty_line_is_reported_and_its_scenario_stays_in_the_mean(small, tmp_path, faulty, cause):
    report = api.score(small, written(tmp_path, line("01"), "", faulty))
    assert (report["mms"], report["problems"][0]["line"]) == (5, 3)
    assert cause in report["problems"][0]["message"]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_is_read_as_other_systems_save_it(small, tmp_path, encoding, newline):
    said = {"chinese": {"acceleration_first_3s": "保持当前速度\u2028"}}
    lines = line("01", reasoning=said), " ", line("02"), ""
    report = api.score(small, written(tmp_path, *lines, encoding=encoding, newline=newline))
    assert (report["mms"], report["coherence"], report["problems"]) == (10, 0.25, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it has no predictions"),
        (json.dumps([line("01")], indent=1).encode(), "is one JSON list"),
        (json.dumps(line("1")).encode(), "line 1: the project has no scenario '1'"),
        (b'{"a": "\xe9"}', "not text in UTF-8"),
        (b"\n" * (predictions.MAX_LINES + 1), "past the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_nothing_to_score_is_named_with_the_cause(small, tmp_path, content, cause):
    (tmp_path / "model.jsonl").write_bytes(content)
    with pytest.raises(api.LongtailError, match=rf"model\.jsonl: .*{cause}"):
        api.score(small, tmp_path / "model.jsonl")


def test_coherence_compares_the_text_with_the_predictions_own_trajectory(small):
    turning = drive(12, -1, 12)[1]
    said = {
        "acceleration_first_3s": "I'll ease off a little",
        "steering_first_3s": "turn right",
        "reason_acceleration_last_2s": "I keep slowing down for the bend",
        "steering_last_2s": "it is raining",
    }
    report = api.score(
        small, [line("01", turning, reasoning={"english": said}), line("02", reasoning={"english": TRACE})]
    )
    assert [one["coherence"] for one in report["scenarios"]] == [0.5, 1]
    assert report["coherence"] == 0.75
    assert [one["no_action_in"] for one in report["scenarios"]] == [["english.steering_last_2s"], []]
    assert {
        field: (group["coherence"], group["no_action"])
        for field, group in report["coherence_by_field"].items()
    } == {
        "acceleration_first_3s": (1, 0),
        "steering_first_3s": (0.5, 0),
        "acceleration_last_2s": (1, 0),
        "steering_last_2s": (0.5, 1),
    }


def test_real_wrong_speed_references_score_7_in_batches_too(project, monkeypatch):
    monkeypatch.setattr("annotator.work.scoring._BATCH", 5)
    import_rows(project, *map(real_row, real_records()), split="val")
    report = api.score(project.folder, [line(r["scenario_id"], r["wrong_speed"]) for r in real_records()])
    assert (report["mms"], report["scored"], report["problems"]) == (7, 24, [])
