import numpy as np
import pandas as pd
import pymap3d
import pytest
from scipy.spatial.transform import Rotation

from annotator.scenarios.drives import formats, poses, text
from store.errors import LongtailError

# Twenty seconds at 10 m/s, bending left.
TIMES_S = np.arange(201) / 10
X_M, Y_M = 100 * np.sin(TIMES_S / 10), 100 - 100 * np.cos(TIMES_S / 10)
LATITUDES, LONGITUDES, _ = pymap3d.enu2geodetic(X_M, Y_M, 0, 49, 8, 0)
DATES = pd.Timestamp("2024-01-31 23:59:50") + pd.to_timedelta(np.arange(201) * 100, "ms")
ZEROS = np.zeros(201)


def table(**columns):
    return pd.DataFrame(columns or {"time": TIMES_S, "x": X_M, "y": Y_M})


def csv(**columns):
    return table(**columns).to_csv(index=False)


def lines(*columns):
    return "".join(" ".join(map(str, row)) + "\n" for row in np.column_stack(columns))


def gpx(timed=True):
    points = "".join(
        f'<trkpt lat="{latitude}" lon="{longitude}">{f"<time>{date.isoformat()}Z</time>" * timed}</trkpt>'
        for latitude, longitude, date in zip(LATITUDES, LONGITUDES, DATES, strict=True)
    )
    return f'<?xml version="1.0"?><gpx version="1.1"><trk><trkseg>{points}</trkseg></trk></gpx>'


KITTI = lines(*[ZEROS] * 3, -Y_M, *[ZEROS] * 7, X_M)


@pytest.fixture
def read(tmp_path):
    def read(content, times=None, **columns):
        (tmp_path / "poses.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        if times is not None:
            (tmp_path / "times.txt").write_text(lines(times))
        return poses.read(tmp_path / "poses.csv", None if times is None else tmp_path / "times.txt", columns)

    return read


def assert_is_the_bend(log):
    assert log.route.xy_m == pytest.approx(np.column_stack([X_M, Y_M]), abs=0.02)
    assert log.rate_hz == pytest.approx(10, rel=0.02)


@pytest.mark.parametrize(
    "times",
    [
        *(
            (first + np.arange(201)) * tenth
            for first in (0, 12_345, 16_305_973_309)
            for tenth in (0.1, 100, 10**5, 10**8)
        ),
        DATES.strftime("%Y-%m-%dT%H:%M:%S.%f+01:00"),
        DATES.strftime("%d.%m.%Y %H:%M:%S,%f"),
        DATES.strftime("%m/%d/%Y %I:%M:%S.%f %p"),
        DATES.strftime("%H%M%S.%f"),
    ],
)
def test_times_in_any_unit_since_any_epoch(read, times):
    assert_is_the_bend(read(csv(time=times, x=X_M, y=Y_M)))


@pytest.mark.parametrize(("step_s", "per_second"), [(1, 1), (0.001, 1000)])
def test_the_speed_tells_what_a_step_of_one_is(read, step_s, per_second):
    times_s = np.arange(0, 12 + step_s / 2, step_s)
    assert read(csv(t=(times_s * per_second).round(), x=10 * times_s, y=0)).route.duration_s == 12


@pytest.mark.parametrize(
    "columns",
    [
        {"Time [s]": TIMES_S, "X (m)": X_M, "Y (m)": Y_M, "heading": 1},
        {"timestamp_ms": TIMES_S * 1000, "pos_y_cm": Y_M * 100, "pos_x_cm": X_M * 100},
        {"GPSTime": TIMES_S, "EASTING": X_M + 623_422, "Northing": Y_M + 4_848_820},
        {"t": TIMES_S, "x": 0.1, "y": 0.2, "Lon": LONGITUDES, "Lat": LATITUDES},
        {"date": 310124, "time": 1, "millis": TIMES_S * 1000, "lat": LATITUDES, "lng": LONGITUDES},
        {"%time": TIMES_S * 1e9, "field.pose.position.x": X_M, "field.pose.position.y": Y_M},
        {"t": TIMES_S, "x": X_M, "y": Y_M, f"note ({' ' * 50_000}open": 0},
        {"t": TIMES_S, "x": X_M, "y": Y_M} | dict.fromkeys("abcde", 0),
    ],
)
def test_usual_column_names(read, columns):
    assert_is_the_bend(read(csv(**columns)))


def test_other_columns_and_units_can_be_named(read):
    log = read(csv(x=1, y=2, when=TIMES_S, a=X_M / 0.3048, b=Y_M), time="WHEN", x="a[ft]", y="b")
    assert_is_the_bend(log)
    assert log.kind == "CSV: when in s, a and b"


@pytest.mark.parametrize(
    "content",
    [
        table().to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n"),
        table().to_csv(index=False, sep="\t", decimal=","),
        table().to_csv(index=False, decimal=","),
        table().to_csv(index=False, sep=" "),
        "% " + table().to_csv(index=False, sep=" "),
        table().to_csv(),
        table().iloc[::-1].to_csv(index=False),
        "\ufeff" + csv(),
        "Drive of 31 January: time x y,,\n,,\n" + csv().replace("\n", "\n,,\n\n") + "Total,,\n",
        ("Straße\n" + csv()).encode("cp1252"),
        csv(time=TIMES_S, x=[f"{x + 623_422:,.3f}" for x in X_M], y=Y_M),
    ],
    ids=range(11),
)
def test_a_spreadsheets_file_reads_like_a_clean_one(read, content):
    assert_is_the_bend(read(content))


def test_gpx(read):
    assert_is_the_bend(read(gpx()))


@pytest.mark.parametrize("content", [KITTI, csv(x=X_M, y=Y_M), gpx(timed=False)], ids=["kitti", "csv", "gpx"])
def test_a_times_file_serves_a_log_without_times(read, content):
    assert_is_the_bend(read(content, TIMES_S))


def test_a_logs_own_times_come_first(read):
    assert_is_the_bend(read(csv(), TIMES_S[:5]))


@pytest.mark.parametrize("header", ["", "# ground truth\n# timestamp tx ty tz qx qy qz qw\n"])
@pytest.mark.parametrize(
    ("axes", "xyz_m", "turn"),
    [
        ("z up", (X_M, Y_M, X_M / 50), (0, 0, 1)),
        ("camera axes", (-Y_M, ZEROS, X_M), (0, -1, 0)),
        ("camera axes", (-Y_M, -X_M * np.sin(0.3), X_M * np.cos(0.3)), (0, -1, 0)),
        ("y up", (-Y_M, ZEROS, -X_M), (0, 1, 0)),
    ],
)
def test_a_left_bend_stays_left_in_any_tum_axes(read, header, axes, xyz_m, turn):
    quaternions = Rotation.from_rotvec(np.outer(TIMES_S / 10, turn)).as_quat()
    log = read(header + lines(TIMES_S + 1305031102, *xyz_m, quaternions))
    assert log.kind == f"TUM: times in s, {axes}"
    assert log.route.around(10)[-1] == pytest.approx([X_M[50], Y_M[50]], abs=0.02)


def test_rows_without_a_fix_keep_their_time(read):
    latitudes, longitudes = LATITUDES.copy(), LONGITUDES.copy()
    latitudes[[0, 50, 51]] = longitudes[[0, 50, 51]] = 0
    latitudes[100], longitudes[150] = np.nan, 9
    log = read(csv(time=TIMES_S + 7, lat=latitudes, lon=longitudes))
    assert_is_the_bend(log)
    assert log.times_s == pytest.approx(TIMES_S + 7)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("time,x,y\n", "fewer than two rows"),
        ("time,x,y\n0,0,0\n", "fewer than two rows"),
        (csv().encode("utf-16"), "save it as CSV UTF-8"),
        (csv(x=X_M, y=Y_M, yaw=0), "no time column among x, y, yaw; name one with --columns time=NAME"),
        (csv(time=TIMES_S, a=X_M, b=Y_M), "no position columns among time, a, b"),
        (table().to_csv(index=False, header=False), "has no header"),
        (lines(TIMES_S, X_M, Y_M, *[ZEROS + 3] * 5), "not TUM's quaternion"),
        (csv().replace("time,x,y", "time,x,y,x", 1), "two columns are called x"),
        (csv().replace(".", ","), "more values than its header"),
        (table().to_csv(sep="\t", index_label=False), "more values than its header"),  # as R writes
        ("time [s] x [m] y [m] z [m]\n" + lines(TIMES_S, X_M, Y_M, ZEROS, ZEROS), "more words than its rows"),
        ('time,x,y\n1,"1,234","2,345"\n2,"3,456","4,567"\n', "comma in 1,234 could mark"),
        (csv(time=TIMES_S, x="far", y=Y_M), "line 2: “far” is not a number"),
        (csv(time="noon", x=X_M, y=Y_M), "line 2: “noon” is not a time"),
        (csv(time="1.63E+15", x=X_M, y=Y_M), "same time"),
        (csv(time=TIMES_S % 10, x=X_M, y=Y_M), "turns back, most of all at pose 101"),
        (csv(time=TIMES_S, x=X_M * 100, y=Y_M * 100), "3,59. km/h.*may be in cm"),
        (csv(time=TIMES_S, x=X_M * 1000, y=Y_M * 1000), "may be in mm"),
        (csv(time=TIMES_S, x=X_M * 10, y=Y_M * 10), "may be in ft"),
        (csv(time=TIMES_S, x=X_M / 1000, y=Y_M / 1000), "may be in km"),
        (csv(time=TIMES_S, x=LONGITUDES, y=LATITUDES), "look like degrees"),
        (csv(time=TIMES_S / 60, lat=LATITUDES, lon=LONGITUDES), "time's unit is wrong"),
        (csv(time=TIMES_S, lat=LONGITUDES + 110, lon=LATITUDES), "look swapped"),
        (csv(time=TIMES_S, lat=LATITUDES * 1e7, lon=LONGITUDES * 1e7), "give decimal degrees"),
        (csv(time_s=TIMES_S * 50, x=X_M * 50, y=Y_M * 50), "no two poses are within 2.5 s"),
        (csv(time_s=TIMES_S * 10_000, x=X_M, y=Y_M), "limit is 24 h"),
        (KITTI, "give them with --times"),
        (gpx()[:500], "not valid GPX"),
        (gpx().replace("<time>", f"<ele>{'x' * 9000}</ele><time>", 1), "not valid GPX.{,250}$"),
        ("<gpx></gpx>", "holds no GPX track"),
    ],
    ids=lambda value: value if len(value) < 40 and isinstance(value, str) else "",
)
def test_a_mistake_is_named(read, content, message):
    with pytest.raises(LongtailError, match=f"^poses.csv.*({message})"):
        read(content)


def test_mistaken_options_are_named(read, tmp_path):
    with pytest.raises(LongtailError, match="no column “tt” among time, x, y"):
        read(csv(), time="tt")
    with pytest.raises(LongtailError, match="correct “z”"):
        read(csv(), z="x")
    with pytest.raises(LongtailError, match="5 times for the 201 poses"):
        read(KITTI, TIMES_S[:5])
    with pytest.raises(LongtailError, match="cannot be read"):
        poses.read(tmp_path)


@pytest.mark.parametrize(
    ("module", "limit", "content"),
    [(text, "MAX_BYTES", csv()), (text, "MAX_ROWS", csv()), (formats, "MAX_GPX_BYTES", gpx())],
    ids=["bytes", "rows", "gpx"],
)
def test_too_large_a_log_is_refused(read, monkeypatch, module, limit, content):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(LongtailError, match="split it"):
        read(content)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unknown", ["3.4028235e38", "9" * 400], ids=["float", "endless"])
def test_a_number_too_large_for_a_time_or_a_place_is_none(read, unknown):
    assert_is_the_bend(read(csv() + f"{unknown},1,1\n"))
    with pytest.raises(LongtailError, match=r"line 2: .* is not a number"):
        read(csv(time=TIMES_S, x=[*[unknown] * 8, *X_M[8:]], y=Y_M))


def test_a_long_wait_before_a_short_drive_is_plausible(read):
    times_s = np.arange(6000) / 10
    x_m = 5 * (times_s - 590).clip(0) + np.random.default_rng(0).normal(0, 0.001, 6000)
    assert read(csv(time=times_s, x=x_m, y=0)).route.distance_m == pytest.approx(49.5, abs=0.2)


@pytest.mark.parametrize("columns", [{}, {"time": "millis"}])
def test_fixes_that_were_logged_late_are_dated_by_the_receiver(read, columns):
    fix = np.arange(1005) // 5
    logged_s = np.arange(1005) / 50 + np.interp(TIMES_S[fix], [0, 8, 19], [0, 3, 0])
    log = read(csv(time=120_000_000 + 100 * fix, millis=logged_s * 1000, x=X_M[fix], y=Y_M[fix]), **columns)
    assert log.route.speed_mps == pytest.approx(10, abs=0.05)
