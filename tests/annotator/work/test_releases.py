import pytest
from sqlmodel import select

from annotator.project import Project
from annotator.work import answers, releases
from annotator.work.asking import Slot
from store import scenarios
from store.errors import LongtailError
from store.tables import Scenario
from store.vocabulary import Language
from tests.support import samples
from tests.support.samples import MISSING, NO_TRACE, TRACE, drive, import_rows, released_rows, row, rows_of

EN = Language.ENGLISH


def export(project, name="release"):
    releases.export(project, project.folder.parent / name)
    return project.folder.parent / name


def without_paths(source):
    frames = {
        name: [image["bytes"] for image in source[name]] for name in source if name.startswith("frames")
    }
    return {name: value for name, value in source.items() if name != "scenario_types"} | frames


def all_bytes(folder):
    return b"".join(path.name.encode() + path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_import_then_export_gives_the_same_frames_trajectories_and_texts(either_project):
    odd = NO_TRACE | {
        "situational_awareness": "  前方有行人。\r\n=1+1 <b> ",
        "steering_first_3s": "An action without its reason",
        "reason_acceleration_last_2s": "a reason without its action",
    }
    rows = [
        row("0000001", 22, english=TRACE, chinese=odd, crash=drive(12.3456)[1]),
        row(
            "../ñ 2",
            20,
            english=odd,
            spanish=TRACE | {"steering_last_2s": "volantazo"},
            frames_camera_rear=[],
        ),
        row("0000003", expert_like=MISSING, english=TRACE, driving_instruction=" Follow the Tram. "),
    ]
    assert import_rows(either_project, *rows).problems == []
    found = released_rows(export(either_project))
    assert [without_paths(found[source["scenario_id"]]) for source in rows] == list(map(without_paths, rows))


def test_real_trajectories_pass_through_unchanged(project):
    rows = [samples.real_row(record) for record in samples.real_records() if len(record["crash"]) != 46]
    import_rows(project, *rows, split="val")
    assert list(map(without_paths, released_rows(export(project)).values())) == list(map(without_paths, rows))


def test_a_release_imports_with_its_own_rig_and_source(demo, tmp_path):
    answers.save(demo, Slot("expert", "demo-1", Language.CHINESE, 3), "为了超车")
    first, copy = export(demo), Project.open(tmp_path / "copy", create=True)
    report = samples.import_files(copy, first)
    assert (report.problems, report.notes) == ([], [])
    assert all_bytes(export(copy, "second")) == all_bytes(first)
    with demo.database.reading() as original, copy.database.reading() as session:
        assert session.exec(select(Scenario)).first().rig == scenarios.get(original, "demo-1").rig


def test_a_release_has_no_frame_after_t0(demo):
    frames = released_rows(export(demo))["demo-1"]["frames_camera_front"]
    with demo.database.reading() as session:
        past = scenarios.clips(session, "demo-1")["front"].past
    assert [image["bytes"] for image in frames] == [demo.frames.path(name).read_bytes() for name in past]


def test_a_persons_complete_trace_goes_before_an_imported_one(project):
    import_rows(project, row(english=TRACE))
    for number in range(1, 6):
        assert rows_of(project)[0].traces[EN][1].text == TRACE["situational_awareness"]
        answers.save(project, Slot("expert", "0000001", EN, number), "mine")
    assert rows_of(project)[0].traces[EN][1].text == "mine"


def test_an_empty_project_or_a_lost_frame_stops_the_export(project, tmp_path):
    with pytest.raises(LongtailError, match="no scenarios"):
        export(project)
    import_rows(project, row())
    next(project.folder.glob("frames/*/*")).unlink()
    with pytest.raises(LongtailError, match="frame of scenario 0000001 is missing"):
        export(project)
    assert not (tmp_path / "release").exists()
