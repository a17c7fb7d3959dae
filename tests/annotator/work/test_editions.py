"""What goes into a release, in each config."""

import dataclasses
import io
import json

import numpy as np
import pyarrow.parquet as pq
import pytest
from PIL import Image

from annotator import api
from annotator.project import Project
from annotator.speech import audio
from annotator.work import actions, answers, editions, projects, references, releases, reviews, voices
from annotator.work.asking import Slot
from annotator.work.editions import Edition
from store.errors import LongtailError
from store.vocabulary import Action, Category, Doubt, Language, Split
from tests.support.samples import (
    CATEGORIES,
    MISSING,
    NO_TRACE,
    TRACE,
    drive,
    images,
    import_files,
    import_rows,
    jpeg,
    released_rows,
    row,
    rows_of,
    wav,
)
from tests.support.takes import hear, spoken
from tests.support.team import EN, answer_all, entry_id

ZH = Language.CHINESE
TONE = np.sin(np.arange(8000) / 5).astype(np.float32) / 2
EVERYTHING = Edition(has_audio=True, has_tables=True)


def export(project, edition=EVERYTHING, name="release"):
    releases.export(project, project.folder.parent / name, edition)
    return project.folder.parent / name


def records(folder, config):
    return [
        record for path in sorted(folder.glob(f"{config}/*")) for record in pq.read_table(path).to_pylist()
    ]


def accept_all(project, author, scenario_id="1"):
    ids = [entry_id(project, Slot(author, scenario_id, EN, number)) for number in range(1, 6)]
    reviews.decide(project, "reviewer", ids, accept=True)


@pytest.fixture
def worked(either_project):
    project = either_project
    import_rows(
        project, row("1", 1, spanish=TRACE, off_road=drive(9)[1]), row("2", 1, scenario_type="1 heavy rain")
    )
    import_rows(project, row("3", 1), split="val")
    for author in ("a-real-name", "newer"):
        answer_all(project, author, "1", text=author[:1])
    accept_all(project, "a-real-name")
    actions.change(project, Slot("speaker", "2", ZH, 3, Action.SLIGHT_LEFT))
    for number in range(1, 6):
        spoken(project, Slot("speaker", "2", ZH, number), "前方有行人", sound=wav(TONE))
    answers.save(project, Slot("speaker", "2", ZH, 1), "前方有车")
    spoken(project, Slot("shy", "2", EN, 1), "half a trace", sound=wav(TONE))
    voices.share(project, "speaker", agrees=True)
    references.save(project, "annotator", "1", Category.CRASH, drive(12)[1])
    return project


def test_the_default_takes_an_accepted_trace_then_the_newest_complete_one(either_project):
    project = either_project
    import_rows(project, row("1", 1, english=TRACE))

    def chosen():
        return {reason.text.split()[0] for reason in rows_of(project)[0].traces[EN].values()}

    for author in ("older", "newer"):
        answer_all(project, author, "1", text=author)
    answers.save(project, Slot("unfinished", "1", EN, 1), "unfinished")
    spoken(project, Slot("unfinished", "1", EN, 2), "doubtful", Doubt.UNSURE)
    answers.save(project, Slot("unfinished", "1", EN, 4, Action.ACCELERATE_STRONGLY), "stale")
    assert chosen() == {"newer"}
    accept_all(project, "older")
    assert chosen() == {"older"}
    reviews.decide(
        project, "reviewer", [entry_id(project, Slot("older", "1", EN, 3))], accept=False, note="No"
    )
    assert chosen() == {"newer"}
    assert editions.summarise(project, Edition()).left_out == {
        editions.OTHER_TRACE: 5,
        editions.UNFINISHED: 5,
        editions.STALE: 1,
        editions.UNCONFIRMED: 1,
        editions.SENT_BACK: 1,
    }


def test_the_light_configs_hold_everyones_work(worked):
    folder = export(worked)
    traces = records(folder, "traces")
    assert (len(traces), len({record["author"] for record in traces})) == (21, 5)
    assert all(record["question"] and (record["action"] or record["number"] == 1) for record in traces)
    first, _, steering = [record for record in traces if record["language"] == "zh"][:3]
    assert (first["origin"], first["corrected"], first["text"]) == ("spoken", True, "前方有车")
    assert {
        key: steering[key] for key in ("action", "text_with_action", "corrected", "review", "in_default")
    } == {
        "action": "slight_left",
        "text_with_action": "（我要稍微向左转向）前方有行人",
        "corrected": False,
        "review": "unreviewed",
        "in_default": True,
    }
    assert [
        (one["trace_is_complete"], one["in_default"]) for one in traces if one["text"] == "half a trace"
    ] == [(False, False)]
    assert [(one["category"], one["mms"], one["origin"]) for one in records(folder, "references")[:3]] == [
        ("expert_like", 10, "driven"),
        ("off_road", 1, "imported"),
        ("crash", 0, "file"),
    ]


def test_audio_goes_in_only_on_request_and_from_those_who_agree(worked):
    assert records(export(worked, Edition()), "audio") == []
    takes = records(export(worked), "audio")
    assert [take["language"] for take in takes] == ["zh"] * 5
    assert audio.decode(takes[0]["audio"]["bytes"]) == pytest.approx(TONE, abs=1e-3)
    voices.share(worked, "speaker", agrees=False)
    assert not (export(worked) / "audio").exists()


def test_a_release_imports_with_nothing_lost_and_into_its_own_project_with_nothing_doubled(
    worked, tmp_path, monkeypatch
):
    first, before = export(worked), projects.status(worked)
    assert import_files(worked, first).outcomes == {"unchanged": 3}
    assert projects.status(worked) == before
    monkeypatch.delenv("LONGTAIL_DATABASE_URL", raising=False)
    report = import_files(copy := Project.open(tmp_path / "copy", create=True), first)
    assert (report.problems, report.notes) == ([], [])
    assert records(export(copy, name="second"), "traces") == records(first, "traces")
    assert (tmp_path / "second/SHA256SUMS").read_text() == (first / "SHA256SUMS").read_text()


def test_nothing_leaks_in_any_config_or_file(worked):
    import_rows(
        worked,
        row("secret", 1, english=TRACE | {"situational_awareness": "hidden"}, crash=drive(17.77)[1]),
        split="test",
    )
    before = export(worked, name="before")
    spoken(worked, Slot("speaker", "secret", ZH, 2), "hidden", sound=wav(TONE))
    references.save(worked, "annotator", "secret", Category.OFF_ROAD, drive(9)[1])
    actions.change(worked, Slot("speaker", "secret", ZH, 5, Action.SHARP_LEFT))
    folder = export(worked)
    contents = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert contents == {name: (before / name).read_bytes() for name in contents}
    withheld = released_rows(folder)["secret"]
    assert ([withheld["trajectory"][name] for name in CATEGORIES], list(withheld["reasoning"].values())) == (
        [MISSING] * 5,
        [NO_TRACE] * 3,
    )

    hear(worked, spoken(worked, Slot("shy", "3", EN, 1), "words"), "words", model="/home/a-real-name/whisper")
    folder = export(worked)
    decoded = repr([records(folder, config) for config in ("data", "traces", "references", "audio")])
    everything = decoded.encode() + b"".join(
        path.name.encode() + path.read_bytes() for path in folder.rglob("*") if path.is_file()
    )
    assert b"half a trace" in everything
    for secret in ("a-real-name", 'speaker"', "hidden", "17.77", "secret-route", str(folder.parent)):
        assert secret.encode() not in everything


def test_the_withheld_truth_goes_to_its_own_folder_and_scores_as_the_project_does(project):
    import_rows(project, row("open", 1))
    import_rows(project, row("secret", 1, english=TRACE, crash=drive(12)[1]), split="test")
    truth, release = export(project, Edition(is_truth=True), "truth"), export(project)
    (only,) = released_rows(truth).values()
    assert (only["reasoning"]["english"], only["frames_camera_front"]) == (TRACE, [])
    predictions = [{"scenario_id": "secret", "future_trajectory": drive(11.9)[1]}]
    assert api.score(truth, predictions) == api.score(project.folder, predictions)
    for edition, folder in (
        (Edition(is_truth=True), release),
        (Edition(is_truth=True), release / "inside"),
        (Edition(), truth),
    ):
        with pytest.raises(LongtailError, match=r"never share a folder|inside a release"):
            releases.export(project, folder, edition)


@pytest.mark.parametrize(
    ("edition", "ids", "answer_count", "reference_count"),
    [
        (Edition(splits=(Split.VAL,)), ["3"], 0, 1),
        (Edition(types=("1 heavy rain",)), ["2"], 6, 1),
        (Edition(languages=(EN,)), ["1", "2", "3"], 11, 5),
        (Edition(is_reviewed_only=True), ["1", "2", "3"], 10, 4),
    ],
)
def test_a_subset_holds_what_its_summary_counts(worked, edition, ids, answer_count, reference_count):
    folder, tallies = export(worked, edition), editions.summarise(worked, edition).splits.values()
    traces = records(folder, "traces")
    assert (list(released_rows(folder)), len(traces), len(records(folder, "references"))) == (
        ids,
        answer_count,
        reference_count,
    )
    assert sum(tally.references for tally in tallies) == reference_count
    assert sum(tally.answers.total() for tally in tallies) == sum(record["in_default"] for record in traces)


def test_smaller_images_come_with_their_calibration(project):
    import_rows(project, row("1", frames_camera_front=images([jpeg("front", (3504, 2272))])))
    whole, small = export(project, Edition(), "whole"), export(project, Edition(width_px=500))
    frames = released_rows(small)["1"]
    assert frames["frames_camera_rear"] == released_rows(whole)["1"]["frames_camera_rear"]
    size_px = Image.open(io.BytesIO(frames["frames_camera_front"][0]["bytes"])).size
    cameras = [
        json.loads((one / "release.json").read_text())["origins"][0]["rig"]["cameras"]["front"]
        for one in (whole, small)
    ]
    assert tuple(cameras[1]["image_size"]) == size_px == (500, 324)
    shares = [(np.array(camera["K"]) @ [0.3, -0.2, 1])[:2] / camera["image_size"] for camera in cameras]
    assert shares[1] == pytest.approx(shares[0])


def test_a_release_is_of_one_moment_while_people_work(worked, tmp_path):
    def work(_done, _total):
        answer_all(worked, "late", "3", text="too late")

    releases.export(worked, tmp_path / "busy", on_progress=work)
    assert "too late" not in repr(records(tmp_path / "busy", "traces") + records(tmp_path / "busy", "data"))


def test_the_projects_licence_joins_those_of_its_sources(project, tmp_path):
    import_rows(project, row())
    settings = project.settings.model_copy(
        update={"licence": "CC BY 4.0", "title": "*Rain* & {snow}", "authors": ["The lab"]}
    )
    card = (export(dataclasses.replace(project, settings=settings)) / "README.md").read_text()
    assert "license:\n- cc-by-4.0\n- cc-by-nc-4.0\n" in card
    assert "# \\*Rain\\* \\& {snow}" in card
    assert "title = {*Rain* \\& snow},\n  author = {The lab}" in card
    assert (
        "CC BY 4.0"
        in import_files(Project.open(tmp_path / "copy", create=True), tmp_path / "release").notes[0]
    )
