"""Decides what goes into a release, and has it written."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from sqlmodel import Session, select

from annotator.driving.mms import LABELS
from annotator.project import Project
from exporters import release
from exporters.rows import Reason, Row, Trace
from store import answers, references, takes
from store.errors import LongtailError
from store.tables import Answer, Clip, Reference, Scenario
from store.vocabulary import Language

WITHHELD_ANSWERS = "answers in a withheld split"
WITHHELD_REFERENCES = "references in a withheld split"
STALE = "stale answers"
OTHER_TRACE = "answers beside a fuller or newer trace"
WAITING = "takes waiting for transcription"

Owned = TypeVar("Owned", Answer, Clip, Reference)


@dataclass
class Contents:
    rows: list[Row] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)

    @property
    def answer_count(self) -> int:
        return sum(row.answer_count(language) for row in self.rows for language in Language)

    @property
    def reference_count(self) -> int:
        return sum(len(row.references) for row in self.rows)


def contents(project: Project) -> Contents:
    """One consistent snapshot, while people keep working."""
    result = Contents()
    with project.database.reading() as session:
        clips_of = _by_scenario(session.exec(select(Clip)))
        references_of = _by_scenario(session.exec(select(Reference).where(references.IS_CURRENT)))
        answers_of = _fresh_answers(session, result.left_out)
        result.left_out[WAITING] = takes.count_waiting(session)
        for scenario in session.exec(select(Scenario).order_by(Scenario.id)):
            waypoints = references.waypoints(scenario, {r.category: r for r in references_of[scenario.id]})
            answered = answers_of[scenario.id]
            if scenario.split in project.settings.withheld_splits:
                result.left_out[WITHHELD_REFERENCES] += len(waypoints)
                result.left_out[WITHHELD_ANSWERS] += _count(answered)
                waypoints, answered = {}, []
            result.rows.append(
                Row(
                    scenario_id=scenario.id,
                    split=scenario.split,
                    instruction=scenario.instruction,
                    types=scenario.types,
                    frames={c.camera: list(map(project.frames.path, c.past)) for c in clips_of[scenario.id]},
                    past=scenario.past,
                    references=waypoints,
                    traces=_traces(answered, result.left_out),
                    rig=scenario.rig,
                    source=scenario.source,
                )
            )
    result.left_out = +result.left_out
    return result


def export(
    project: Project, folder: Path, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> Contents:
    released = contents(project)
    if not released.rows:
        raise LongtailError("This project has no scenarios to export. Bring some in with `longtail import`.")
    for row in released.rows:
        try:
            _ = row.frame_bytes
        except FileNotFoundError as error:
            raise LongtailError(
                f"{error.filename}: this frame of scenario {row.scenario_id} is missing. "
                "Import the scenario again to restore it; nothing was written."
            ) from error
    mms = {str(category): label.mms for category, label in LABELS.items()}
    try:
        with FileLock(project.folder / "export.lock", blocking=False):
            release.write(folder, released.rows, project.settings.withheld_splits, mms, on_progress)
    except Timeout as error:
        raise LongtailError("Another export of this project is running. Wait until it has ended.") from error
    except OSError as error:
        raise LongtailError(
            f"{folder}: the release could not be written ({error.strerror or error})."
        ) from error
    return released


def _by_scenario(rows: Iterable[Owned]) -> dict[str, list[Owned]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.scenario_id].append(row)
    return grouped


def _fresh_answers(session: Session, left_out: Counter[str]) -> dict[str, list[Answer]]:
    current = session.exec(select(Answer, answers.IS_STALE).where(answers.IS_CURRENT)).all()
    left_out[STALE] = _count([answer for answer, is_stale in current if is_stale])
    return _by_scenario(answer for answer, is_stale in current if not is_stale)


def _traces(answered: Sequence[Answer], left_out: Counter[str]) -> dict[Language, Trace]:
    """In each language one author's trace: the fullest, then a person's before an import, then the newest."""
    by_author: dict[Language, dict[int | None, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for answer in answered:
        by_author[answer.language][answer.author_id].append(answer)
    traces = {}
    for language, candidates in by_author.items():
        *others, best = sorted(
            candidates.values(), key=lambda t: (_count(t), t[0].author_id is not None, max(a.id for a in t))
        )
        left_out[OTHER_TRACE] += sum(map(_count, others))
        traces[language] = {answer.number: Reason(answer.action_phrase, answer.text) for answer in best}
    return traces


def _count(answered: Sequence[Answer]) -> int:
    return sum(bool(answer.text) for answer in answered)
