import json
from functools import partial
from shlex import split

import numpy as np
import pytest

from annotator.project import Project
from annotator.work import playback
from tests.support import running
from tests.support.driven import write_poses
from tests.support.footage import write_video
from tests.support.samples import shared


@pytest.fixture
def longtail(tmp_path):
    return partial(running.longtail, cwd=tmp_path)


def as_json(result):
    return json.loads(result.stdout)


def test_a_drive_is_added_suggested_cut_and_managed(longtail, tmp_path):
    write_poses(tmp_path / "poses.csv", turns_at_s=[10])
    write_video(tmp_path / "front.mp4", np.arange(401) / 10)
    added = longtail(
        *split("drive add town --poses poses.csv --camera Front=front.mp4 --offset 1 --fov 70")
    ).stdout
    assert "route: 40.0 s, 320 m, 29 to 29 km/h; no gaps" in added
    assert "front: 401 frames of 160×96, 40.10 s at 10 Hz, offset 1 s; calibrated; no gaps" in added
    assert "t0 can lie from 4 to 34 s." in added

    (suggestion,) = as_json(longtail("drive", "suggest", "town", "--accept", "--json"))
    assert (suggestion["instruction"], suggestion["scenario_id"]) == ("turn left", "1000001")
    made = longtail(
        *split("drive cut town --at 30 --instruction park --id 007 --type rain --type 5 --split val")
    )
    assert made.stdout == "Cut scenario 007, in val.\n"
    longtail(*split("drive adjust town --pitch 2 --offset front=1.5"))
    longtail("drive", "clear", "town")
    (described,) = as_json(longtail("drive", "list", "--json"))
    assert (described["lens"]["fov_deg"], described["lens"]["pitch_deg"], described["is_cleared"]) == (
        70,
        2,
        True,
    )

    longtail("scenario", "edit", "007", "--spanish", "aparca", "--exclude", "blurred")
    assert longtail("scenario", "split", "--shares", 0, 1, 0).stdout == "train 0, val 1, test 0\n"
    (entry,) = as_json(longtail("scenario", "list", "--state", "excluded", "--json"))
    assert (entry["types"], entry["translations"], entry["at"]) == (
        ["1 heavy rain", "5 nighttime"],
        {"es": "aparca"},
        30,
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--camera front.mp4", "--camera takes NAME=VALUE"),
        ("--camera roof=front.mp4", "'roof' is none of front"),
        ("--camera front=absent.mp4", "absent.mp4"),
        ("--camera front=front.mp4 --offset rear=2", "no rear camera"),
        ("--camera front=front.mp4 --fov 500", "fov_deg"),
    ],
)
def test_a_mistake_in_adding_gets_a_sentence_and_leaves_no_project(longtail, tmp_path, options, cause):
    write_poses(tmp_path / "poses.csv")
    write_video(tmp_path / "front.mp4", np.arange(10) / 10)
    assert (
        cause
        in longtail("drive", "add", "town", "--poses", "poses.csv", *options.split(), succeeds=False).stderr
    )
    assert not (tmp_path / "longtail-project").exists()


def test_the_real_kitti_clip_gives_the_same_right_turn_from_its_frames_and_its_video(longtail, tmp_path):
    clip, suggestions = shared("kitti_odometry_00_clip"), []
    for name in ("frames", "video.mp4"):
        longtail(
            "drive",
            "add",
            name,
            "--poses",
            clip / "poses.txt",
            "--times",
            clip / "times.txt",
            "--camera",
            f"front={clip / name}",
        )
        suggestions += as_json(longtail("drive", "suggest", name, "--accept", "--json"))
    assert [(one["at"], one["instruction"]) for one in suggestions] == [
        (suggestions[0]["at"], "turn right")
    ] * 2
    project = Project.open(tmp_path / "longtail-project")
    from_frames, from_video = (playback.playback(project, one["scenario_id"])["xy_m"] for one in suggestions)
    assert from_frames == from_video
    assert from_video[-1][1] < -8


def test_the_real_dashcam_clip_is_too_short_and_the_real_gpx_has_gaps(longtail, tmp_path):
    gpx, dashcam = (
        shared("gpx_visnjan_car/around-visnjan-with-car.gpx"),
        shared("udacity_dashcam/solidWhiteRight.mp4"),
    )
    for name, video in (
        ("short", dashcam),
        ("long", write_video(tmp_path / "long.mp4", np.arange(1030) / 2)),
    ):
        added = longtail("drive", "add", name, "--poses", gpx, "--camera", f"front={video}").stdout
    assert "up to 49 s between poses" in added

    def refusal(name, at_s):
        return longtail(
            "drive", "cut", name, "--at", at_s, "--instruction", "turn left", succeeds=False
        ).stderr

    assert "footage is 8.84 s long, and a scenario spans 9 s" in refusal("short", 4)
    assert "the poses have a gap from" in refusal("long", 20)
    assert "t0 can lie from" in refusal("long", 20)
