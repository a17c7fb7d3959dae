"""Imports KITScenes files: the good rows are kept, and each bad one is named."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from annotator.project import Project
from annotator.scenarios import intake
from annotator.scenarios.incoming import Extras
from annotator.scenarios.kitscenes import extras, origins, rows, shards
from store import scenarios
from store.disk import require_free_space
from store.errors import LongtailError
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
    done, total = 0, sum(shard.metadata.num_rows for shard in found)
    for shard in found:
        try:
            release = origins.release_of(shard.path)
            stated, beside = (
                origins.stated(release),
                release and extras.ShardExtras(shard.path, shard.ids(), release),
            )
        except LongtailError as error:
            report.problems.append(f"{shard.path}: {error}")
            continue
        if release and release.licence not in ("", project.settings.licence):
            report.note(f"This release is under {release.licence!r}, which holds for what you make of it.")
        shard_split = shards.split_of(shard.path) or split
        if shard_split is None:
            report.note(
                f"{shard.path.name} names no split, so new scenarios go to train; --split sets another."
            )
        for number, row in enumerate(shard.rows(), start=1):
            where = f"{shard.path}, row {number}"
            try:
                if isinstance(row, LongtailError):
                    raise row
                scenario_id = str(row["scenario_id"])
                where += f" (scenario {scenario_id:.200})"
                if scenario_id not in stated:
                    report.note(
                        "A bare parquet names no rig or licence: took the KITScenes rig and CC BY-NC 4.0."
                    )
                origin = stated.get(scenario_id) or origins.kitscenes()
                incoming = rows.parse(
                    row, shard_split, origin, beside.of(scenario_id) if beside else Extras()
                )
                added = intake.add(project, incoming)
            except LongtailError as error:
                report.problems.append(f"{where}: {error}")
            else:
                report.added += added
                filled = set(added) - {"traces_skipped"}
                report.outcomes["new" if added["scenarios"] else "filled" if filled else "unchanged"] += 1
            done += 1
            on_progress(done, total)
    if skipped := report.added["traces_skipped"]:
        report.note(f"Traces left out because someone here has answered in their language: {skipped}.")


def _needed_bytes(project: Project, found: Sequence[shards.Shard]) -> int:
    """Leaves out the share of rows that are stored already, so that an import can resume on a fuller disk."""
    with project.database.reading() as session:
        stored = scenarios.ids_with_frames(session)
    needed_bytes = 0.0
    for shard in found:
        if ids := shard.ids():
            needed_bytes += shard.path.stat().st_size * sum(str(id_) not in stored for id_ in ids) / len(ids)
    return round(needed_bytes * _WITH_PREVIEWS)
