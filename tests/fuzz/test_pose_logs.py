from datetime import UTC, datetime

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from annotator.driving import moments
from annotator.driving.kinematics import MAX_DISTANCE_M
from annotator.scenarios.drives import clocks, poses
from tests.fuzz import damage
from tests.fuzz.verdicts import result_or_clear_error, share_of_examples

NOTATIONS = [
    lambda s: f"{s:.3f}",
    lambda s: f"{s * 1e3:.0f}",
    lambda s: f"{(s + 1.7e9) * 1e9:.0f}",
    lambda s: iso(s),
    lambda s: iso(s)[11:-6],
    lambda s: iso(s)[11:-6].replace(":", ""),
]


def iso(time_s):
    return datetime.fromtimestamp(1_706_745_595 + time_s, UTC).isoformat(timespec="milliseconds")


@st.composite
def drives(draw):
    """Times, and places as complex numbers: with noise, stands, gaps and jumps, and not always a car's."""
    count = draw(st.sampled_from([120, 120, 120, 2, 3, 7]))
    random = np.random.default_rng(draw(st.integers(0, 99)))
    steps_s = np.full(count, draw(st.sampled_from([0.1, 0.1, 1, 2.4, 0.01, 1e-4, 700])))
    speeds_mps = draw(st.sampled_from([10, 10, 0, 0.3, -3, 85])) * (1 + 0.03 * random.normal(size=count))
    steps_m = speeds_mps * steps_s * np.exp(1j * draw(st.sampled_from([0, 0.02, 3])) * np.arange(count))
    for values, sizes in ((steps_s, [0, 1e-6, -0.2, 2.5, 3, 5000]), (steps_m, [0, 0, 5, 20, 1e3, 1e7])):
        for start in random.integers(count, size=draw(st.integers(0, 3))):
            values[start : start + draw(st.sampled_from([1, 2, 30]))] = draw(st.sampled_from(sizes))
    noise_m = draw(st.sampled_from([0, 0, 0.05, 3])) * random.normal(size=(count, 2)) @ [1, 1j]
    return steps_s.cumsum(), steps_m.cumsum() + noise_m


@st.composite
def files(draw, rows, above="", join=" ".join, below=""):
    content = "\n".join([above, *map(join, draw(st.just(rows) | damage.to_cells(rows))), below]).encode()
    return draw(damage.to_bytes(content)) if draw(st.integers(0, 3)) == 3 else content


def texts(*columns):
    return [
        [cell if isinstance(cell, str) else f"{cell:.7f}" for cell in row]
        for row in zip(*columns, strict=True)
    ]


def degrees(places_m):
    return 49 + places_m.imag / 111_000, 8 + places_m.real / 73_000


def times_files(times_s):
    return st.sampled_from(NOTATIONS).flatmap(lambda notation: files(texts(map(notation, times_s))))


def check(folder, content, times=None):
    (folder / "poses.log").write_bytes(content)
    (folder / "times.txt").write_bytes(times or b"")
    with result_or_clear_error("poses.log", "times.txt"):
        log = poses.read(folder / "poses.log", times and folder / "times.txt")
        route = log.route
        assert np.isfinite([*log.times_s, log.rate_hz, route.distance_m, *route.heading_rad]).all()
        assert not np.isinf(route.xy_m).any()  # NaN marks a gap
        assert route.duration_s <= poses.MAX_DURATION_S
        assert np.nanmax(route.speed_mps) < MAX_DISTANCE_M / 5  # or a cut could not be imported again
        allowed_s = [(start + 4, end - 5) for start, end in route.spans_s if end - start >= 9]
        for moment in moments.find(route, allowed_s):
            assert np.isfinite(route.around(moment.at_s)).all()


@share_of_examples(0.4)
@given(data=st.data(), drive=drives(), separator=st.sampled_from(",;\t| "), in_degrees=st.booleans())
def test_csv(folder, data, drive, separator, in_degrees):
    times_s, places_m = drive
    columns = {"timestamp": map(data.draw(st.sampled_from(NOTATIONS)), times_s)}
    names = ("lat", "lon") if in_degrees else ("x", "y")
    columns |= zip(names, degrees(places_m) if in_degrees else (places_m.real, places_m.imag), strict=True)
    if data.draw(st.booleans()):  # the receiver's own clock, which ticks less often
        columns = {name: np.repeat(list(values)[::2], 2)[: len(times_s)] for name, values in columns.items()}
        columns["millis"] = times_s * 1000
    check(folder, data.draw(files(texts(*columns.values()), separator.join(columns), separator.join)))


@share_of_examples(0.2)
@given(data=st.data(), drive=drives(), axes=st.permutations(range(3)))
def test_tum(folder, data, drive, axes):
    (times_s, places_m), zeros = drive, 0 * drive[0]
    xyz_m = np.array([places_m.real, places_m.imag, zeros])[axes]
    check(folder, data.draw(files(texts(times_s, *xyz_m, zeros, zeros, zeros, zeros + 1))))


@share_of_examples(0.2)
@given(data=st.data(), drive=drives())
def test_kitti(folder, data, drive):
    (times_s, places_m), zeros = drive, 0 * drive[0]
    rows = texts(*[zeros] * 3, -places_m.imag, *[zeros] * 7, places_m.real)
    sound_times = "\n".join(map(str, times_s)).encode()
    check(folder, data.draw(files(rows)), data.draw(st.just(sound_times) | times_files(times_s)))


@share_of_examples(0.2)
@given(data=st.data(), drive=drives())
def test_gpx(folder, data, drive):
    rows = texts(*degrees(drive[1]), drive[0], map(iso, drive[0]))
    point = '<trkpt lat="{}" lon="{}"><ele>{}</ele><time>{}</time></trkpt>'
    above, below = '<?xml version="1.0"?><gpx version="1.1"><trk><trkseg>', "</trkseg></trk></gpx>"
    check(folder, data.draw(files(rows, above, lambda row: point.format(*row), below)))


@share_of_examples(0.2)
@given(content=drives().flatmap(lambda drive: times_files(drive[0])))
def test_times(folder, content):
    (folder / "times.txt").write_bytes(content)
    with result_or_clear_error("times.txt"):
        times_s = clocks.read_times(folder / "times.txt")
        assert len(times_s)
        assert np.isfinite(times_s).all()
