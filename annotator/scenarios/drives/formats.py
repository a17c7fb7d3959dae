"""Reads the rows of a pose log, in CSV, TUM, KITTI or GPX, as times and metres on the ground."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC
from pathlib import Path
from typing import NamedTuple

import gpxpy
import numpy as np
from gpxpy.gpx import GPXException

from annotator.driving.kinematics import Floats
from annotator.scenarios.drives import clocks, ground, headers, text
from annotator.scenarios.drives.clocks import Clock
from store.errors import LongtailError

MAX_GPX_BYTES = 10**8  # gpxpy holds the whole document in memory

_TUM_FIELDS = 8
_KITTI_FIELDS = 12


class Rows(NamedTuple):
    format: str
    clock_name: str
    position_names: str
    clocks: list[Clock]  # the ways to read the times, the likeliest first; none if the log has no times
    xy_m: Floats  # NaN for a row without a fix
    in_degrees: bool = False
    second_clock: Floats | None = None  # the numbers of another time column, perhaps the receiver's own
    columns: str = ""  # all of them, for messages


def read(path: Path, named: Mapping[str, str]) -> Rows:
    lines = text.head(path)
    if "".join(lines).lstrip().startswith("<"):
        return _gpx(path)
    for number, line in enumerate(lines):
        for separator in headers.SEPARATORS:
            fields = [field for field in headers.split(line, separator) if field]
            if len(fields) > 2 and all(
                re.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+)?", field) for field in fields
            ):
                if len(fields) in (_TUM_FIELDS, _KITTI_FIELDS) and not named and _is_bare(lines[:number]):
                    return _trajectory(path, separator, number, len(fields))
                return _csv(path, lines, named)
    return _csv(path, lines, named)


def _is_bare(above: Sequence[str]) -> bool:
    """Whether the numbers have no header, or just TUM's."""
    last = next((line for line in reversed(above) if re.search(r"\w", line)), "")
    is_tums = re.search(r"(?i)x\W+\w*y\W+\w*z\W+q_?x\W+q_?y\W+q_?z\W+q_?w\W*$", last)
    is_header = any(sum(map(bool, headers.split(last, mark))) >= _TUM_FIELDS for mark in headers.SEPARATORS)
    is_remark = last.startswith("#") and not re.search(r"(?i)\b(x|lat|latitude|easting)\b", last)
    return bool(is_tums) or is_remark or not is_header


def _csv(path: Path, lines: Sequence[str], named: Mapping[str, str]) -> Rows:
    header = headers.find(path, lines, named)
    times, places = header.times[:2], (header.east, header.north)
    table = text.cells(path, header.separator, header.line + 1, [one.position for one in (*times, *places)])
    _check_width(path, lines, header)
    decimal = text.decimal_mark(path, table, header.separator)
    east, north = (text.numbers(table[place.position], decimal) for place in places)
    for place, values in zip(places, (east, north), strict=True):
        text.check_read(path, table[place.position], values, f"a number, as {place.name} must be")
    if header.in_degrees:
        degrees = [np.degrees(1) if place.unit == "rad" else 1 for place in places]
        xy_m = ground.from_degrees(path, north * degrees[1], east * degrees[0])
    else:
        metres = [headers.METRES.get(place.unit or "m", 1) for place in places]
        xy_m = ground.from_grid(np.column_stack([east, north]) * metres)
    readings = [
        reading
        for time in times[:1]
        for reading in clocks.readings(
            path, table[time.position], decimal, time.unit if time.unit in clocks.PER_SECOND else None
        )
    ]
    return Rows(
        "CSV",
        times[0].name if times else "",
        " and ".join(place.name for place in places[:: -1 if header.in_degrees else 1]),
        readings,
        xy_m,
        header.in_degrees,
        text.numbers(table[times[1].position], decimal) if times[1:] else None,
        ", ".join(filter(None, headers.split(lines[header.line], header.separator)[:30])),
    )


def _check_width(path: Path, lines: Sequence[str], header: headers.Header) -> None:
    """Unquoted decimal commas would shift every column, and so would spaces inside names or values."""
    separator = header.separator
    padding = " " if separator == text.SPACES else f"{separator} "
    names, *rows = (headers.split(line.rstrip(padding), separator) for line in lines[header.line :])
    surplus = [len(row) - len(names) for row in rows if row]
    if sum(count > 0 for count in surplus) > len(surplus) / 2:
        raise LongtailError(
            f"{path.name}: its rows have more values than its header has names; name every column, "
            "and part them with semicolons if the values have decimal commas or spaces."
        )
    if separator == text.SPACES and sum(count < 0 for count in surplus) > len(surplus) / 2:
        raise LongtailError(
            f"{path.name}: its header has more words than its rows have values; "
            "give each column one word, or part them with commas."
        )


def _trajectory(path: Path, separator: str, skipped_lines: int, fields: int) -> Rows:
    is_tum = fields == _TUM_FIELDS
    columns = [1, 2, 3, 4, 5, 6, 7] if is_tum else [3, 7, 11]
    table = text.cells(path, separator, skipped_lines, [0, *columns])
    table = table[~table[0].str.startswith("#")]
    decimal = text.decimal_mark(path, table, separator)
    values = np.column_stack([text.numbers(table[column], decimal) for column in columns])
    for column, read_values in zip(columns, values.T, strict=True):
        text.check_read(path, table[column], read_values, "a number")
    if not is_tum:
        return Rows("KITTI", "", "camera axes", [], ground.from_camera_axes(values))
    lengths = np.linalg.norm(values[:, 3:], axis=1)
    if np.mean((abs(lengths - 1) < 0.05) | (lengths == 0)) < 0.5:
        raise LongtailError(
            f"{path.name}: has 8 numbers a line, but the last four are not TUM's quaternion; "
            "add a first line that names the columns, such as time,x,y."
        )
    xy_m, axes = ground.from_any_axes(values[:, :3], values[:, 3:])
    return Rows("TUM", "times", axes, clocks.readings(path, table[0], decimal), xy_m)


def _gpx(path: Path) -> Rows:
    if path.stat().st_size > MAX_GPX_BYTES:
        raise LongtailError(
            f"{path.name}: GPX of more than {MAX_GPX_BYTES // 10**6} MB; split it, or use CSV."
        )
    try:
        with text.opened(path) as file:
            tracks = gpxpy.parse(file.read().lstrip()).tracks
    except (GPXException, ValueError) as error:
        raise LongtailError(f"{path.name}: not valid GPX ({error!s:.200}); export it again.") from error
    points = [point for track in tracks for segment in track.segments for point in segment.points]
    if not points:
        raise LongtailError(
            f"{path.name}: holds no GPX track; export the recorded track, not a planned route."
        )
    times_s = np.array(
        [
            point.time.replace(tzinfo=point.time.tzinfo or UTC).timestamp() if point.time else np.nan
            for point in points
        ]
    )
    xy_m = ground.from_degrees(path, *np.array([(point.latitude, point.longitude) for point in points]).T)
    readings = [Clock(times_s, "ISO 8601")] if np.isfinite(times_s).any() else []
    return Rows("GPX", "times", "latitude and longitude", readings, xy_m, in_degrees=True)
