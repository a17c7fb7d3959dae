"""Reads a file of a release once, though each of its shards asks for it."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from exporters import configs

T = TypeVar("T")


def once(read: Callable[[Path], T], path: Path) -> T:
    return cast(T, _remembered(read, path, path.stat().st_mtime_ns))


@lru_cache(1 + len(configs.LIGHT))  # the manifest, and a file of each config
def _remembered(read: Callable[[Path], Any], path: Path, _changed_ns: int) -> Any:
    return read(path)
