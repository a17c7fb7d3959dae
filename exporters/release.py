"""Writes a release folder, which appears whole or not at all."""

import hashlib
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from exporters import card, manifest, shards
from exporters.rows import Row, Tally
from store.disk import require_free_space
from store.errors import LongtailError
from store.vocabulary import Split


def write(
    folder: Path,
    rows: Sequence[Row],
    splits: Mapping[Split, Tally],
    mms: Mapping[str, int],
    on_progress: Callable[[int, int], None],
) -> None:
    """Replaces an earlier release in the folder, and keeps whatever else people have put beside that."""
    folder = folder.resolve()
    staging, retired = (folder.with_name(f".{folder.name}.longtail-{suffix}") for suffix in ("new", "old"))
    shutil.rmtree(staging, ignore_errors=True)
    _settle(retired, folder)  # in case an earlier export was killed while swapping the folders
    if folder.exists() and (folder.is_file() or (any(folder.iterdir()) and not manifest.read(folder))):
        raise LongtailError(f"{folder}: already exists and is not a release. Choose a new or empty folder.")
    require_free_space(folder.parent, sum(row.frame_bytes for row in rows), "this release")

    files = shards.plan(rows)
    try:
        (staging / "data").mkdir(parents=True)
        shards.write_all(staging, files, on_progress)
        (staging / card.FILE_NAME).write_text(card.render(rows, splits, mms), "utf-8")
        manifest.write(staging, rows, files, _sha256(staging / card.FILE_NAME))
        if folder.exists():
            folder.rename(retired)
        staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        _settle(retired, folder)


def _settle(retired: Path, folder: Path) -> None:
    """Drops the earlier release once the new one is in place, and otherwise puts it back."""
    if not retired.exists():
        return
    if not folder.exists():
        retired.rename(folder)
        return
    if earlier := manifest.read(retired):
        old_card = retired / card.FILE_NAME
        if old_card.exists() and (digest := _sha256(old_card)) != earlier.card_sha256:
            old_card.rename(old_card.with_stem(f"README-edited-{digest[:8]}"))
        old_shards = [path for path in retired.glob("data/*") if f"data/{path.name}" in earlier.shards]
        for path in [*old_shards, old_card, retired / manifest.FILE_NAME]:
            path.unlink(missing_ok=True)
    for entry in [*retired.glob("data/*"), *(path for path in retired.iterdir() if path.name != "data")]:
        entry.rename(folder / entry.relative_to(retired))  # a .git folder, a licence, notes
    shutil.rmtree(retired)


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
