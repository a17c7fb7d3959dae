"""Reads times in any usual unit and notation, as seconds on their own clock."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from annotator.driving.kinematics import Floats
from annotator.scenarios.drives import text
from store.errors import LongtailError

PER_SECOND = {"s": 1.0, "ms": 1e3, "µs": 1e6, "ns": 1e9}
DAY_S = 86_400

_EPOCH_S = (6e8, 4.2e9)  # 1989 to 2103
_STEP_S = (0.0004, 60.0)
_USUAL_STEP_S = 0.1
_TIME_OF_DAY = r"(?i)(?:^|\s)(\d{1,2}):(\d\d):(\d\d(?:\.\d+)?)\s*([ap]m)?(?:z| utc)?$"


class Clock(NamedTuple):
    times_s: Floats  # NaN for a row without a time
    unit: str


def read_times(path: Path) -> Floats:
    """A file with one time a line."""
    lines = text.head(path)
    skipped = next((number for number, line in enumerate(lines) if re.match(r'[\s"]*[-+.]?\d', line)), None)
    if skipped is None:
        raise LongtailError(f"{path.name}: holds no times; give one a line, as numbers or in ISO 8601.")
    table = text.cells(path, ";", skipped, [0])
    table = table[~table[0].str.startswith("#")]
    times_s = readings(path, table[0], text.decimal_mark(path, table, ";"))[0].times_s
    # Times are matched by their order, so none can be passed over.
    if np.isnan(times_s).any():
        line = table.index[np.isnan(times_s)][0]
        raise LongtailError(f"{path.name}, line {line}: not a time; give one a line, and nothing else.")
    return times_s


def from_names(stems: Sequence[str]) -> Floats | None:
    """The times of images that are plainly named after their epoch timestamps."""
    found = [re.fullmatch(r"(?:.*[^\d.])?(\d{9,19}(?:\.\d+)?)\D*", stem) for stem in stems]
    values = np.array([float(match[1]) for match in found if match])
    if not stems or len(np.unique(values)) < len(stems):
        return None
    for per_second in PER_SECOND.values():
        times_s: Floats = values / per_second
        if _is_epoch(times_s) and (len(stems) == 1 or _STEP_S[0] <= _step(times_s) <= _STEP_S[1]):
            return times_s
    return None


def readings(path: Path, column: "pd.Series[str]", decimal: str, unit: str | None = None) -> list[Clock]:
    """The ways in which a column can be read as times, the likeliest first."""
    values = text.numbers(column, decimal)
    if np.isfinite(values).sum() < (column != "").sum() / 2:
        clock = _written_out(column)
        text.check_read(path, column, clock.times_s, "a time (a number, or ISO 8601 with seconds)")
        return [clock]
    text.check_read(path, column, values, "a time")
    if unit:
        return [Clock(values / PER_SECOND[unit], unit)]
    # Digits of the time of day give themselves away by leaping from 59 to 100.
    for times_s in _unpacked(values):
        leaps = abs(np.diff(values)) > 30 * _step(values)
        if leaps.any() and _step(times_s) < 2 and np.all(abs(np.diff(times_s))[leaps] < 5 * _step(times_s)):
            return [Clock(times_s, "hhmmss")]
    step = _step(values) or 1.0
    units = [unit for unit, count in PER_SECOND.items() if _STEP_S[0] <= step / count <= _STEP_S[1]]

    def oddness(unit: str) -> float:
        is_epoch = _is_epoch(values / PER_SECOND[unit])
        return float(abs(np.log10(step / PER_SECOND[unit] / _USUAL_STEP_S)) - 1.2 * is_epoch)

    return [Clock(values / PER_SECOND[unit], unit) for unit in sorted(units or ["s"], key=oddness)]


def of_receiver(logged_s: Floats, values: Floats, xy_m: Floats) -> Floats | None:
    """When each row's fix was taken, on the logger's clock, if `values` is the GPS receiver's own clock.

    A busy logger stamps fixes late, by seconds at times, which would look like braking and speeding up.
    """
    moves, ticks = np.diff(xy_m, axis=0).any(axis=1), np.diff(values) != 0
    if not np.isfinite(values).all() or ticks.mean() > 0.75 or ticks.sum() < 0.75 * moves.sum():
        return None
    for taken_s in [*_unpacked(values), *(values / count for count in PER_SECOND.values())]:
        delays_s = logged_s - taken_s
        if np.ptp(delays_s) < min(10, np.ptp(logged_s) / 4):
            return np.asarray(taken_s + np.min(delays_s))
    return None


def _written_out(column: "pd.Series[str]") -> Clock:
    column = column.str.replace(r"(:\d\d),(\d)", r"\1.\2", regex=True).str.removesuffix(" UTC")
    dated = column.where(column.str.match(r"\d{4}-?\d\d-?\d\d[T ]\d\d:?\d\d:?\d\d"))
    if dated.notna().any():
        dates = pd.to_datetime(dated, format="ISO8601", utc=True, errors="coerce")
        since_1970 = dates - pd.Timestamp("1970", tz="UTC")
        return Clock(np.array(since_1970 / pd.Timedelta(seconds=1), np.float64), "ISO 8601")
    # Whether 01/02 is in January makes no difference to a drive, so any other date is left aside.
    parts = column.str.extract(_TIME_OF_DAY)
    hours, minutes, seconds = (text.numbers(parts[part].fillna(""), ".") for part in range(3))
    half = parts[3].fillna("").str.lower().to_numpy()
    hours = np.where(half == "", hours, hours % 12 + 12 * (half == "pm"))
    return Clock(_past_midnight(hours * 3600 + minutes * 60 + seconds), "time of day")


def _unpacked(values: Floats) -> list[Floats]:
    """The readings as hhmmss.sss and hhmmssmmm, which receivers write, where the digits allow them."""
    found = []
    for digits in (values, values / 1000):
        hours, minutes, seconds = digits // 10_000, digits // 100 % 100, digits % 100
        if np.all((hours >= 0) & (hours < 24) & (minutes < 60) & (seconds < 60)):
            found.append(_past_midnight(hours * 3600 + minutes * 60 + seconds))
    return found


def _past_midnight(times_s: Floats) -> Floats:
    is_known = np.isfinite(times_s)
    times_s[is_known] = np.unwrap(times_s[is_known], period=DAY_S)
    return times_s


def _step(values: Floats) -> float:
    """The usual difference between distinct times, or 0 if there is none."""
    steps = np.diff(np.unique(values[np.isfinite(values)]))
    return float(np.median(steps)) if len(steps) else 0.0


def _is_epoch(times_s: Floats) -> bool:
    known_s = times_s[np.isfinite(times_s)]
    return bool(len(known_s) and _EPOCH_S[0] < np.median(known_s) < _EPOCH_S[1])
