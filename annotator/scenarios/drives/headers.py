"""Finds the header of a pose table, and in it the columns of time and position."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from annotator.scenarios.drives.text import SPACES
from store.errors import LongtailError

SEPARATORS = (";", "\t", ",", "|", SPACES)
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "km": 1000.0, "ft": 0.3048}

# For each of our names, patterns of the usual ones, the most telling first; without case and punctuation.
_GPS = "(gps|gnss|location|position|field)?"
_POSITION = (
    "(pos|position|pose|poseposition|fieldposeposeposition|fieldposeposition|translation|utm|local|ego|t|p)?"
)
_USUAL = {
    "time": (
        "(unix|epoch)?(millis|micros|nanos)(econds)?|(time|timestamp)(unix|epoch)|(unix|epoch)(time|timestamp)?",
        "timestamp|(field)?(header)?stamp|utime|ts",
        "time|t|datetime",
        "(gps|gnss|utc|iso|log|logging|system|ros|elapsed|rel|relative)(time|timestamp)|time(utc|iso)|utc",
        "seconds|secs?|(seconds)?elapsed|zeit|tiempo|时间|时间戳",
        "date",
    ),
    "x": ("(utm)?(easting|east)|utme", f"{_POSITION}x|x(pos|position|utm)"),
    "y": ("(utm)?(northing|north)|utmn", f"{_POSITION}y|y(pos|position|utm)"),
    "latitude": (f"{_GPS}(latitude|lat)|latitud|breite|breitengrad|纬度",),
    "longitude": (f"{_GPS}(longitude|long?|lng)|longitud|länge|längengrad|经度",),
}
_UNITS = {
    "s": "s|secs?|seconds?",
    "ms": "ms|msecs?|millis|milliseconds?",
    "µs": "[uµμ]s|usecs?|micros|microseconds?",
    "ns": "ns|nsecs?|nanos|nanoseconds?",
    "m": "m|meters?|metres?",
    "cm": "cm",
    "mm": "mm",
    "km": "km",
    "ft": "ft|feet",
    "deg": "deg|degrees?|°",
    "rad": "rad|radians?",
}
_BRACKETS = r"[(\[]\s*(.*?)\s*[)\]]"
_LONGEST_NAME = 200  # an unclosed bracket in a far longer one would take minutes to match


class Column(NamedTuple):
    position: int
    name: str
    unit: str | None


class Header(NamedTuple):
    line: int  # from 0
    separator: str
    times: list[Column]  # the clock to use comes first
    east: Column
    north: Column
    in_degrees: bool


def split(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return line.lstrip("#%/").split()
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def find(path: Path, lines: Sequence[str], named: Mapping[str, str]) -> Header:
    """The line that names most of what we need, so that a title above it does no harm."""
    if unknown := sorted(set(named) - set(_USUAL)):
        raise LongtailError(f"{path.name}: --columns takes {', '.join(_USUAL)}; correct “{unknown[0]}”.")
    rows = [
        (number, separator, names)
        for number, line in enumerate(lines[:50])
        for separator in SEPARATORS
        if any(character.isalpha() for character in line) and (names := split(line, separator))
    ]
    if not rows:
        raise LongtailError(
            f"{path.name}: has no header, and is neither TUM (8 numbers a line) nor KITTI (12); "
            "add a first line that names the columns, such as time,x,y."
        )

    def merit(row: tuple[int, str, list[str]]) -> tuple[int, bool, bool, int]:
        number, separator, names = row
        found = sum(bool(_columns(names, ours, named)) for ours in _USUAL)
        below = next((line for line in lines[number + 1 :] if re.search(r"\d", line)), "")
        is_table = 1 < len(names) == len(split(below, separator))
        return (
            min(found, 2) if separator == SPACES and not is_table else found,
            is_table,
            separator != SPACES,
            -number,
        )

    number, separator, names = max(rows, key=merit)
    found = {ours: _columns(names, ours, named) for ours in _USUAL}
    among = ", ".join(name[:30] for name in names[:30] if name)
    for ours, theirs in named.items():
        if not found[ours]:
            raise LongtailError(
                f"{path.name}: no column “{theirs}” among {among}; correct --columns {ours}=…."
            )
    pairs = [pair for pair in (("x", "y"), ("longitude", "latitude")) if all(found[ours] for ours in pair)]
    if not pairs:
        raise LongtailError(
            f"{path.name}: no position columns among {among}; "
            "name them with --columns x=NAME,y=NAME or --columns latitude=NAME,longitude=NAME."
        )
    # Beside latitude and longitude, a bare x and y are often an accelerometer's.
    east, north = max(reversed(pairs), key=lambda pair: len(named.keys() & pair))
    for ours in (east, north):
        if sum(column.name == found[ours][0].name for column in found[ours]) > 1:
            raise LongtailError(f"{path.name}: two columns are called {found[ours][0].name}; rename one.")
    others = [column for column in _columns(names, "time", {}) if column not in found["time"]]
    return Header(
        number, separator, found["time"] + others, found[east][0], found[north][0], east == "longitude"
    )


def _columns(names: Sequence[str], ours: str, named: Mapping[str, str]) -> list[Column]:
    """Those that can be what we call `ours`, the likeliest first."""
    parsed = [(place, name, *_parse(name)) for place, name in enumerate(names) if name]
    if ours in named:
        key, stated = _parse(named[ours])
        return [Column(place, name, unit) for place, name, _, unit in parsed if name == named[ours]] or [
            Column(place, name, stated or unit) for place, name, other, unit in parsed if other == key
        ]
    return [
        Column(place, name, unit)
        for pattern in _USUAL[ours]
        for place, name, key, unit in parsed
        if re.fullmatch(pattern, key)
    ]


def _parse(name: str) -> tuple[str, str | None]:
    """A name's letters and digits, and the unit that it states: "Time [ms]" and "time_ms" are alike."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:_LONGEST_NAME]).lower()
    words = re.findall(r"[^\W_]+", re.sub(_BRACKETS, " ", name))
    for word in [*re.findall(_BRACKETS, name), *words[-1:]]:
        for unit, pattern in _UNITS.items():
            if re.fullmatch(pattern, word):
                return "".join(words[:-1] if words[1:] and word == words[-1] else words), unit
    return "".join(words), None
