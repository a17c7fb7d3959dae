import json

import pytest

from annotator.work import boards, drawing, projects, references, tasks
from annotator.work.drawing import Sketch
from store.errors import LongtailError
from store.vocabulary import Category, Work
from tests.support.samples import MISSING, drive, import_rows, row, rows_of

SLOW, FAST = drive(8)[1], drive(12)[1]
DRAWN = {"control_points": [(30, 1), (60, 5)], "category": "crash"}


@pytest.fixture
def desk(either_project):
    import_rows(either_project, row("1", crash=SLOW), row("2", expert_like=MISSING))
    return either_project


def board(project, scenario_id="1"):
    return boards.board(project, "annotator", scenario_id)


def shown(project, category, scenario_id="1"):
    return next(entry for entry in board(project, scenario_id)["categories"] if entry["category"] == category)


def waypoints(project, category, scenario_id="1"):
    points = shown(project, category, scenario_id).get("xy_m")
    return points and points[1:]


def history(project):
    return [(entry["how"], entry["author"], entry["is_current"]) for entry in board(project)["history"]]


def save(project, sketch, **changes):
    sketch = Sketch.model_validate(sketch | changes)
    return drawing.save(project, "annotator", "1", sketch, shown(project, sketch.category)["id"])


def reopen(project, category):
    return drawing.reopen(project, "1", shown(project, category)["id"])


def test_each_category_shows_its_mms(desk):
    assert [shown(desk, category)["mms"] for category in Category] == [10, 7, 4, 1, 0]


def test_a_new_reference_takes_over_once_and_the_old_one_is_kept(desk):
    assert save(desk, DRAWN)
    assert save(desk, DRAWN)
    assert waypoints(desk, "crash")[-1] == [60, 5]
    assert history(desk) == [("drawn", "annotator", True), ("imported", None, False)]


def test_a_drawing_from_a_stale_tab_is_kept_but_does_not_take_over(desk):
    assert not drawing.save(desk, "annotator", "1", Sketch(**DRAWN), seen_id=None)
    assert history(desk) == [("drawn", "annotator", False), ("imported", None, True)]


def test_a_reference_reopens_with_its_control_points_and_speed(desk):
    speed = {"preset": "stop", "point": 0, "given_mps": None, "changes_mps": [0, 1, 0, 0, 0]}
    save(desk, DRAWN, speed=speed)
    sketch = reopen(desk, "crash")
    assert (sketch["control_points"], sketch["speed"]) == ([(30, 1), (60, 5)], speed)


def test_an_imported_reference_can_be_edited_and_brought_back_exactly(desk):
    imported = reopen(desk, "crash")
    assert imported["control_points"] == [(40, 0)]
    save(desk, imported, control_points=[(40, 4)], copy_of=None)
    assert waypoints(desk, "crash")[-1] == pytest.approx([40, 4], abs=0.3)
    save(desk, imported)
    assert waypoints(desk, "crash") == SLOW
    assert history(desk)[0] == ("imported", "annotator", True)


def test_a_proposal_is_stored_only_when_accepted_and_with_its_origin(desk):
    faster = board(desk)["proposals"][0]["sketch"]
    drawing.keep_draft(desk, "annotator", "1", Sketch(**faster))
    assert (board(desk)["draft"], waypoints(desk, "wrong_speed")) == (faster, None)
    save(desk, faster)
    save(desk, faster, control_points=[(60, 1)])
    assert [how for how, _, _ in history(desk)[:2]] == [
        "drawn from a proposal (faster)",
        "saved as proposed (faster)",
    ]
    assert board(desk)["draft"] is None


def test_a_deleted_reference_stays_in_the_history_and_no_import_brings_it_back(desk):
    seen_id = shown(desk, "crash")["id"]
    for _ in range(2):
        assert references.delete(desk, "annotator", "1", Category.CRASH, seen_id)
    import_rows(desk, row("1", crash=SLOW))
    assert history(desk) == [("deleted", "annotator", False), ("imported", None, False)]
    assert Category.CRASH not in rows_of(desk)[0].references
    save(desk, drawing.reopen(desk, "1", seen_id))
    assert waypoints(desk, "crash") == SLOW


def test_a_reference_that_was_saved_meanwhile_is_not_deleted_unseen(desk):
    seen_id = shown(desk, "crash")["id"]
    references.save(desk, "colleague", "1", Category.CRASH, FAST)
    assert not references.delete(desk, "annotator", "1", Category.CRASH, seen_id)
    assert waypoints(desk, "crash") == FAST


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"control_points": []}, "at least one point"),
        ({"copy_of": 99}, "no reference with the number 99"),
        ({"speed": {"preset": "keep", "changes_mps": [900] * 5}}, "more than 1000 m away"),
    ],
)
def test_a_sketch_that_is_no_reference_is_refused(desk, changes, cause):
    with pytest.raises(LongtailError, match=cause):
        save(desk, DRAWN, **changes)
    assert len(history(desk)) == 1


def test_the_driven_path_cannot_be_replaced(desk):
    with pytest.raises(LongtailError, match="the path that was driven"):
        references.save(desk, "annotator", "1", Category.EXPERT_LIKE, FAST)
    with pytest.raises(LongtailError, match="the path that was driven"):
        references.delete(desk, "annotator", "1", Category.EXPERT_LIKE, 1)


def test_expert_like_can_be_drawn_until_the_driven_path_arrives(desk):
    references.save(desk, "annotator", "2", Category.EXPERT_LIKE, FAST)
    assert waypoints(desk, "expert_like", "2") == FAST
    import_rows(desk, row("2"))
    assert waypoints(desk, "expert_like", "2") == drive()[1]
    assert projects.status(desk)["references"] == 3


def test_a_scenario_is_offered_until_it_has_three_references(desk):
    assert tasks.Tasks(desk, "annotator", Work.REFERENCES).next_after(None) == "1"
    references.save(desk, "annotator", "1", Category.WRONG_SPEED, FAST)
    assert tasks.Tasks(desk, "annotator", Work.REFERENCES).next_after(None) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "path.json").write_text(json.dumps(FAST, indent=2), encoding, newline="\r\n")
    assert references.read_waypoints(tmp_path / "path.json") == FAST


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1, 2", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        (json.dumps(FAST[:3]), "has 3 points instead of 25"),
        (json.dumps({"points": FAST}), "must be a list of 25"),
        (json.dumps([["1", "2"]] * 25), "pairs of numbers"),
        (json.dumps([[1.5, True]] * 25), "pairs of numbers"),
        (json.dumps([[-(2**63), 0]] * 25), "must be in metres"),
        (json.dumps([[1, 2, 3]] * 25), "pairs of numbers"),
        (json.dumps([[1, float("nan")]] * 25), "NaN"),
        (" " * 1_000_001, "larger than 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "path.json").write_text(content)
    with pytest.raises(LongtailError, match=rf"path\.json: .*{cause}"):
        references.read_waypoints(tmp_path / "path.json")
