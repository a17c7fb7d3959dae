import json
from functools import partial

import pytest

from tests.support import running
from tests.support.samples import TRACE, drive, import_rows, row, write

GOOD = {"scenario_id": "1", "future_trajectory": drive()[1], "reasoning": {"english": TRACE}}


@pytest.fixture
def longtail(project, tmp_path):
    import_rows(project, row("1"), row("2"))
    return partial(running.longtail, "--project", project.folder, cwd=tmp_path)


def test_score_prints_json_and_names_what_is_missing(longtail, tmp_path):
    (tmp_path / "model.jsonl").write_text(json.dumps(GOOD))
    result = longtail("score", "model.jsonl", "--json")
    report = json.loads(result.stdout)
    assert (report["mms"], report["coherence"]) == (5, 1)
    expected = {"scenario_id": "1", "mms": 10, "category": "expert_like", "similarity": 1, "coherence": 1}
    assert report["scenarios"][0].items() >= expected.items()
    assert result.stderr == "model.jsonl: missing, and counted as 0: 1 scenario (2).\n"


def test_score_prints_its_table_and_fails_on_a_faulty_line(longtail, tmp_path):
    lines = [GOOD, {"scenario_id": "2", "future_trajectory": [[1, 2]]}]
    (tmp_path / "model.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = longtail("score", "model.jsonl", "--each", succeeds=False)
    rows = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert {"1 10.00 0.00 1.00 1.00 expert_like", "all of train 5.00 0.00 1.00 2"} <= set(rows)
    assert result.stderr.startswith("model.jsonl, line 2: future_trajectory has 1 points instead of 25")


def test_score_takes_exported_truth_in_place_of_the_project(project, longtail, tmp_path):
    import_rows(project, row("3"), split="test")
    longtail("export", "truth", "--truth")
    (tmp_path / "model.jsonl").write_text(json.dumps(GOOD | {"scenario_id": "3"}))
    result = running.longtail("score", "model.jsonl", "--truth", "truth", "--json", cwd=tmp_path)
    assert json.loads(result.stdout) == json.loads(longtail("score", "model.jsonl", "--json").stdout)
    assert json.loads(result.stdout)["mms"] == 10
    assert not (tmp_path / "longtail-project").exists()

    (shard,) = tmp_path.glob("truth/data/*")
    write(shard, [row("3", scenario_types=[], expert_like=drive()[1][:24])])
    result = longtail("score", "model.jsonl", "--truth", "truth", succeeds=False)
    assert f"{shard.name}, row 1: trajectory.expert_like has 24 points instead of 25" in result.stderr


def test_check_lists_findings(longtail):
    assert json.loads(longtail("check", "--json").stdout)[1] == {
        "scenario_id": "1",
        "kind": "missing_references",
        "message": "Has 1 of 3 references: expert_like.",
    }
    result = longtail("check")
    assert (len(result.stdout.splitlines()), result.stderr) == (
        4,
        "2 missing_answers, 2 missing_references\n",
    )
