"""Imports KITScenes files: the good rows are kept, and each bad one is named."""

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from annotator.project import Project
from annotator.scenarios import intake, previews
from annotator.scenarios.incoming import Extras
from annotator.scenarios.kitscenes import extras, origins, rows, shards
from store import scenarios
from store.disk import require_free_space
from store.errors import LongtailError
from store.lanes import side_by_side
from store.vocabulary import Split

_WITH_PREVIEWS = 1.1


@dataclass
class Report:
    outcomes: Counter[str] = field(default_factory=Counter)  # scenarios: new, filled, unchanged
    added: Counter[str] = field(default_factory=Counter)  # as intake.add counts
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def count(self, added: Counter[str] | str) -> None:
        """What a row added, or its problem."""
        if isinstance(added, str):
            self.problems.append(added)
            return
        self.added += added
        filled = set(added) - {"traces_skipped"}
        self.outcomes["new" if added["scenarios"] else "filled" if filled else "unchanged"] += 1


def find(paths: Sequence[Path], report: Report) -> list[shards.Shard]:
    """The readable files among and under the paths."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        inside = shards.files_in(path)
        plain = [file for file in inside if not shards.variant(file)]
        for file in sorted(set(inside) - set(plain)):
            report.note(f"Skipped {file.name}: it holds {shards.variant(file)}.")
        if not plain:
            report.problems.append(f"{path}: no parquet files with scenarios in this folder")
        files += plain

    found = []
    for file in dict.fromkeys(files):
        try:
            found.append(shards.Shard.open(file))
        except LongtailError as error:
            report.problems.append(f"{file}: {error}")
    return found


def run(
    project: Project,
    found: Sequence[shards.Shard],
    report: Report,
    split: Split | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """split is for files whose name does not give one."""
    require_free_space(project.folder, _needed_bytes(project, found), "this import")
    for folder in (project.frames, *map(project.previews, previews.WIDTHS_PX)):
        folder.remove_leftovers()
    done, total = 0, sum(shard.metadata.num_rows for shard in found)
    for shard in found:
        try:
            outcomes = _import_shard(project, shard, split, report)
        except LongtailError as error:
            report.problems.append(f"{shard.path}: {error}")
            continue
        with closing(outcomes):
            for added in outcomes:
                report.count(added)
                on_progress(done := done + 1, total)
    if skipped := report.added["traces_skipped"]:
        report.note(f"Traces left out because someone here has answered in their language: {skipped}.")


def _import_shard(
    project: Project, shard: shards.Shard, split: Split | None, report: Report
) -> Generator[Counter[str] | str]:
    """For each row, what was added, or its problem."""
    ids, release = shard.ids, origins.release_of(shard.path)
    stated, beside = origins.stated(release), release and extras.ShardExtras(shard.path, ids, release)
    if release and release.licence not in ("", project.settings.licence):
        report.note(f"This release is under {release.licence!r}, which holds for what you make of it.")
    split = shards.split_of(shard.path) or split
    if split is None:
        report.note(f"{shard.path.name} names no split, so new scenarios go to train; --split sets another.")
    if any(str(id_) not in stated for id_ in ids):
        report.note("A bare parquet names no rig or licence: took the KITScenes rig and CC BY-NC 4.0.")

    def add(numbered: tuple[int, dict[str, Any] | LongtailError]) -> Counter[str] | str:
        number, row = numbered
        if isinstance(row, LongtailError):
            return f"{shard.path}, row {number}: {row}"
        id_ = str(row["scenario_id"])
        try:
            origin = stated.get(id_) or origins.kitscenes()
            return intake.add(project, rows.parse(row, split, origin, beside.of(id_) if beside else Extras()))
        except LongtailError as error:
            return f"{shard.path}, row {number} (scenario {id_:.200}): {error}"

    # One row's frames decode while another's reach the disk. Of two with one id, the first must count.
    lanes = 2 if len(set(map(str, ids))) == len(ids) else 1
    return side_by_side(add, enumerate(shard.rows(), start=1), lanes)


def _needed_bytes(project: Project, found: Sequence[shards.Shard]) -> int:
    """Leaves out the share of rows that are stored already, so that an import can resume on a fuller disk."""
    with project.database.reading() as session:
        stored = scenarios.ids_with_frames(session)
    needed_bytes = 0.0
    for shard in found:
        if ids := shard.ids:
            needed_bytes += shard.path.stat().st_size * sum(str(id_) not in stored for id_ in ids) / len(ids)
    return round(needed_bytes * _WITH_PREVIEWS)
