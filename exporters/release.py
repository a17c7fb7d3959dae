"""Writes a release folder."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple

from exporters import card, configs, history, manifest, shards, staging
from exporters.light import LightFiles
from exporters.manifest import File, Manifest, Origin, Rig
from exporters.rows import Contents, Row
from store.disk import require_free_space
from store.errors import LongtailError
from store.lanes import CORES, side_by_side

OnProgress = Callable[[int, int], None]
_WRITERS = min(CORES, 4)


def write(
    folder: Path, contents: Contents, version: str | None, last: Manifest | None, on_progress: OnProgress
) -> Manifest:
    """It follows the release that the folder holds, or else the last one."""
    folder = folder.resolve()
    with staging.replacing(folder) as new:
        earlier = manifest.read(folder)
        _refuse_mixing(folder, earlier, is_truth=contents.is_truth)
        reusable = _intact_shards(folder, earlier)
        if contents.width_px is None:
            linked_bytes = sum(file.size for file, _ in reusable.values())
            require_free_space(
                folder.parent, sum(s.frame_bytes for s in contents.stubs) - linked_bytes, "this release"
            )
        new.mkdir(parents=True)
        draft = _Draft(new, contents, reusable)
        draft.write_rows(on_progress)
        return draft.finish(earlier or last, version)


class _Shard(NamedTuple):
    name: str
    rows: list[Row]
    frame_bytes: int


class _Draft:
    """A release in its staging folder."""

    def __init__(self, folder: Path, contents: Contents, reusable: dict[str, tuple[File, Path]]) -> None:
        self._folder, self._contents, self._reusable = folder, contents, reusable
        self._files: dict[str, File] = {}
        self._origins: dict[str, Origin] = {}
        self._fingerprints: dict[str, str] = {}
        self._models: set[str] = set()

    def write_rows(self, on_progress: OnProgress) -> None:
        """A few shards at a time. on_progress runs in the caller's thread, and stops the job by raising."""
        contents, done = self._contents, 0
        on_progress(done, len(contents.stubs))
        with ExitStack() as stack:
            light = LightFiles(self._folder, stack)
            written = side_by_side(self._write_shard, self._loaded(light), _WRITERS, queued=_WRITERS)
            for count in stack.enter_context(closing(written)):
                on_progress(done := done + count, len(contents.stubs))
        for name, writer in light.writers.items():
            self._add(name, writer.sha256)

    def finish(self, earlier: Manifest | None, version: str | None) -> Manifest:
        contents, origins = self._contents, list(self._origins.values())
        entries = history.extend(earlier, self._fingerprints, contents.about.licence, version)
        if contents.has_tables:
            self._write_tables()
        for name, text in (card.draw_charts(contents) | {history.FILE_NAME: history.render(entries)}).items():
            self._add(name, self._write_text(name, text))
        files = dict(sorted(self._files.items()))
        written = Manifest(
            format="longtail-truth" if contents.is_truth else "longtail-release",
            version=entries[0].version,
            licence=contents.about.licence,
            thresholds=contents.about.thresholds[0],
            files=files,
            card_sha256=self._write_text(
                card.FILE_NAME, card.render(contents, entries[0].version, files, origins, self._models)
            ),
            origins=origins,
            history=entries,
            fingerprints=self._fingerprints,
        )
        # Not the card's, which its owner may edit.
        self._write_text(
            manifest.CHECKSUMS, "".join(f"{file.sha256}  {name}\n" for name, file in files.items())
        )
        self._write_text(manifest.FILE_NAME, written.model_dump_json(indent=1, exclude_none=True))
        return written

    def _loaded(self, light: LightFiles) -> Iterator[_Shard]:
        for name, stubs in shards.plan(self._contents.stubs).items():
            rows = self._contents.load([stub.scenario_id for stub in stubs])
            for row in rows:
                self._note(row)
                light.add(row)
            yield _Shard(name, rows, sum(stub.frame_bytes for stub in stubs))
        light.flush()

    def _write_shard(self, shard: _Shard) -> int:
        contents, (name, rows, frame_bytes) = self._contents, shard
        key = shards.key_of(contents.width_px, [(shards.values(row), row.frames) for row in rows])
        if not self._link(f"data/{name}", key):
            require_free_space(self._folder, frame_bytes, "the rest of this release")
            shrink = contents.shrink if contents.width_px else None
            self._add(
                f"data/{name}", shards.write(self._folder / "data" / name, rows, contents.frames, shrink), key
            )
        audio, takes = f"{configs.AUDIO}/{name}", [row.takes for row in rows if row.takes]
        if takes and not self._link(audio, key := shards.key_of(configs.AUDIO, takes)):
            self._add(audio, shards.write_audio(self._folder / audio, rows, contents.sound_of), key)
        return len(rows)

    def _link(self, name: str, key: str) -> bool:
        if key in self._reusable:
            file, path = self._reusable[key]
            (self._folder / name).parent.mkdir(exist_ok=True)
            with suppress(OSError):  # some file systems have no links
                (self._folder / name).hardlink_to(path)
                self._files[name] = file
        return name in self._files

    def _note(self, row: Row) -> None:
        key = json.dumps([row.source, row.rig], sort_keys=True)
        if key not in self._origins:
            self._origins[key] = Origin(source=row.source, rig=Rig(**row.rig), scenario_ids=[])
        self._origins[key].scenario_ids.append(row.scenario_id)
        self._fingerprints[row.scenario_id] = history.fingerprint(row, self._contents.width_px)
        self._models |= {record["model"] for record in row.records.get(configs.TRACES, []) if record["model"]}

    def _write_tables(self) -> None:
        from exporters import tables  # its library is slow to load

        files_of = {
            config: [name for name in self._files if name.startswith(f"{config}/")]
            for config in configs.LIGHT
        }
        for name in tables.write(self._folder, files_of):
            self._add(name, staging.sha256_of(self._folder / name))

    def _write_text(self, name: str, text: str) -> str:
        (self._folder / name).parent.mkdir(exist_ok=True)
        with (self._folder / name).open("wb") as file:
            file.write(content := text.encode())
            file.flush()
            os.fsync(file.fileno())
        return hashlib.sha256(content).hexdigest()

    def _add(self, name: str, sha256: str, key: str | None = None) -> None:
        self._files[name] = File(sha256=sha256, size=(self._folder / name).stat().st_size, key=key)


def _refuse_mixing(folder: Path, earlier: Manifest | None, *, is_truth: bool) -> None:
    if earlier and earlier.is_truth != is_truth:
        held = "withheld truth" if earlier.is_truth else "a release"
        raise LongtailError(f"{folder}: holds {held}. Releases and withheld truth never share a folder.")
    if is_truth and any((parent / manifest.FILE_NAME).exists() for parent in folder.parents):
        raise LongtailError(f"{folder}: lies inside a release, with which it could be shared by mistake.")


def _intact_shards(folder: Path, earlier: Manifest | None) -> dict[str, tuple[File, Path]]:
    """By key. The manifest is written last, so a file that is newer has been changed."""
    found = {}
    for name, file in earlier.files.items() if earlier else ():
        with suppress(FileNotFoundError):
            status = (folder / name).stat()
            if (
                file.key
                and status.st_size == file.size
                and status.st_mtime_ns <= (folder / manifest.FILE_NAME).stat().st_mtime_ns
            ):
                found[file.key] = file, folder / name
    return found
