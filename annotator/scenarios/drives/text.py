"""Opens the text files of a drive, within limits, and reads numbers as spreadsheets write them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from annotator.driving.kinematics import Floats
from store.errors import LongtailError

MAX_BYTES = 10**9
MAX_ROWS = 10_000_000
SPACES = r"\s+"

_HEAD_CHARACTERS = 200_000
_SAMPLE_CELLS = 2000
_LARGEST = 1e19  # past nanoseconds since 1970; some loggers write the largest float for "unknown"
_BLANKS = ["", "nan", "na", "n/a", "#n/a", "null", "none", "-"]
# A mark that cannot be parting thousands, or thousands that are plainly parted by the other mark.
_DECIMAL = r"{0}(\d{{1,2}}|\d{{4,}})([eE]|$)|(^[-+]?0?|\d{{4}}){0}\d+$|{1}\d{{3}}[.,]\d"
_DECIMAL_COMMA, _DECIMAL_POINT = (
    re.compile(_DECIMAL.format(*marks)) for marks in ((",", r"\."), (r"\.", ","))
)


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LongtailError(
                f"{path.name}: larger than {MAX_BYTES / 1e9:g} GB; split it into shorter drives."
            )
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            yield file
    except OSError as error:
        raise LongtailError(f"{path}: cannot be read ({error.strerror}); give the path of a file.") from error


def head(path: Path) -> list[str]:
    """The first lines, which show what kind of file it is."""
    with opened(path) as file:
        start = file.read(_HEAD_CHARACTERS)
    if not start.strip():
        raise LongtailError(f"{path.name}: the file is empty; export it again.")
    if "\0" in start:
        raise LongtailError(f"{path.name}: not UTF-8 text; save it as CSV UTF-8.")
    return start.split("\n")[:200]


def cells(path: Path, separator: str, skipped_lines: int, columns: Sequence[int]) -> pd.DataFrame:
    """These columns as stripped text, labelled by line number and column position, without empty rows."""
    with opened(path) as file:
        if sum(block.count("\n") for block in iter(lambda: file.read(2**22), "")) > MAX_ROWS + skipped_lines:
            raise LongtailError(f"{path.name}: more than {MAX_ROWS:,} rows; split it into shorter drives.")
        file.seek(0)
        for _ in range(skipped_lines):
            file.readline()
        try:
            table = pd.read_csv(
                file,
                sep=separator,
                header=None,
                names=range(max(columns) + 1),
                usecols=sorted(set(columns)),
                index_col=False,
                dtype="string[pyarrow]",
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
        except ValueError as error:
            raise LongtailError(f"{path.name}: not a regular table ({error}); export it again.") from error
    table = table.set_axis(table.index + skipped_lines + 1).apply(lambda column: column.str.strip())
    return pd.DataFrame(table[(table != "").any(axis=1)])


def decimal_mark(path: Path, table: pd.DataFrame, separator: str) -> str:
    sample = table.iloc[:: len(table) // _SAMPLE_CELLS + 1].to_numpy().ravel()
    numeric = [cell for cell in sample if re.fullmatch(r"[-+]?[\d.,' \xa0\u202f]+([eE][-+]?\d+)?", cell)]
    commas, points = (
        sum(bool(mark.search(cell)) for cell in numeric) for mark in (_DECIMAL_COMMA, _DECIMAL_POINT)
    )
    if commas or points:
        return "," if commas > points else "."
    doubtful = next((cell for cell in numeric if "," in cell), None)
    if doubtful and separator != ";":
        raise LongtailError(
            f"{path.name}: the comma in {doubtful} could mark decimals or thousands; "
            "save the file with decimal points and without thousands separators."
        )
    return "," if doubtful else "."


def numbers(column: "pd.Series[str]", decimal: str) -> Floats:
    """NaN where a cell holds none."""
    thousands = "." if decimal == "," else ","
    column = column.str.normalize("NFKC")
    for pattern, plain in (
        (f"[{thousands}' ](\\d{{3}})\\b", r"\1"),
        (f"[{thousands}]", "?"),
        (",", "."),
        ("−", "-"),
        ("^'|°$", ""),
    ):
        column = column.str.replace(pattern, plain, regex=True)
    is_number = column.str.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
    values = column.where(is_number).astype("float64[pyarrow]").to_numpy(np.float64, na_value=np.nan)
    return np.where(abs(values) < _LARGEST, values, np.nan)


def check_read(path: Path, column: "pd.Series[str]", values: Floats, expected: str) -> None:
    """A footer or a torn line is passed over; more than that is a column in a form that we do not know."""
    unread = column[np.isnan(values)]
    unread = unread[~unread.str.lower().isin(_BLANKS)]
    if len(unread) > max(2, len(column) // 100) or (len(unread) and np.isnan(values).all()):
        raise LongtailError(
            f"{path.name}, line {unread.index[0]}: “{unread.iloc[0][:40]}” is not {expected}; "
            "correct it, or export the file again."
        )
