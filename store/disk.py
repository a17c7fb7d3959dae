"""Checks for room before a long job writes."""

import shutil
from pathlib import Path

from store.errors import LongtailError

# Left free, so that experts can still save after the job.
RESERVE_BYTES = 200_000_000


def require_free_space(folder: Path, needed_bytes: int, job: str) -> None:
    """The folder need not exist yet."""
    existing = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    free_bytes = shutil.disk_usage(existing).free
    if free_bytes < needed_bytes + RESERVE_BYTES:
        raise LongtailError(
            f"{folder}: {job} needs {(needed_bytes + RESERVE_BYTES) / 1e9:.1f} GB, and only "
            f"{free_bytes / 1e9:.1f} GB are free. Make room or choose another disk; nothing was written."
        )
