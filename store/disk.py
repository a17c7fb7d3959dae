"""What a long job that writes much should do: check for room, and spare the cache."""

import os
import shutil
from pathlib import Path
from typing import IO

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


def drop_from_cache(file: IO[bytes]) -> None:
    """What has not reached the disk starts on its way. The memory then serves the next write."""
    if hasattr(os, "posix_fadvise"):
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
