import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from annotator.driving.cameras import Calibration
from annotator.driving.kinematics import Track
from annotator.scenarios.mosaic import Area
from annotator.work import playback, roads
from store.vocabulary import Camera
from tests.support import filmed
from tests.support.samples import drive, import_rows, row

PX_PER_M = 10


def from_above(project, scenario_id, top_left_m, size_m):
    area = Area(
        top_left_m=top_left_m, px_per_m=[PX_PER_M] * 2, size_px=[round(side * PX_PER_M) for side in size_m]
    )
    return np.asarray(Image.open(io.BytesIO(roads.picture(project, scenario_id, area))).convert("L"), float)


def add_marked_road(project, track, marks_m, *, has_future_frames):
    """A grey road with white squares of a metre, filmed from the car."""
    front, frames = Calibration.in_rig(filmed.LEVEL_RIG, Camera.FRONT, 0), []
    for step in range(46):
        frame = Image.new("RGB", (800, 500), "#444")
        for mark_m in marks_m:
            corners_m = np.add(mark_m, [[0.5, 0.5], [0.5, -0.5], [-0.5, -0.5], [-0.5, 0.5]])
            u, v, depth = (
                front.image_from_road_at(Track.through(*track), step) @ np.c_[corners_m, [0] * 4, [1] * 4].T
            )
            if depth.min() > 1:
                ImageDraw.Draw(frame).polygon(
                    list(zip(800 * u / depth, 500 * v / depth, strict=True)), "white"
                )
        frame.save(file := io.BytesIO(), "PNG")
        frames.append(file.getvalue())
    future = {Camera.FRONT: frames[21:]} if has_future_frames else {}
    filmed.add(project, "1", track, filmed.LEVEL_RIG, {Camera.FRONT: frames[:21]}, future)


def mark_near(project, x_m, y_m):
    """Its middle, and its length."""
    rows, columns = np.nonzero(from_above(project, "1", (x_m + 10, y_m + 2), (4, 20)) > 170)
    middle_m = x_m + 10 - (rows.mean() + 0.5) / PX_PER_M, y_m + 2 - (columns.mean() + 0.5) / PX_PER_M
    return middle_m, np.ptp(rows) / PX_PER_M


@pytest.mark.parametrize("mark_m", [(6, 2), (-6, -2), (24, 14)], ids=["t0", "past", "future, round a bend"])
def test_a_mark_on_the_road_appears_where_it_is(project, mark_m):
    add_marked_road(project, drive(8, 0, 12), [mark_m], has_future_frames=True)
    assert mark_near(project, *mark_m)[0] == pytest.approx(mark_m, abs=0.25)


@pytest.mark.parametrize(("has_future_frames", "is_sharp"), [(True, True), (False, False)])
def test_future_frames_sharpen_the_far_road(project, has_future_frames, is_sharp):
    add_marked_road(project, drive(30), [(50, 2)], has_future_frames=has_future_frames)
    assert (mark_near(project, 50, 2)[1] < 1.5) == is_sharp


def test_without_calibration_or_with_lost_frames_it_is_black(project):
    import_rows(project, row("1"))
    for folder in project.folder.glob("frames/*"):
        folder.rename(project.folder / folder.name)
    filmed.add(
        project, "2", drive(), {"cameras": {}}, {Camera.FRONT: [row()["frames_camera_front"][0]["bytes"]]}
    )
    assert [from_above(project, id_, (30, 10), (20, 40)).max() for id_ in "12"] == [0, 0]
    assert playback.playback(project, "2")["road_from_image"] is None


def test_a_pixel_leads_back_to_the_place_that_it_shows(project):
    add_marked_road(project, drive(8, 0, 12), [], has_future_frames=True)
    shown = playback.playback(project, "1")
    for step in (5, 20, 35):
        u, v, depth = np.array(shown["image_from_road"][step]) @ [40, 20, 0, 1]
        x, y, nearness = np.array(shown["road_from_image"][step]) @ [u / depth, v / depth, 1]
        assert [x / nearness, y / nearness, nearness] == pytest.approx([40, 20, 1 / depth], rel=1e-3)


def test_real_lane_lines_are_straight_and_parallel_from_the_rear_camera_to_the_front(project):
    filmed.add_nuscenes(project)

    def brightest_y_m(x_m, left_m):
        profile = from_above(project, "nuscenes", (x_m + 1, left_m), (1.5, 2)).mean(axis=0)
        return left_m - (profile.argmax() + 0.5) / PX_PER_M

    headings_deg = []
    for xs_m, lefts_m in [((-6, 8, 16), (1.7, 1, 0.5)), ((-6, 13, 20), (-1.8, -2.8, -3.1))]:
        ys_m = list(map(brightest_y_m, xs_m, lefts_m))
        slope, offset_m = np.polyfit(xs_m, ys_m, 1)
        assert ys_m == pytest.approx(slope * np.array(xs_m) + offset_m, abs=0.15)
        headings_deg.append(np.degrees(slope))
    assert headings_deg == pytest.approx([-3, -3], abs=0.6)
