from functools import cache

import numpy as np
import pandas as pd
import pytest

from annotator.driving import moments
from annotator.driving.actions import Thresholds, classify
from annotator.driving.kinematics import Track
from annotator.scenarios.drives import poses
from store.vocabulary import Action
from tests.support import samples

BOREAS = "boreas_drive/lidar_poses.csv"
FEBRUARY = "dresden_gps_imu/2014-02-14-002-Data.csv"
MARCH = "dresden_gps_imu/2014-03-26-000-Data.csv"
GPX = "gpx_visnjan_car/around-visnjan-with-car.gpx"
KITTI = "kitti_odometry_00_clip/poses.txt"


@cache
def read(name):
    return poses.read(samples.shared(name), samples.shared(name).with_name("times.txt"))


def suggested(name):
    route = read(name).route
    return moments.find(route, [(4, route.duration_s - 5)])


def actions(name, t0_s):
    points = read(name).route.around(t0_s)
    return classify(Track.through(points[:21], points[21:]), Thresholds())


@pytest.mark.parametrize(
    ("name", "rows", "duration_s", "distance_m", "rate_hz"),
    [
        (BOREAS, 9967, 1033.5, 7961, 9.643),
        (FEBRUARY, 1500, 30.9, 444, 10),
        (MARCH, 10800, 216, 1763, 10),
        (GPX, 104, 514, 2737, 1),
        (KITTI, 151, 15.55, 109.9, 9.645),
    ],
)
def test_the_published_figures(name, rows, duration_s, distance_m, rate_hz):
    log = read(name)
    assert len(log.times_s) == rows
    assert log.route.duration_s == pytest.approx(duration_s, abs=0.11)
    assert (log.route.distance_m, log.rate_hz) == pytest.approx((distance_m, rate_hz), rel=0.03)
    known = np.flatnonzero(np.isfinite(log.route.xy_m[:, 0]))
    assert np.diff(known, prepend=0, append=len(log.route.xy_m)).max() == (490 if name == GPX else 1)


def test_boreas_is_kept_to_centimetres():
    log, table = read(BOREAS), pd.read_csv(samples.shared(BOREAS))
    times_s = log.times_s[0] + np.arange(len(log.route.xy_m)) / 10
    for ours_m, theirs_m in zip(log.route.xy_m.T, (table.easting, table.northing), strict=True):
        assert abs(ours_m - np.interp(times_s, log.times_s, theirs_m - theirs_m[0])).max() < 0.03


def test_the_kitti_turn_is_suggested_and_steers_right():
    [moment] = suggested(KITTI)
    assert moment.instruction == "turn right"
    assert 4 <= moment.at_s <= 10.5
    assert actions(KITTI, moment.at_s)[3] == Action.SHARP_RIGHT


def test_a_lagging_logger_does_not_change_a_steady_speed():
    assert {actions(FEBRUARY, t0_s)[n] for t0_s in range(4, 26) for n in (2, 4)} == {Action.MAINTAIN}
    assert suggested(FEBRUARY) == []


@pytest.mark.parametrize(("name", "column", "to_dps"), [(MARCH, "yawrate", 1), (BOREAS, "angvel_z", 57.3)])
def test_every_turn_has_the_side_that_the_gyroscope_felt(name, column, to_dps):
    log = read(name)
    yaw_deg = (pd.read_csv(samples.shared(name))[column] * to_dps * np.gradient(log.times_s)).cumsum()
    turns = [moment for moment in suggested(name) if moment.instruction.startswith("turn")]
    assert len(turns) >= 8
    for turn in turns:
        before, after = np.interp([turn.at_s, turn.at_s + 5], log.times_s - log.times_s[0], yaw_deg)
        assert (after - before) * (1 if turn.instruction == "turn left" else -1) > 25


def test_a_cheap_receivers_wander_is_mostly_no_steering():
    log, table = read(MARCH), pd.read_csv(samples.shared(MARCH))
    yaw_deg, t0s_s = (table["yawrate"] * np.gradient(log.times_s)).cumsum(), np.arange(4, 210, 0.5)
    before, after = (np.interp(t0s_s + later_s, log.times_s - log.times_s[0], yaw_deg) for later_s in (0, 3))
    straight = [actions(MARCH, t0_s)[3] == Action.STRAIGHT for t0_s in t0s_s[abs(after - before) < 2]]
    assert np.mean(straight) > 0.8


@pytest.mark.parametrize("name", [BOREAS, MARCH])
def test_winding_streets_are_no_lane_changes(name):
    assert not [moment for moment in suggested(name) if "lane" in moment.what]
