"""Decides what goes into a release, and has it written."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from sqlmodel import Session, col, select

from annotator.driving.mms import LABELS
from annotator.project import Project
from annotator.work import overlaps
from exporters import release
from exporters.rows import Reason, Row, Tally, Trace
from store import references, scenarios, tables, takes, traces
from store.errors import LongtailError
from store.tables import Reference, Scenario
from store.vocabulary import Camera, Category, Language, Split

WITHHELD_ANSWERS = "answers in a withheld split"
WITHHELD_REFERENCES = "references in a withheld split"
STALE = "stale answers"
UNCONFIRMED = "doubtful transcripts that nobody has confirmed"
SENT_BACK = "answers that were sent back"
OTHER_TRACE = "answers beside a fuller or newer trace"
EXCLUDED = "excluded scenarios"
REVEALING = "withheld scenarios whose past shows another's future"
WAITING = "takes waiting for transcription"


@dataclass(frozen=True)
class Summary:
    splits: dict[Split, Tally]  # those that have scenarios
    scenario_ids: set[str]
    traces: set[traces.TraceKey]
    left_out: Counter[str]


class Contents(NamedTuple):
    summary: Summary
    rows: list[Row]


def summarise(project: Project) -> Summary:
    with project.database.reading() as session:
        return _summarise(session, project.settings.withheld_splits)


def contents(project: Project) -> Contents:
    """One consistent snapshot, while people keep working."""
    with project.database.reading() as session:
        summary = _summarise(session, project.settings.withheld_splits)
        return Contents(summary, _rows(session, project, summary))


def export(
    project: Project, folder: Path, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> Summary:
    summary, rows = contents(project)
    if not rows:
        raise LongtailError("This project has no scenarios to export. Import some, or cut some from a drive.")
    for row in rows:
        try:
            _ = row.frame_bytes
        except FileNotFoundError as error:
            raise LongtailError(
                f"{error.filename}: this frame of scenario {row.scenario_id} is missing. "
                "Import the scenario again to restore it, or for a drive run `longtail drive replace`; "
                "nothing was written."
            ) from error
    mms = {str(category): label.mms for category, label in LABELS.items()}
    try:
        with FileLock(project.folder / "export.lock", blocking=False):
            release.write(folder, rows, summary.splits, mms, on_progress)
    except Timeout as error:
        raise LongtailError("Another export of this project is running. Wait until it has ended.") from error
    except OSError as error:
        raise LongtailError(
            f"{folder}: the release could not be written ({error.strerror or error})."
        ) from error
    return summary


def _summarise(session: Session, withheld: frozenset[Split]) -> Summary:
    """Of each scenario and language, one author's trace goes in."""
    split_of = scenarios.splits(session)
    revealing = overlaps.revealing(session, {id_ for id_, split in split_of.items() if split in withheld})
    split_of = {id_: split for id_, split in split_of.items() if id_ not in revealing}
    is_released = scenarios.IS_INCLUDED & col(Scenario.id).not_in(revealing)
    left_out = Counter(
        {
            STALE: traces.total(session, tables.Trace.stale),
            UNCONFIRMED: traces.total(session, tables.Trace.doubtful),
            SENT_BACK: traces.total(session, tables.Trace.sent_back),
            EXCLUDED: scenarios.count(session, ~scenarios.IS_INCLUDED),
            REVEALING: len(revealing),
            WAITING: takes.count_waiting(session),
        }
    )
    tallies = {}
    for split in Split:
        if scenario_count := sum(found is split for found in split_of.values()):
            tally = Tally(
                split in withheld,
                scenario_count,
                references.count(session, col(Scenario.split) == split, is_released),
                Counter(),
            )
            if tally.is_withheld:
                left_out[WITHHELD_REFERENCES] += tally.references
                tally.references = 0
            tallies[split] = tally

    chosen: dict[tuple[str, Language], traces.TraceKey] = {}
    for key, count, _ in sorted(traces.sizes(session), key=lambda size: _merit(*size), reverse=True):
        if key.scenario_id not in split_of:
            continue
        tally = tallies[split_of[key.scenario_id]]
        if tally.is_withheld:
            left_out[WITHHELD_ANSWERS] += count
        elif chosen.setdefault((key.scenario_id, key.language), key) == key:
            tally.answers[key.language] += count
        else:
            left_out[OTHER_TRACE] += count
    return Summary(tallies, set(split_of), set(chosen.values()), +left_out)


def _merit(key: traces.TraceKey, answer_count: int, newest_id: int) -> tuple[int, bool, int]:
    """The fullest trace, then a person's before an imported one, then the newest."""
    return answer_count, key.author_id is not None, newest_id


def _rows(session: Session, project: Project, summary: Summary) -> list[Row]:
    frames_of: dict[str, dict[Camera, list[str]]] = defaultdict(dict)
    for scenario_id, camera, names in scenarios.past_frames(session):
        frames_of[scenario_id][camera] = names
    references_of: dict[str, dict[Category, Reference]] = defaultdict(dict)
    for reference in session.exec(select(Reference).where(references.IS_RELEASABLE)):
        references_of[reference.scenario_id][reference.category] = reference
    traces_of: dict[str, dict[Language, Trace]] = defaultdict(dict)
    for key, number, phrase, text in traces.reasons(session):
        if key in summary.traces:
            traces_of[key.scenario_id].setdefault(key.language, {})[number] = Reason(phrase, text)

    folder, rows = project.frames, []
    for scenario in session.exec(select(Scenario).order_by(Scenario.id)):
        if scenario.id not in summary.scenario_ids:
            continue
        is_withheld = summary.splits[scenario.split].is_withheld
        rows.append(
            Row(
                scenario_id=scenario.id,
                split=scenario.split,
                instruction=scenario.instruction,
                types=scenario.types,
                frames=frames_of[scenario.id],
                frame_folder=folder,
                past=scenario.past,
                references={} if is_withheld else references.waypoints(scenario, references_of[scenario.id]),
                traces=traces_of[scenario.id],
                rig=scenario.rig,
                source=scenario.source,
            )
        )
    return rows
