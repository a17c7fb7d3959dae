"""Exports a release, and publishes one."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from annotator.project import Project
from annotator.work import snapshots
from annotator.work.editions import Edition, Summary
from exporters import manifest, release
from exporters.manifest import Manifest
from store import drives
from store.errors import LongtailError
from store.tables import Release

_WHOLE_PROJECT = Edition()


class Exported(NamedTuple):
    summary: Summary
    manifest: Manifest


def export(
    project: Project,
    folder: Path,
    edition: Edition = _WHOLE_PROJECT,
    version: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Exported:
    """Without a version, it is numbered after the one before."""
    version = _checked(version) if version else None
    line = hashlib.sha256(" ".join(edition.describe()).encode()).hexdigest()
    try:
        with FileLock(project.folder / "export.lock", blocking=False):
            with snapshots.of_project(project, edition) as (summary, contents):
                if not contents.stubs:
                    raise LongtailError(_why_empty(edition))
                written = release.write(folder, contents, version, _last(project, line), on_progress)
            with project.database.writing() as session:
                session.merge(Release(edition=line, manifest=written.model_dump_json()))
    except Timeout as error:
        raise LongtailError("Another export of this project is running. Wait until it has ended.") from error
    except OSError as error:
        raise LongtailError(
            f"{folder}: the release could not be written ({error.strerror or error})."
        ) from error
    return Exported(summary, written)


def publishable(folder: Path, project: Project | None) -> Manifest:
    """The project, where there is one, knows of a clearance that was withdrawn since the export."""
    written = manifest.require(folder)
    if written.is_truth:
        raise LongtailError(f"{folder}: holds withheld truth, which is never published.")
    uncleared = {
        id_
        for origin in written.origins
        if not origin.source.get("is_cleared", True)
        for id_ in origin.scenario_ids
    }
    if project:
        cut_ids = {
            id_ for origin in written.origins if "is_cleared" in origin.source for id_ in origin.scenario_ids
        }
        with project.database.reading() as session:
            uncleared |= drives.uncleared_ids(session) & cut_ids
    if uncleared:
        raise LongtailError(
            f"{folder}: the frames of {len(uncleared):,} of its scenarios, such as {min(uncleared)}, come "
            "from a drive that is not cleared for publication, and may show faces and plates. Anonymise "
            "them, run `longtail drive clear NAME`, and export again."
        )
    return written


def _last(project: Project, line: str) -> Manifest | None:
    with project.database.reading() as session:
        last = session.get(Release, line)
        return Manifest.model_validate_json(last.manifest) if last else None


def _checked(version: str) -> str:
    try:
        return TypeAdapter[str](manifest.Version).validate_python(version.strip().lower().removeprefix("v"))
    except ValidationError as error:
        raise LongtailError(f"The version {version!r} is not like 1.2.0.") from error


def _why_empty(edition: Edition) -> str:
    if edition.is_truth:
        return "No scenario lies in a withheld split, so there is no withheld truth."
    if edition.splits or edition.types:
        return "No scenario is of the splits and types that were chosen."
    return "This project has no scenarios to export. Import some, or cut some from a drive."
