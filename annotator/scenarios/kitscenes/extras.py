"""Reads the other configs beside a shard of one of our own releases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import ValidationError

from annotator.scenarios.incoming import Extras
from annotator.scenarios.kitscenes import side_files
from exporters import configs
from exporters.manifest import Manifest
from store.errors import LongtailError, first_cause


class ShardExtras:
    def __init__(self, shard: Path, scenario_ids: Sequence[Any], release: Manifest) -> None:
        """A config that was not downloaded is passed over."""
        folder, split = shard.absolute().parents[1], shard.name.partition("-")[0]
        self._audio = folder / configs.AUDIO / shard.name
        self._audio_groups = _row_groups(self._audio) if self._audio.exists() else {}
        self._records: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        is_wanted = pc.field("scenario_id").isin(pa.array(map(str, scenario_ids), pa.string()))
        for config in configs.LIGHT:
            paths = (folder / name for name in release.files if name.startswith(f"{config}/{split}-"))
            for path in filter(Path.exists, paths):
                with _naming_damage(path):
                    for record in side_files.once(_table, path).filter(is_wanted).to_pylist():
                        self._records[record["scenario_id"]][config].append(record)

    def of(self, scenario_id: str) -> Extras:
        records = dict(self._records.get(scenario_id, {}))
        if scenario_id in self._audio_groups:
            with _naming_damage(self._audio), pq.ParquetFile(self._audio) as file:
                records[configs.AUDIO] = file.read_row_group(self._audio_groups[scenario_id]).to_pylist()
        try:
            return Extras.model_validate(records)
        except ValidationError as error:
            raise LongtailError(first_cause(error)) from error


def _row_groups(path: Path) -> dict[str, int]:
    """Each holds the takes of one scenario."""
    with _naming_damage(path), pq.ParquetFile(path) as file:
        return {file.read_row_group(n, ["scenario_id"])[0][0].as_py(): n for n in range(file.num_row_groups)}


def _table(path: Path) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read()


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, LookupError, TypeError, ValueError) as error:
        raise LongtailError(f"{path} beside it is damaged") from error
