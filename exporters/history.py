"""Numbers a release, and says what has changed since the one before."""

import hashlib
from collections.abc import Mapping, Sequence

from pydantic_core import to_json

from exporters import configs
from exporters.manifest import Entry, Manifest, Rig
from exporters.markdown import as_text
from exporters.rows import Row

FILE_NAME = "CHANGES.md"
FIRST_VERSION = "1.0.0"
_ASPECTS = ("split, instruction or types", "frames", "rig or source", "references", "answers", "audio")
_DIGITS = 8


def fingerprint(row: Row, width_px: int | None) -> str:
    """A few digits for each aspect."""
    aspects = (
        [row.split, row.instruction, row.types],
        [row.frames, width_px],
        [Rig(**row.rig), sorted(row.source.items())],
        [row.past, row.records.get(configs.REFERENCES)],
        row.records.get(configs.TRACES),
        list(row.takes),
    )
    return "".join(hashlib.sha256(to_json(aspect)).hexdigest()[:_DIGITS] for aspect in aspects)


def extend(
    earlier: Manifest | None, fingerprints: Mapping[str, str], licence: str, version: str | None
) -> list[Entry]:
    """Without a version, it is the earlier one's if nothing has changed, and otherwise the next."""
    if earlier is None:
        return [
            Entry(
                version=version or FIRST_VERSION,
                changes=[f"The first release. Scenarios: {len(fingerprints):,}."],
            )
        ]
    changes = _changes(earlier.fingerprints, fingerprints)
    if licence != earlier.licence:
        changes.append(f"The licence is now {licence or 'that of the sources alone'}.")
    version = version or (_next(earlier.version) if changes else earlier.version)
    if version == earlier.version:
        return [Entry(version=version, changes=earlier.history[0].changes + changes), *earlier.history[1:]]
    return [Entry(version=version, changes=changes or ["Nothing but the version."]), *earlier.history]


def render(history: Sequence[Entry]) -> str:
    entries = (
        f"\n## {entry.version}\n\n" + "".join(f"- {as_text(line)}\n" for line in entry.changes)
        for entry in history
    )
    return "# Changes\n" + "".join(entries)


def _changes(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    groups = {
        "Scenarios added": after.keys() - before.keys(),
        "Scenarios removed": before.keys() - after.keys(),
    }
    changed = [id_ for id_ in after.keys() & before.keys() if before[id_] != after[id_]]
    for index, aspect in enumerate(_ASPECTS):
        part = slice(index * _DIGITS, (index + 1) * _DIGITS)
        groups[f"Scenarios with other {aspect}"] = {
            id_ for id_ in changed if before[id_][part] != after[id_][part]
        }
    return [f"{title} ({len(ids):,}): {', '.join(sorted(ids))}" for title, ids in groups.items() if ids]


def _next(version: str) -> str:
    major, minor, *_ = *version.split("."), "0"
    return f"{major}.{int(minor) + 1}.0"
