"""The light configs for people: as JSON Lines, and as a spreadsheet."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

import pyarrow.parquet as pq
import xlsxwriter
from pydantic_core import to_json

from exporters.rows import Record
from store.errors import LongtailError

FOLDER = "tables"
_MAX_SHEET_ROWS = 1_048_575
_WIDE = {"question", "text", "text_with_action"}


def write(folder: Path, files_of: Mapping[str, Sequence[str]]) -> list[str]:
    """From each config's parquet files in the release. Returns the new files' names."""
    (folder / FOLDER).mkdir()
    names = [f"{FOLDER}/{config}.jsonl" for config in files_of] + [f"{FOLDER}/tables.xlsx"]
    options = {"constant_memory": True, "tmpdir": folder / FOLDER}
    with xlsxwriter.Workbook(folder / names[-1], options) as workbook:
        workbook.set_properties(
            {"created": datetime(2000, 1, 1)}
        )  # so that the same data gives the same bytes
        for (config, files), name in zip(files_of.items(), names, strict=False):
            sheet = workbook.add_worksheet(config)
            sheet.freeze_panes(1, 1)
            with (folder / name).open("wb") as lines:
                for number, record in enumerate(_records(folder, files), start=1):
                    lines.write(to_json(record) + b"\n")
                    _add_line(sheet, number, _flat(record))
    return names


def _records(folder: Path, files: Sequence[str]) -> Iterator[Record]:
    for name in files:
        split = Path(name).name.partition("-")[0]
        with pq.ParquetFile(folder / name) as file:
            for batch in file.iter_batches(5000):
                yield from ({"scenario_id": "", "split": split} | record for record in batch.to_pylist())


def _flat(record: Record) -> Record:
    points = enumerate(record.get("waypoints", []), start=1)
    cells = {
        f"{axis}{step}": metres for step, point in points for axis, metres in zip("xy", point, strict=True)
    }
    return {name: value for name, value in record.items() if name != "waypoints"} | cells


def _add_line(sheet: "xlsxwriter.worksheet.Worksheet", number: int, record: Record) -> None:
    if number > _MAX_SHEET_ROWS:
        raise LongtailError(
            f"A spreadsheet holds {_MAX_SHEET_ROWS:,} rows. Export without tables, or a subset."
        )
    if number == 1:
        for column, name in enumerate(record):
            sheet.set_column(column, column, 60 if name in _WIDE else max(len(name) + 2, 11))
            sheet.write_string(0, column, name)
    for column, value in enumerate(record.values()):
        # Its general write would take a text for a formula or a link.
        (sheet.write_string if isinstance(value, str) else sheet.write)(number, column, value)
