import io
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from annotator.driving.cameras import Lens
from annotator.work import (
    answers,
    asking,
    cutting,
    drive_intake,
    drives,
    editions,
    playback,
    recutting,
    releases,
)
from annotator.work.asking import Slot
from store.errors import LongtailError
from store.vocabulary import Camera, Language, Split
from tests.support import filmed
from tests.support.driven import add_drive, frames_of, write_poses
from tests.support.footage import numbered, shown_number, shown_time_s, write_folder, write_video
from tests.support.samples import released_rows, released_texts, rows_of, summary_of

STEPS_S = np.arange(-20, 26) / 5
EPOCH_S = 1_630_597_330


def cut(project, at_s, name="drive", **options):
    return cutting.cut(project, name, at_s, "drive straight on", **options).scenario_id


def shown_times_s(project, scenario_id, camera=Camera.FRONT):
    return np.array([shown_time_s(frame) for frame in frames_of(project, scenario_id, camera)])


def add_folder(project, folder, poses, **options):
    request = drive_intake.Request("drive", poses, {Camera.FRONT: folder}, **options)
    drive_intake.store(project, drive_intake.read(request))


@pytest.mark.parametrize(
    "times_s",
    [
        *(np.arange(20 * fps) / fps for fps in (10, 25, 30_000 / 1001)),
        np.r_[0, np.random.default_rng(0).uniform(0.02, 0.12, 300).cumsum()],
    ],
    ids=["10", "25", "29.97", "variable"],
)
def test_each_step_takes_the_frame_nearest_in_time(project, times_s):
    add_drive(project, times_s=times_s)
    nearest_s = times_s[np.abs(times_s - (7.33 + STEPS_S[:, None])).argmin(axis=1)]
    assert shown_times_s(project, cut(project, 7.33)) == pytest.approx(nearest_s, abs=0.001)


def test_each_camera_has_its_own_offset_from_the_poses(either_project):
    offsets_s = {Camera.FRONT: 5, Camera.REAR: 3}
    add_drive(either_project, cameras=offsets_s, offsets_s=offsets_s, poses={"turns_at_s": [15]})
    scenario_id = cut(either_project, 10)
    assert [shown_times_s(either_project, scenario_id, camera)[20] for camera in offsets_s] == [10, 12]
    track_m = np.array(playback.playback(either_project, scenario_id)["xy_m"])
    assert track_m[[0, 20, 45]] == pytest.approx(np.array([[-32, 0], [0, 0], [20.4, 28.4]]), abs=1)
    assert asking.list_questions(either_project, scenario_id, Language.ENGLISH)[2].action == "sharp_left"


@pytest.mark.parametrize("source", ["one a pose", "fps", "times file", "names"])
def test_a_folders_images_get_their_times(project, tmp_path, source):
    poses, folder, options = write_poses(tmp_path / "poses.csv", 12, epoch_s=EPOCH_S), tmp_path / "images", {}
    write_folder(folder, 121 if source == "one a pose" else 110)
    if source == "fps":
        options = {"fps": 10}
    elif source == "times file":
        np.savetxt(tmp_path / "times.txt", np.arange(110) / 10)
        options = {"times": tmp_path / "times.txt"}
    elif source == "names":
        for number in range(110):
            (folder / f"frame{number}.jpg").rename(folder / f"{EPOCH_S * 10**6 + (5 + number) * 10**5}.jpg")
    add_folder(project, folder, poses, **options)
    assert list(map(shown_number, frames_of(project, cut(project, 5)))) == list(range(10, 101, 2))
    offset_s = drives.describe(project, "drive")["cameras"]["front"]["offset_s"]
    assert offset_s == pytest.approx(0.5 if source == "names" else 0, abs=1e-3)


def test_a_folder_without_times_says_how_to_give_them(project, tmp_path):
    with pytest.raises(
        LongtailError, match=r"images: its 7 images have no times, as there are 401 poses.*--fps"
    ):
        add_folder(project, write_folder(tmp_path / "images", 7), write_poses(tmp_path / "poses.csv"))


@pytest.mark.parametrize(
    ("at_s", "cause"),
    [
        (
            3.9,
            "4 s of past, and .* frames begin at 0.0 s. t0 can lie from 4 to 5 s, or from 17 to 20 s",
        ),
        (8, "the front camera's frames have a gap from 10.0 to 13.0 s"),
        (
            23,
            "poses have a gap from 25.0 to 30.0 s. t0 can lie from 17 to 20 s, or from 34 to 35 s, among",
        ),
        (35.1, "5 s of future, and the front camera's frames end at 40.0 s"),
        (float("nan"), "must be a number"),
    ],
)
def test_a_cut_across_a_gap_or_an_end_is_refused_with_what_would_work(project, at_s, cause):
    add_drive(project, times_s=np.r_[0:101, 130:401] / 10, poses={"without_s": (25, 30)})
    with pytest.raises(LongtailError, match=cause):
        cut(project, at_s)
    assert [
        cut(project, end_s) for span in drives.describe(project, "drive")["allowed_s"] for end_s in span
    ] == [str(number) for number in range(1_000_001, 1_000_007)]


def test_repeating_a_cut_changes_nothing_and_an_id_is_not_reused(project):
    add_drive(project)
    assert cut(project, 10, scenario_id="007") == cut(project, 10) == "007"
    with pytest.raises(LongtailError, match="has a scenario '007' already"):
        cut(project, 30, scenario_id="007")


def test_overlapping_cuts_share_a_split_even_if_the_recording_is_added_twice(either_project):
    request = add_drive(either_project)
    drive_intake.store(either_project, drive_intake.read(replace(request, name="again")))
    cut(either_project, 10, split=Split.VAL)
    cut(either_project, 26)
    assert cutting.cut(either_project, "again", 5, "turn left").split is Split.VAL
    for at_s, name, split in [(14, "drive", Split.TEST), (14, "again", Split.TRAIN), (18, "drive", None)]:
        with pytest.raises(LongtailError, match=r"overlaps scenario 100000. in val.*must share a split"):
            cut(either_project, at_s, name, split=split)
    assert set(summary_of(either_project).split_of) == {"1000001", "1000002", "1000003"}


def test_a_withheld_future_is_not_released_as_another_cuts_past(project):
    add_drive(project)
    first, _, apart = (cut(project, at_s, split=Split.TEST) for at_s in (10, 15, 20))
    summary = summary_of(project)
    assert (set(summary.split_of), summary.left_out[editions.REVEALING]) == ({first, apart}, 1)


def test_a_release_has_the_shown_past_and_no_place_time_or_name(project, tmp_path, load_dataset):
    folder, tags = tmp_path / "secret-street", Image.Exif()
    folder.mkdir()
    tags[0x0132] = "2021:09:02 11:42:00"
    tags.get_ifd(0x8825)[2] = (43.0, 47.0, 0.0)
    for number in range(121):
        numbered(number).save(folder / f"{number}.jpg", exif=tags)
    request = drive_intake.Request(
        "secret-drive", write_poses(tmp_path / "secret.csv", 12, epoch_s=EPOCH_S), {Camera.REAR: folder}
    )
    drive_intake.store(project, drive_intake.read(request))
    scenario_id = cut(project, 6, "secret-drive")
    releases.export(project, tmp_path / "release")

    row = released_rows(tmp_path / "release")[scenario_id]
    released = [image["bytes"] for image in row.pop("frames_camera_rear")]
    assert released == frames_of(project, scenario_id, Camera.REAR)[:21]
    last = Image.open(io.BytesIO(released[-1]))
    assert (last.tobytes(), dict(last.getexif())) == (Image.open(folder / "60.jpg").tobytes(), {})
    texts = [
        json.dumps(row),
        *((tmp_path / "release" / name).read_text() for name in ("README.md", "release.json")),
    ]
    assert not [word for word in ("secret", "6234", "48488", "16305", "2021") if word in " ".join(texts)]
    assert load_dataset(tmp_path / "release")["train"][0]["frames_camera_front"] == []


def test_a_lens_puts_the_road_where_its_figures_say(project):
    add_drive(project)
    scenario_id = cut(project, 10)
    assert playback.playback(project, scenario_id)["image_from_road"] is None
    recutting.adjust(project, "drive", {}, Lens(fov_deg=90, height_m=2, pitch_deg=np.degrees(np.arctan(0.1))))
    u, v, depth = np.array(playback.playback(project, scenario_id)["image_from_road"][20]) @ [20, 10, 0, 1]
    assert (u / depth, v / depth) == pytest.approx((0.5 - 5 / np.hypot(20, 2), 0.5), abs=1e-4)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"image_size": [1600, 960]}, None),
        ({"image_size": [1600, 1200]}, "another shape, 160×96"),
        ({"R": [[0, 1, 0], [0, 0, -1], [1, 0, 0]]}, "R of front is not a rotation"),
        ({"R": [[0, -2, 0], [0, 0, -0.5], [1, 0, 0]]}, "R of front is not a rotation"),
        ({"K": [[800, 0, 0], [0, 800, 0], [800, 480, 1]]}, "K of front is not"),  # as MATLAB has it
        ({"K": [[0.5, 0, 0.5], [0, 0.8, 0.5], [0, 0, 1]]}, "K of front is not"),
        ({"t": [0, 1650, 0]}, "t of front .* must be in metres"),
        ({"t": [0, 0]}, r"not a rig file \(cameras.front.t"),
    ],
)
def test_a_rig_file_is_scaled_to_the_frames_or_refused(project, tmp_path, changes, cause):
    front = {
        "K": [[800, 0, 800], [0, 800, 480], [0, 0, 1]],
        "R": filmed.ALONG_CAMERA,
        "t": [0, 0, 0],
    } | changes
    (tmp_path / "rig.json").write_text(json.dumps({"cameras": {"front": front, "rear": front}}), "utf-16")
    if cause:
        with pytest.raises(LongtailError, match=rf"rig\.json: .*{cause}"):
            add_drive(project, rig=tmp_path / "rig.json")
        return
    add_drive(project, rig=tmp_path / "rig.json")
    cut(project, 10)
    scaled = front | {"K": [[80, 0, 80], [0, 80, 48], [0, 0, 1]], "image_size": [160, 96]}
    assert rows_of(project)[0].rig == {"cameras": {"front": scaled}}


def test_new_offsets_move_only_the_cuts_without_work(either_project):
    add_drive(either_project, cameras=[Camera.FRONT, Camera.REAR], poses={"turns_at_s": [12, 32]})
    answered, untouched = cut(either_project, 6), cut(either_project, 26)
    answers.save(either_project, Slot("expert", answered, Language.ENGLISH, 3), "to stay in lane")
    outcome = recutting.adjust(either_project, "drive", {Camera.FRONT: 6})
    assert outcome.startswith("Saved. Scenarios cut again: 1. Scenarios that keep their earlier timing")
    assert [
        asking.list_questions(either_project, id_, Language.ENGLISH)[2].action
        for id_ in (answered, untouched)
    ] == ["straight", "sharp_left"]
    assert [
        shown_times_s(either_project, untouched, camera)[20] for camera in (Camera.FRONT, Camera.REAR)
    ] == [26, 32]


def test_an_offset_that_would_join_two_splits_moves_nothing_and_leaves_no_frames_behind(project):
    add_drive(project, "other", np.arange(400) / 10)
    add_drive(project, cameras=[Camera.FRONT, Camera.REAR])
    cut(project, 10, "other", split=Split.VAL)
    scenario_id, stored = cut(project, 25), set(project.folder.glob("frames/*/*"))
    assert "keep their earlier timing" in recutting.adjust(project, "drive", {Camera.FRONT: -14.9})
    assert shown_times_s(project, scenario_id, Camera.REAR)[20] == 25
    assert set(project.folder.glob("frames/*/*")) == stored


def test_anonymised_frames_replace_the_old_ones_everywhere_and_answers_stay(either_project, tmp_path):
    project = either_project
    add_drive(project)
    scenario_id = cut(project, 10)
    answers.save(project, Slot("expert", scenario_id, Language.ENGLISH, 1), "a face")
    old = set(frames_of(project, scenario_id))
    drives.clear(project, "drive", is_cleared=True)
    with pytest.raises(
        LongtailError, match=r"short\.mp4: has 400 frames of 160×96, but the front camera has 401"
    ):
        recutting.replace_frames(
            project, "drive", {Camera.FRONT: write_video(tmp_path / "short.mp4", np.arange(400) / 10)}
        )

    assert (
        recutting.replace_frames(project, "drive", {Camera.FRONT: write_folder(tmp_path / "blurred", 401)})
        == 1
    )
    assert [shown_number(frames_of(project, id_)[20]) for id_ in (scenario_id, cut(project, 30))] == [
        100,
        300,
    ]
    assert not drives.describe(project, "drive")["is_cleared"]
    assert not old & {path.read_bytes() for path in project.folder.glob("frames/*/*")}
    assert released_texts(project)["en", 1] == "a face"


def test_a_cut_that_races_a_replacement_does_not_store_the_old_frames(project, tmp_path, monkeypatch):
    add_drive(project)
    store_frames = cutting.store_frames

    def replace_meanwhile(*arguments):
        recutting.replace_frames(project, "drive", {Camera.FRONT: write_folder(tmp_path / "blurred", 401)})
        return store_frames(*arguments)

    monkeypatch.setattr(cutting, "store_frames", replace_meanwhile)
    with pytest.raises(LongtailError, match="changed meanwhile"):
        cut(project, 10)
    assert set(summary_of(project).split_of) == set()
    assert list(project.folder.glob("frames/*/*")) == []


def test_suggestions_are_on_the_footages_clock_and_know_their_cuts(project):
    add_drive(project, offsets_s={Camera.FRONT: 3}, poses={"turns_at_s": [15, 38]})
    (suggestion,) = drives.suggest(project, "drive")[:1]
    assert (suggestion["instruction"], suggestion["scenario_id"]) == ("turn left", None)
    assert 9.5 <= suggestion["at"] <= 12.5
    scenario_id = cut(project, suggestion["at"])
    assert drives.suggest(project, "drive")[0]["scenario_id"] == scenario_id


def test_a_drive_is_cleared_and_is_removed_only_while_uncut(either_project):
    for name in ("drive", "mistake"):
        request = add_drive(either_project, name)
    with pytest.raises(LongtailError, match="has a drive 'mistake' already"):
        drive_intake.store(either_project, drive_intake.read(request))
    cut(either_project, 10)
    drives.clear(either_project, "drive", is_cleared=True)
    drives.remove(either_project, "mistake")
    with pytest.raises(LongtailError, match="have been cut"):
        drives.remove(either_project, "drive")
    assert [drives.describe(either_project, name)["is_cleared"] for name in drives.names(either_project)] == [
        True
    ]


def test_a_real_drive_never_joins_the_demo(demo):
    with pytest.raises(LongtailError, match="never share a project"):
        add_drive(demo)
