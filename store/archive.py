"""A backup's file: a zip of the database, the settings and frames, with a list of what it holds."""

import hashlib
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from store.disk import require_free_space
from store.errors import LongtailError

_STAGING = ".longtail-partial-"
_LIST = "backup.json"
_BLOCK_BYTES = 1 << 20

# Nothing else is ever unpacked.
Name = Annotated[str, Field(pattern=r"^(longtail\.(db|toml)|frames/[0-9a-f]{2}/[0-9a-f]{32}\.[a-z]{3,4})$")]
OnProgress = Callable[[int, int], None]


class Listing(BaseModel):
    format: Literal["longtail-backup"]
    counts: dict[str, int]
    sha256: dict[Name, str]


def quietly(done: int, total: int) -> None:
    pass


@contextmanager
def staging_in(folder: Path) -> Iterator[Path]:
    """A private folder from which a rename reaches this one."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder) as name:
        yield Path(name)


def write(
    path: Path, files: Mapping[str, Path], counts: dict[str, int], on_progress: OnProgress = quietly
) -> None:
    """It appears whole or not at all, and only its owner may read it."""
    require_free_space(path.parent, sum(file.stat().st_size for file in files.values()), "this backup")
    with staging_in(path.parent) as staging:
        partial, digests = staging / "backup", {}
        partial.touch(0o600)
        with partial.open("wb") as output:
            with zipfile.ZipFile(output, "w") as archive:
                for done, (name, file) in enumerate(files.items(), start=1):
                    with file.open("rb") as source, archive.open(name, "w", force_zip64=True) as target:
                        digests[name] = _copy(source, target)
                    on_progress(done, len(files))
                listing = Listing(format="longtail-backup", counts=counts, sha256=digests)
                archive.writestr(_LIST, listing.model_dump_json(indent=1))
            output.flush()
            os.fsync(output.fileno())
        partial.replace(path)


def unpack(path: Path, folder: Path, on_progress: OnProgress = quietly) -> Listing:
    """Checks each file against the list."""
    try:
        with zipfile.ZipFile(path) as archive:
            listing = Listing.model_validate_json(archive.read(_LIST))
            size_bytes = sum(archive.getinfo(name).file_size for name in listing.sha256)
            require_free_space(folder, size_bytes, "restoring this backup")
            for done, (name, digest) in enumerate(listing.sha256.items(), start=1):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(name) as source, (folder / name).open("wb") as target:
                    if _copy(source, target) != digest:
                        raise zipfile.BadZipFile(f"{name} differs from its checksum")
                on_progress(done, len(listing.sha256))
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        EOFError,
        RuntimeError,
        UnicodeError,
        ValidationError,
    ) as error:
        cause = str(error).strip('"').partition("\n")[0]
        raise LongtailError(f"{path}: damaged, or not a backup of a project ({cause}).") from error
    return listing


def remove_leftovers(folder: Path) -> None:
    """Of a job that was killed."""
    for staging in folder.glob(f"{_STAGING}*"):
        shutil.rmtree(staging)


def _copy(source: IO[bytes], target: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while block := source.read(_BLOCK_BYTES):
        digest.update(block)
        target.write(block)
    return digest.hexdigest()
