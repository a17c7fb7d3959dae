"""Puts a release in its place whole or not at all, and keeps what people have put beside the earlier one."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from exporters import card, manifest
from store.errors import LongtailError


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yields a folder to fill, which then takes this one's place."""
    staging, retired = (folder.with_name(f".{folder.name}.longtail-{suffix}") for suffix in ("new", "old"))
    shutil.rmtree(staging, ignore_errors=True)
    _settle(retired, folder)  # in case an earlier export was killed while swapping the folders
    if folder.exists() and (folder.is_file() or (any(folder.iterdir()) and not manifest.read(folder))):
        raise LongtailError(f"{folder}: already exists and is not a release. Choose a new or empty folder.")
    try:
        yield staging
        if folder.exists():
            folder.rename(retired)
        staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        _settle(retired, folder)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _settle(retired: Path, folder: Path) -> None:
    """Drops the earlier release once the new one is in place, and otherwise puts it back."""
    if not retired.exists():
        return
    if not folder.exists():
        retired.rename(folder)
        return
    if earlier := manifest.read(retired):
        old_card = retired / card.FILE_NAME
        if old_card.exists() and (digest := sha256_of(old_card)) != earlier.card_sha256:
            old_card.rename(old_card.with_stem(f"README-edited-{digest[:8]}"))
        for name in [*earlier.files, card.FILE_NAME, manifest.CHECKSUMS, manifest.FILE_NAME]:
            (retired / name).unlink(missing_ok=True)
    _move_over(retired, folder)


def _move_over(source: Path, target: Path) -> None:
    """A .git folder, a licence, notes."""
    for entry in source.iterdir():
        if (target / entry.name).is_dir() or (entry.is_dir() and not any(entry.iterdir())):
            _move_over(entry, target / entry.name)
        elif (target / entry.name).exists():
            entry.rename(target / f"earlier-{entry.name}")
        else:
            entry.rename(target / entry.name)
    source.rmdir()
