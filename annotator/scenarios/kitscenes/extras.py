"""Reads the other configs beside a shard of one of our own releases."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import ValidationError

from annotator.scenarios.incoming import Extras
from exporters import configs
from exporters.manifest import Manifest
from store.errors import LongtailError, first_cause


class ShardExtras:
    def __init__(self, shard: Path, scenario_ids: Sequence[Any], release: Manifest) -> None:
        """A config that was not downloaded is passed over."""
        folder, split = shard.absolute().parents[1], shard.name.partition("-")[0]
        self._records: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        self._audio = folder / configs.AUDIO / shard.name
        self._audio_groups: dict[str, int] = {}
        path = self._audio
        try:
            if path.exists():
                with pq.ParquetFile(path) as file:
                    firsts = (
                        file.read_row_group(n, ["scenario_id"])[0][0].as_py()
                        for n in range(file.num_row_groups)
                    )
                    self._audio_groups = {scenario_id: n for n, scenario_id in enumerate(firsts)}
            for config in configs.LIGHT:
                for path in (
                    folder / name
                    for name in release.names_in(config)
                    if name.startswith(f"{config}/{split}-")
                ):
                    if path.exists():
                        table = _read(path, path.stat().st_mtime_ns)
                        for record in table.filter(pc.field("scenario_id").isin(scenario_ids)).to_pylist():
                            self._records[record["scenario_id"]][config].append(record)
        except (pa.ArrowException, OSError, IndexError) as error:
            raise LongtailError(f"{path} beside it is damaged") from error

    def of(self, scenario_id: str) -> Extras:
        records = dict(self._records[scenario_id])
        try:
            if scenario_id in self._audio_groups:
                with pq.ParquetFile(self._audio) as file:
                    records[configs.AUDIO] = file.read_row_group(self._audio_groups[scenario_id]).to_pylist()
            return Extras.model_validate(records)
        except ValidationError as error:
            raise LongtailError(first_cause(error)) from error
        except (pa.ArrowException, OSError) as error:
            raise LongtailError(f"{self._audio} is damaged") from error


@lru_cache(len(configs.LIGHT))
def _read(path: Path, _changed_ns: int) -> pa.Table:
    """Every shard of a split asks for the same files."""
    with pq.ParquetFile(path) as file:
        return file.read()
