import numpy as np
import pytest

from annotator.scenarios.drives import clocks
from store.errors import LongtailError


def read(tmp_path, lines):
    (tmp_path / "times.txt").write_text("\n".join(lines) + "\n\n", "utf-8")
    return clocks.read_times(tmp_path / "times.txt")


@pytest.mark.parametrize(
    ("lines", "first_s"),
    [
        (["0.000000e+00", "1.000000e-01", "2.000000e-01"], 0),
        (["\ufefftime", "0", "0,1", "0,2"], 0),
        (["# a remark", "5000", "5100", "5200"], 5),
        ([f"1630597330{tenth}54834123" for tenth in "123"], 1630597330.154834),
        ([f"2011-09-26 13:02:25.{tenth}64389445" for tenth in "123"], 1317042145.164389),
        ([f"2011-09-26T15:02:25,{tenth}+02:00" for tenth in "123"], 1317042145.1),
        (["23:59:59.9", "00:00:00.0", "00:00:00.1"], 86399.9),
    ],
)
def test_times_are_seconds_on_their_own_clock(tmp_path, lines, first_s):
    assert read(tmp_path, lines) == pytest.approx(first_s + np.arange(3) / 10, abs=1e-6, rel=0)


@pytest.mark.parametrize(
    ("lines", "message"),
    [([], "is empty"), (["none"], "holds no times"), (["0", "0.1", "oops", "0.3"], "line 3: not a time")],
)
def test_a_bad_times_file_is_named(tmp_path, lines, message):
    with pytest.raises(LongtailError, match=f"times.txt.*{message}"):
        read(tmp_path, lines)


@pytest.mark.parametrize(
    ("stems", "first_s"),
    [
        (["1630597330954834", "1630597331058472"], 1630597330.954834),
        (["1305031102.175304", "1305031102.211214"], 1305031102.175304),
        (["cam0_1403636579763555584", "cam0_1403636579813555456"], 1403636579.763556),
        (["1630597330954", "1630597331054"], 1630597330.954),
    ],
)
def test_names_can_be_timestamps(stems, first_s):
    assert clocks.from_names(stems)[0] == pytest.approx(first_s, abs=1e-6, rel=0)


@pytest.mark.parametrize(
    "stems",
    [
        [],
        ["000123", "000124"],
        ["0000000000", "0000000001"],
        ["20240131120000", "20240131120001"],
        ["1630597330954834", "cover"],
        ["1630597330_a", "1630597330_b"],
    ],
)
def test_other_names_are_no_times(stems):
    assert clocks.from_names(stems) is None
