"""Frame files, named by their content: a name never comes from a user, and never changes its meaning."""

import hashlib
import io
import os
import re
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from store.disk import drop_from_cache
from store.errors import LongtailError

_NAME = re.compile(r"[0-9a-f]{32}\.(jpg|png|webp)")


def frame_name(image: bytes, extension: str) -> str:
    return f"{hashlib.sha256(image).hexdigest()[:32]}.{extension}"


@dataclass(frozen=True)
class FrameFolder:
    root: Path
    durable: bool
    """Whether a file must be on the disk before it appears. A cache can do without."""

    def path(self, name: str) -> Path:
        return Path(self._place(name))

    def open(self, name: str) -> io.FileIO:
        return io.FileIO(self._place(name))

    def size(self, name: str) -> int:
        """In bytes."""
        return os.stat(self._place(name)).st_size  # noqa: PTH116

    def has(self, name: str) -> bool:
        return os.access(self._place(name), os.F_OK)

    def add(self, name: str, image: bytes) -> None:
        """The file appears whole or not at all."""
        path = self.path(name)
        partial = self.root / f"{uuid.uuid4().hex}.partial"
        try:
            while not self.has(name):
                path.parent.mkdir(parents=True, exist_ok=True)
                with partial.open("wb") as file:
                    file.write(image)
                    if self.durable:
                        file.flush()
                        os.fsync(file.fileno())
                        drop_from_cache(file)  # pages show the previews
                with suppress(FileNotFoundError):  # another process took it for a leftover
                    partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def remove_leftovers(self) -> None:
        """Of a process that was killed while it wrote."""
        for partial in self.root.glob("*.partial"):
            with suppress(OSError):
                partial.unlink()

    def _place(self, name: str) -> str:
        """As a text, since making a Path takes longer than reading a small frame."""
        if not _NAME.fullmatch(name):
            raise LongtailError(f"{name!r} is not the name of a frame.")
        return f"{self.root}/{name[:2]}/{name}"
