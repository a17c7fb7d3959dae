"""Reads a pose log into a route, and refuses one that no car can have driven."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotator.driving.kinematics import KMH_PER_MPS, Floats
from annotator.driving.routes import Route
from annotator.scenarios.drives import clocks, fixes, formats, headers, smoothing
from annotator.scenarios.drives.clocks import Clock
from annotator.scenarios.drives.fixes import GAP_S, MAX_SPEED_MPS, Fixes
from store.errors import LongtailError

MAX_DURATION_S = clocks.DAY_S

_SHORTEST_S = 5.0
_CRAWL_MPS = 0.2
_USUAL_MPS = (4.0, 45.0)
_METRES_PER_DEGREE = 111_000


@dataclass(frozen=True)
class PoseLog:
    route: Route  # its time 0 is the earliest of `times_s`
    kind: str  # what was understood, for people
    times_s: Floats  # of each row, on the log's own clock
    rate_hz: float  # of distinct fixes


def read(path: Path, times: Path | None = None, columns: Mapping[str, str] | None = None) -> PoseLog:
    """`times` serves a log that has none. `columns` maps our names, such as time and x, to the file's."""
    rows = formats.read(path, columns or {})
    readings = rows.clocks or [_clock_beside(path, rows, times)]
    # Before its first fix, a receiver may not know the time either.
    is_pose = np.isfinite(readings[0].times_s) & ((readings[0].times_s != 0) | np.isfinite(rows.xy_m[:, 0]))
    xy_m = rows.xy_m[is_pose]
    if np.isfinite(xy_m).all(axis=1).sum() < 2:
        raise LongtailError(f"{path.name}: fewer than two rows have a time and a position; give a whole log.")
    times_s, unit = _likeliest([Clock(times_s[is_pose], unit) for times_s, unit in readings], xy_m)
    elapsed_s = times_s - times_s.min()
    _check_times(path, elapsed_s, unit)
    timing = f"{rows.clock_name} in {unit}" if rows.clocks else f"times from {unit}"
    kind = f"{rows.format}: {timing}, {rows.position_names}"

    taken_s = None
    if rows.second_clock is not None:
        taken_s = clocks.of_receiver(elapsed_s, rows.second_clock[is_pose], xy_m)
        kind += "" if taken_s is None else ", fixes dated by the receiver's clock"
    found = fixes.in_order(elapsed_s if taken_s is None else taken_s, xy_m)
    _check_speed(path, rows, found, timing)
    spans = fixes.spans(found) if len(found.times_s) > 1 else []
    if all(len(span.times_s) < 2 for span in spans):
        raise LongtailError(
            f"{path.name}: no two poses are within {GAP_S} s of each other ({timing}); "
            "record at 1 Hz or more, or state the time's unit, as in --columns time=NAME[ms]."
        )
    route = smoothing.route_through(spans, float(elapsed_s.max()))
    if not route.spans_s:
        raise LongtailError(f"{path.name}: lasts only {elapsed_s.max():.2g} s ({timing}); give a whole log.")
    return PoseLog(route, kind, times_s, found.rate_hz)


def _clock_beside(path: Path, rows: formats.Rows, times: Path | None) -> Clock:
    if times is None and rows.columns:
        raise LongtailError(
            f"{path.name}: no time column among {rows.columns}; name one with --columns time=NAME."
        )
    if times is None:
        raise LongtailError(
            f"{path.name}: these {rows.format} poses have no times; give them with --times FILE."
        )
    times_s = clocks.read_times(times)
    if len(times_s) != len(rows.xy_m):
        raise LongtailError(
            f"{times.name}: {len(times_s)} times for the {len(rows.xy_m)} poses of {path.name}; "
            "give one time for each pose."
        )
    return Clock(times_s, times.name)


def _likeliest(readings: list[Clock], xy_m: Floats) -> Clock:
    """Steps of 1 can be seconds or milliseconds; then the speed decides."""
    for reading in readings if len(readings) > 1 else []:
        found = fixes.in_order(reading.times_s, xy_m)
        if np.ptp(found.times_s) > _SHORTEST_S and np.median(np.diff(found.times_s)) <= GAP_S:
            brisk_mps, top_mps = _speeds_mps(found)
            if top_mps > _CRAWL_MPS and brisk_mps <= MAX_SPEED_MPS:
                return reading
    return readings[0]


def _check_times(path: Path, elapsed_s: Floats, unit: str) -> None:
    steps_s = np.diff(elapsed_s)
    if not steps_s.any():
        raise LongtailError(
            f"{path.name}: every pose has the same time, as when a spreadsheet rounds long numbers; "
            "export the times in full, or name another column with --columns time=NAME."
        )
    # Newest first is fine, and so are a few rows out of order.
    against_s = steps_s * (-1 if (steps_s > 0).sum() > (steps_s < 0).sum() else 1)
    if (against_s > 0).sum() > 0.2 * len(steps_s) or against_s.max() > GAP_S:
        raise LongtailError(
            f"{path.name}: the time turns back, most of all at pose {against_s.argmax() + 2}; keep one "
            "drive's rows in order or, if columns are swapped, name the right one with --columns time=NAME."
        )
    if elapsed_s.max() > MAX_DURATION_S:
        raise LongtailError(
            f"{path.name}: lasts {elapsed_s.max() / 3600:,.0f} h (times in {unit}), and the limit is "
            f"{MAX_DURATION_S // 3600} h; split it, or state the time's unit, as in --columns time=NAME[ms]."
        )


def _speeds_mps(found: Fixes) -> tuple[float, float]:
    """Over steps of about a second: a brisk speed, which outliers do not raise, and the highest."""
    new = found.only(found.is_new)
    if len(new.times_s) < 2:
        return 0, 0
    step_s = min(1.0, np.ptp(new.times_s) / 30)
    sparse = new.only(np.unique(new.times_s // step_s, return_index=True)[1])
    speeds_mps = np.linalg.norm(np.diff(sparse.xy_m, axis=0), axis=1) / np.diff(sparse.times_s)
    return float(np.percentile(speeds_mps, 90, method="lower")), float(speeds_mps.max())


def _check_speed(path: Path, rows: formats.Rows, found: Fixes, timing: str) -> None:
    brisk_mps, top_mps = _speeds_mps(found)
    steps_m = np.linalg.norm(np.diff(found.xy_m, axis=0), axis=1)
    # A parked car is slow too, but its jitter leads nowhere.
    is_steady = np.count_nonzero(steps_m) >= 10 and np.ptp(found.xy_m, axis=0).max() > 0.2 * steps_m.sum()
    crawls = top_mps < _CRAWL_MPS and is_steady
    if brisk_mps <= MAX_SPEED_MPS and not crawls:
        return
    fix = "state the time's unit, as in --columns time=NAME[ms], or name the right columns there"
    cause = f"the time's unit is wrong ({timing}), or columns are swapped"
    if not rows.in_degrees:
        if abs(found.xy_m).max() <= 180 and 1 < brisk_mps * _METRES_PER_DEGREE < 2 * MAX_SPEED_MPS:
            cause, fix = (
                "the positions look like degrees",
                "name them with --columns latitude=NAME,longitude=NAME",
            )
        for unit, metres in headers.METRES.items():
            if _USUAL_MPS[0] <= brisk_mps * metres <= _USUAL_MPS[1]:
                cause = f"the positions may be in {unit}, or {cause}"
                fix = f"state the units, as in --columns x=NAME[{unit}],y=NAME[{unit}],time=NAME[s]"
                break
    if rows.format != "CSV":
        fix = "give times in seconds and positions in " + ("degrees" if rows.in_degrees else "metres")
    speed = f"only {brisk_mps * KMH_PER_MPS:.2g}" if crawls else f"{brisk_mps * KMH_PER_MPS:,.0f}"
    raise LongtailError(f"{path.name}: a speed of {speed} km/h is implausible: {cause}; {fix}.")
