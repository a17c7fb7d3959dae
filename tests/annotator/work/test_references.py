import json

import pytest
from sqlmodel import select

from annotator.work import drawing, projects, references, tasks
from annotator.work.references import Drawn
from store.errors import LongtailError
from store.tables import Reference
from store.vocabulary import Category
from tests.support.samples import MISSING, drive, import_rows, row

SLOW, FAST = drive(8)[1], drive(12)[1]


@pytest.fixture
def desk(either_project):
    import_rows(either_project, row("1", crash=SLOW), row("2", expert_like=MISSING))
    return either_project


def shown(project, category, scenario_id="1"):
    categories = drawing.board(project, "annotator", scenario_id)["categories"]
    return next(entry for entry in categories if entry["category"] == category)


def history(project):
    with project.database.reading() as session:
        return [(r.waypoints, r.is_current) for r in session.exec(select(Reference).order_by(Reference.id))]


def test_each_category_shows_its_mms(desk):
    assert [shown(desk, category)["mms"] for category in Category] == [10, 7, 4, 1, 0]


def test_a_new_reference_takes_over_and_the_old_one_is_kept(desk):
    assert references.save(
        desk, "annotator", "1", Category.CRASH, FAST, Drawn([[60, 0]], shown(desk, "crash")["id"])
    )
    assert history(desk) == [(SLOW, False), (FAST, True)]


def test_a_drawing_from_a_stale_tab_is_kept_but_does_not_take_over(desk):
    assert not references.save(desk, "annotator", "1", Category.CRASH, FAST, Drawn([[60, 0]], seen_id=None))
    assert history(desk) == [(SLOW, True), (FAST, False)]


def test_the_driven_path_cannot_be_replaced(desk):
    with pytest.raises(LongtailError, match="the path that was driven"):
        references.save(desk, "annotator", "1", Category.EXPERT_LIKE, FAST)


def test_expert_like_can_be_drawn_until_the_driven_path_arrives(desk):
    references.save(desk, "annotator", "2", Category.EXPERT_LIKE, FAST)
    assert shown(desk, "expert_like", "2")["waypoints"] == FAST
    import_rows(desk, row("2"))
    assert shown(desk, "expert_like", "2")["waypoints"] == drive()[1]
    assert projects.status(desk)["references"] == 3


def test_a_scenario_is_offered_until_it_has_three_references(desk):
    assert tasks.to_draw(desk).next_after(None) == "1"
    references.save(desk, "annotator", "1", Category.WRONG_SPEED, FAST)
    assert tasks.to_draw(desk).next_after(None) is None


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
