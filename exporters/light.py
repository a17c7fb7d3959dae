"""Writes the configs without images, as their rows come."""

from contextlib import ExitStack
from pathlib import Path

from exporters import configs, parquet
from exporters.rows import Record, Row

_GROUP_ROWS = 10_000


class LightFiles:
    """A file for each light config and split that has rows."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.writers: dict[str, parquet.Writer] = {}
        self._folder, self._stack = folder, stack
        self._waiting: dict[tuple[str, str], list[Record]] = {}

    def add(self, row: Row) -> None:
        for config, records in row.records.items():
            self._waiting.setdefault((config, row.split), []).extend(records)
        if sum(map(len, self._waiting.values())) >= _GROUP_ROWS:
            self.flush()

    def flush(self) -> None:
        for (config, split), records in self._waiting.items():
            name, schema = f"{config}/{split}-00000-of-00001.parquet", configs.schema(config)
            if records and name not in self.writers:
                self.writers[name] = self._stack.enter_context(
                    parquet.writing(self._folder / name, schema, holds_media=False)
                )
            if records:
                self.writers[name].write(parquet.table_of(records, schema))
        self._waiting.clear()
