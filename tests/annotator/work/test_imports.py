import shutil
from types import SimpleNamespace

import numpy as np
import pyarrow.parquet as pq
import pytest
from sqlmodel import select

from annotator.project import Project
from annotator.work import answers, asking, imports, playback, projects, references, releases, tasks
from annotator.work.asking import Slot
from store import disk, scenarios
from store.errors import LongtailError
from store.tables import Scenario
from store.vocabulary import Category, Language, Work
from tests.support import samples
from tests.support.samples import (
    MISSING,
    NO_TRACE,
    TRACE,
    drive,
    images,
    import_rows,
    jpeg,
    row,
    rows_of,
    write,
)

EN = Language.ENGLISH


def stored(project):
    with project.database.reading() as session:
        return {scenario.id: scenario for scenario in session.exec(select(Scenario))}


def released(project, scenario_id="0000001"):
    return next(found for found in rows_of(project) if found.scenario_id == scenario_id)


def action_codes(project):
    return [question.action for question in asking.list_questions(project, "0000001", EN)[1:]]


def test_all_real_records_come_in_with_their_references(either_project):
    records = samples.real_records()
    report = import_rows(either_project, *map(samples.real_row, records), split="val")
    assert (report.problems, report.outcomes["new"]) == ([], 24)
    expected = sum(record[name] != MISSING for record in records for name in samples.CATEGORIES)
    assert projects.status(either_project)["references"] == expected
    crash_with_past_and_z = records[2]["crash"]
    assert released(either_project, "0000902").references["crash"] == [
        p[:2] for p in crash_with_past_and_z[-25:]
    ]
    assert released(either_project, "0000901").past[0][0] < -100


def test_the_warming_filter_does_not_show_as_speed(project):
    import_rows(project, samples.real_row(samples.real_records()[1]))
    assert min(playback.playback(project, "0000901")["curves"]["speed_kmh"]) > 100


def test_a_dataset_folder_gives_every_split_but_not_its_other_frames(project, tmp_path):
    names = {"1": "train", "2": "val", "3": "test", "4": "validation", "5": "train_raw", "6": "val_future"}
    for scenario_id, name in names.items():
        write(tmp_path / f"set/data/{name}-00000-of-00001.parquet", [row(scenario_id)])
    write(tmp_path / "set/default/val/0000.parquet", [row("7")])
    write(tmp_path / "set/.cache/train-00000-of-00001.parquet", [row("8")])
    report = samples.import_files(project, tmp_path / "set")
    splits = {scenario_id: scenario.split for scenario_id, scenario in stored(project).items()}
    assert splits == {"1": "train", "2": "val", "3": "test", "4": "val", "7": "val"}
    assert report.problems == []
    assert sum("Skipped" in note for note in report.notes) == 2


def test_a_bare_parquet_is_taken_for_kitscenes_and_the_import_says_so(project, tmp_path):
    notes = " ".join(samples.import_files(project, write(tmp_path / "mine.parquet", [row()])).notes)
    assert "KITScenes rig and CC BY-NC 4.0" in notes
    assert "mine.parquet names no split" in notes
    assert stored(project)["0000001"].source["licence"] == "cc-by-nc-4.0"


@pytest.mark.parametrize("count", [20, 21, 22])
def test_the_last_frame_is_t0_however_many_there_are(project, count):
    import_rows(project, row(frame_count=count))
    shown = playback.playback(project, "0000001")["frames"]["front"]
    assert project.frames.path(shown[20]).read_bytes() == jpeg(f"0000001 front {count - 1}")
    assert set(shown[20:]) == {shown[20]} != {shown[19]}
    assert len(released(project).frames["front"]) == count


def test_rows_may_share_a_row_group_and_have_extra_columns_and_nulls(project, tmp_path):
    rows = [row("1", extra=1, english=TRACE), row("2", extra=2, english=None, crash=None, scenario_type=None)]
    report = samples.import_files(project, write(tmp_path / "train.parquet", rows, row_group_size=100))
    assert (report.problems, report.outcomes["new"]) == ([], 2)
    assert stored(project)["2"].types == ["0 specifically selected"]


def with_point(points, value):
    return [*points[:6], value, *points[7:]]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"past": with_point(drive()[0], [np.nan, 0])}, "trajectory.past holds NaN or infinity at point 7"),
        ({"crash": with_point(drive()[1], [None, 0])}, "trajectory.crash must be a list of 25"),
        ({"off_road": with_point(drive()[1], [5e5, 0])}, "must be in metres"),
        ({"expert_like": drive()[1][:24]}, "has 24 points instead of 25"),
        ({"past": MISSING}, "trajectory.past is missing"),
        (
            {"frames_camera_rear": images([jpeg("a"), b"not a picture"])},
            "frame 2 of camera rear is not a readable",
        ),
        ({"frames_camera_rear": images([jpeg("a", (900, 600))[:9000]])}, "frame 1 of camera rear is damaged"),
        ({"frames_camera_rear": images([jpeg("a", (400, 300))[:4000]])}, "frame 1 of camera rear is damaged"),
        ({"frames_camera_rear": images([None])}, "frames_camera_rear.0.bytes"),
        ({"frames_camera_rear": images([jpeg("a")] * 65)}, "at most 64"),
        ({"frames_camera_front": images([jpeg("a", (3200, 2200))])}, "uncorrected 3200×2200 frames"),
        ({"scenario_type": "9 hail"}, "'9 hail' is none of"),
        ({"driving_instruction": None}, "driving_instruction"),
    ],
)
def test_a_bad_row_is_named_and_leaves_nothing_while_the_good_ones_stay(project, fault, cause):
    (problem,) = import_rows(project, row("1"), row("2", **fault), row("3")).problems
    assert "train-00000-of-00001.parquet, row 2 (scenario 2): " in problem
    assert cause in problem
    assert set(stored(project)) == {"1", "3"}
    assert len(list(project.folder.glob("frames/*/*"))) == 2 * 6 * 2


def test_bad_files_are_named_while_the_good_one_is_kept(project, tmp_path):
    good = write(tmp_path / "train-good.parquet", [row()])
    (tmp_path / "cut.parquet").write_bytes(good.read_bytes()[:5000])
    (tmp_path / "empty").mkdir()
    write(tmp_path / "other.parquet", [{"scenario_id": "1", "text": "hello"}])
    write(tmp_path / "numbers.parquet", [row(7)])
    write(tmp_path / "train_raw-0.parquet", [row("8")])
    causes = {
        "empty": "no parquet files",
        "cut.parquet": "truncated",
        "other.parquet": "lacks the columns driving_instruction",
        "absent.parquet": "no such file",
        "train_raw-0.parquet": "uncorrected frames",
        "numbers.parquet": "scenario_id: Input should be a valid string",
    }
    report = samples.import_files(project, *(tmp_path / name for name in causes), good)
    for problem, (name, cause) in zip(report.problems, causes.items(), strict=True):
        assert problem.startswith(str(tmp_path / name))
        assert cause in problem
    assert set(stored(project)) == {"0000001"}


def test_damage_inside_a_file_costs_only_its_rows(project, tmp_path):
    path = write(tmp_path / "train.parquet", [row("1"), row("2"), row("3")])
    with path.open("r+b") as file:
        file.seek(pq.read_metadata(path).row_group(1).column(3).data_page_offset)
        file.write(b"\xff" * 64)
    (problem,) = samples.import_files(project, path).problems
    assert "row 2: the file is damaged here" in problem
    assert set(stored(project)) == {"1", "3"}


@pytest.fixture
def release(project, tmp_path):
    import_rows(project, row(frame_count=1))
    releases.export(project, tmp_path / "release")
    return tmp_path / "release"


@pytest.mark.parametrize(
    ("sound", "faulty", "cause"),
    [
        ('"unsettled_steps": 8', '"unsettled_steps": 99', "unsettled_steps is not between 0 and 20"),
        ("1841.0", "1e308", "K of front is not"),
    ],
)
def test_a_manifest_that_no_page_could_show_is_refused(project, release, sound, faulty, cause):
    path = release / "release.json"
    path.write_text(path.read_text().replace(sound, faulty))
    (problem,) = samples.import_files(project, release).problems
    assert f"{path}: {cause}" in problem


def test_a_side_file_of_another_shape_is_named(project, release):
    path = write(release / "audio/train-00000-of-00001.parquet", [{"scenario_id": ["0000001"]}])
    (problem,) = samples.import_files(project, release).problems
    assert f"{path} beside it is damaged" in problem


def test_an_interrupted_import_resumes(either_project, tmp_path):
    path = write(tmp_path / "train.parquet", [row(str(n), 1, english=TRACE) for n in range(6)])

    def interrupt(done, _total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imports.run(either_project, imports.find([path], imports.Report()), imports.Report(), None, interrupt)
    kept = len(stored(either_project))
    assert 2 <= kept < 6  # rows that were under way are finished
    assert samples.import_files(either_project, path).outcomes == {"unchanged": kept, "new": 6 - kept}
    assert projects.status(either_project) == {
        "scenarios": 6,
        "answers": 30,
        "references": 6,
        "takes_waiting": 0,
    }


def test_importing_again_fills_frames_futures_and_answers(either_project):
    begun = NO_TRACE | {"situational_awareness": "Earlier words.", "steering_first_3s": "steer straight"}
    import_rows(either_project, row(frames_camera_rear=[], expert_like=MISSING, english=begun))
    assert tasks.Tasks(either_project, "expert", Work.SPANISH).next_after(None) is None
    report = import_rows(either_project, row(crash=drive(12)[1], english=TRACE))
    assert report.added == {"frames": 2, "futures": 1, "references": 1, "answers": 4}
    assert tasks.Tasks(either_project, "expert", Work.SPANISH).next_after(None) == "0000001"
    trace = released(either_project).traces[EN]
    assert (trace[1].text, trace[3].text) == ("Earlier words.", "to stay in my lane")


def test_importing_again_restores_lost_frame_files_and_replaces_none(project):
    import_rows(project, row())
    shutil.rmtree(project.folder / "frames")
    assert import_rows(project, row()).added == {"frames": 12}
    assert import_rows(project, row(frames_camera_front=images([jpeg("other")]))).added == {}
    assert project.frames.path(released(project).frames["front"][0]).read_bytes() == jpeg("0000001 front 0")


def test_importing_again_never_replaces_peoples_work(either_project):
    import_rows(either_project, row())
    answers.save(either_project, Slot("expert", "0000001", EN, 2), "my own reason")
    references.save(either_project, "annotator", "0000001", Category.CRASH, drive(15)[1])
    disputing = TRACE | {"acceleration_first_3s": "accelerate strongly"}
    report = import_rows(either_project, row(crash=drive(12)[1], english=disputing, spanish=TRACE))
    result = released(either_project)
    assert [(one["action"], one["text"]) for one in result.records["traces"] if one["language"] is EN] == [
        ("maintain", "my own reason")
    ]
    assert result.references[Category.CRASH] == drive(15)[1]
    assert len(result.traces[Language.SPANISH]) == 5
    assert "someone here has answered in their language: 1" in report.notes[-1]


@pytest.mark.parametrize(
    ("other", "split", "cause"),
    [({"past": drive(11)[0]}, "train", "another past"), ({}, "test", "the train split")],
)
def test_the_same_id_with_another_past_or_split_is_a_named_conflict(project, other, split, cause):
    import_rows(project, row())
    (problem,) = import_rows(project, row(english=TRACE, **other), split=split).problems
    assert "(scenario 0000001): conflict" in problem
    assert cause in problem
    assert projects.status(project)["answers"] == 0


def test_a_known_imported_phrase_decides_the_action_and_an_unknown_one_does_not(project):
    trace = TRACE | {"acceleration_first_3s": "Decelerate slightly", "steering_last_2s": "wiggle"}
    import_rows(project, row(english=trace))
    assert action_codes(project) == ["decelerate_slightly", "straight", "maintain", "straight"]


def test_new_thresholds_touch_only_unanswered_scenarios(either_project, monkeypatch):
    import_rows(either_project, *(row(name, expert_like=drive(10, 0.6)[1]) for name in ("answered", "fresh")))
    answers.save(either_project, Slot("expert", "answered", EN, 1), "A free road.")
    monkeypatch.setenv("LONGTAIL_THRESHOLDS__SLIGHT_ACCELERATION_MPS2", "1")
    with projects.open_project(either_project.folder).database.reading() as session:
        assert scenarios.actions(session, "answered")[2] == "accelerate_slightly"
        assert scenarios.actions(session, "fresh")[2] == "maintain"


def test_free_space_is_checked_first_and_only_for_what_is_missing(project, tmp_path, monkeypatch):
    path = write(tmp_path / "train.parquet", [row()])
    samples.import_files(project, path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=disk.RESERVE_BYTES + 100))
    assert samples.import_files(project, path).outcomes == {"unchanged": 1}
    other = Project.open(tmp_path / "other", create=True)
    with pytest.raises(LongtailError, match="GB are free"):
        samples.import_files(other, path)
    assert stored(other) == {}
