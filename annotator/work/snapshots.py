"""Reads a release's rows from one moment of a project, while people keep working."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col

from annotator.driving import mms, questions
from annotator.project import Project
from annotator.scenarios import actions, previews
from annotator.work import editions, takes
from annotator.work.editions import Edition, Summary
from exporters import configs, licences
from exporters.rows import About, Contents, Reason, Record, Row, Stub, Trace
from store import answers, scenarios
from store.errors import LongtailError
from store.tables import Answer, Chunk, Clip, Cut, Drive, Person, Reference, Scenario, Source, Take
from store.vocabulary import QUESTION_NUMBERS, AnswerOrigin, Camera, Category, Language, Verdict

DRIVEN = "driven"
LOCAL_MODEL = "a local model"
_HUB_ID = re.compile(r"\w[\w.-]*/[\w.-]+")


@contextmanager
def of_project(project: Project, edition: Edition) -> Iterator[tuple[Summary, Contents]]:
    settings = project.settings
    with project.database.reading() as session:
        summary = editions.decide(session, settings.withheld_splits, edition)
        loader = _Loader(session, project, edition, summary)
        open_splits = [split for split, tally in summary.splits.items() if not tally.is_withheld]
        about = About(
            title=settings.title,
            authors=settings.authors,
            licence=settings.licence,
            scope=list(edition.describe()),
            scores={category: mms.scores_by_penalty(category) for category in Category},
            thresholds=actions.thresholds_used(session, settings.thresholds, open_splits),
        )
        yield (
            summary,
            Contents(
                about=about,
                splits=summary.splits,
                types=summary.types,
                stubs=loader.stubs(),
                load=loader.rows,
                frames=project.frames,
                width_px=edition.width_px,
                shrink=lambda frame: previews.render(frame, edition.width_px or 0),
                sound_of=lambda take_id: _flac(project, take_id),
                is_truth=edition.is_truth,
                has_tables=edition.has_tables,
            ),
        )


@dataclass(frozen=True)
class _Loader:
    session: Session
    project: Project
    edition: Edition
    summary: Summary

    def stubs(self) -> list[Stub]:
        frame_bytes = Counter[str]()
        for scenario_id, _, names in () if self.edition.is_truth else scenarios.past_frames(self.session):
            try:
                if scenario_id in self.summary.split_of:
                    frame_bytes[scenario_id] += sum(map(self.project.frames.size, names))
            except FileNotFoundError as error:
                raise LongtailError(
                    f"{error.filename}: this frame of scenario {scenario_id} is missing. Import the scenario "
                    "again to restore it, or for a drive run `longtail drive replace`; nothing was written."
                ) from error
        return [Stub(id_, split, frame_bytes[id_]) for id_, split in self.summary.split_of.items()]

    def rows(self, ids: Sequence[str]) -> list[Row]:
        open_ids = {id_ for id_ in ids if not self.summary.splits[self.summary.split_of[id_]].is_withheld}
        clips = self._by_scenario(
            sa.select(col(Clip.camera), col(Clip.past)), Clip, () if self.edition.is_truth else ids
        )
        drawn, answered = self._references(open_ids), self._answers(open_ids)
        query = (
            sa.select(*sa.inspect(Scenario).columns, col(Drive.is_cleared))
            .outerjoin(Cut, col(Cut.scenario_id) == Scenario.id)
            .outerjoin(Drive)
        )
        found = {
            row.id: row for row in self.session.connection().execute(query.where(col(Scenario.id).in_(ids)))
        }
        return [
            self._row(found[id_], clips[id_], drawn[id_], answered[id_], is_open=id_ in open_ids)
            for id_ in ids
        ]

    def _row(
        self, scenario: Any, clips: list[Any], drawn: list[Any], answered: list[Any], *, is_open: bool
    ) -> Row:
        references = {
            one.category: _reference(
                scenario.id, one.category, one.waypoints, one.origin, one.pseudonym, one.verdict
            )
            for one in drawn
        }
        if scenario.future and is_open:
            references[Category.EXPERT_LIKE] = _reference(
                scenario.id, Category.EXPERT_LIKE, scenario.future, DRIVEN
            )
        answered.sort(key=lambda one: (one.language, one.pseudonym or "", one.number))
        sizes = Counter((one.language, one.author_id) for one in answered if one.text)
        records, traces = [], defaultdict[Language, Trace](dict)
        for one in answered:
            is_default = ((scenario.id, one.language), one.author_id) in self.summary.authors.items()
            records.append(
                _answer(one)
                | {
                    "trace_is_complete": sizes[one.language, one.author_id] == len(QUESTION_NUMBERS),
                    "in_default": is_default,
                }
            )
            if is_default:
                traces[one.language][one.number] = Reason(one.action_phrase, one.text)
        frames = {clip.camera: clip.past for clip in clips}
        return Row(
            scenario_id=scenario.id,
            split=scenario.split,
            instruction=scenario.instruction,
            types=scenario.types,
            frames={camera: frames[camera] for camera in Camera if camera in frames},
            past=scenario.past,
            references={category: record["waypoints"] for category, record in references.items()},
            traces=dict(traces),
            rig=_scaled(scenario.rig, self.edition.width_px),
            source=self._source(scenario),
            records={
                configs.TRACES: records,
                configs.REFERENCES: [references[c] for c in Category if c in references],
            },
            takes={
                one.take_id: record
                for one, record in zip(answered, records, strict=True)
                if self.edition.has_audio and one.may_be_heard
            },
        )

    def _source(self, scenario: Any) -> Source:
        source: Source = scenario.source
        if scenario.is_cleared is not None:  # an own drive, whose licence may be left to the project
            source["is_cleared"] = scenario.is_cleared
            if source["licence"] == licences.OTHER:
                source["licence"] = self.project.settings.licence or licences.OTHER
        return source

    def _references(self, ids: set[str]) -> dict[str, list[Any]]:
        columns: list[Any] = [
            Reference.category,
            Reference.waypoints,
            Reference.origin,
            Reference.verdict,
            Person.pseudonym,
        ]
        query = sa.select(*columns).outerjoin(Person, col(Person.id) == Reference.author_id)
        return self._by_scenario(query.where(self.edition.references), Reference, ids)

    def _answers(self, ids: set[str]) -> dict[str, list[Any]]:
        names = (
            "language author_id number question action action_phrase text origin take_id verdict saw_future"
        )
        may_be_heard = col(Person.shares_voice) & sa.exists().where(col(Chunk.take_id) == Answer.take_id)
        query = (
            sa.select(
                *(getattr(Answer, name) for name in names.split()),
                col(Person.pseudonym),
                col(Take.model),
                may_be_heard.label("may_be_heard"),
            )
            .outerjoin_from(Answer, Person, col(Person.id) == Answer.author_id)
            .outerjoin(Take, col(Take.id) == Answer.take_id)
            .where(answers.IS_RELEASABLE, col(Answer.language).in_(self.edition.languages or tuple(Language)))
        )
        if self.edition.is_reviewed_only:
            query = query.where(col(Answer.author_id).is_(None) | (col(Answer.verdict) == Verdict.ACCEPTED))
        return self._by_scenario(query, Answer, ids)

    def _by_scenario(self, query: Any, table: Any, ids: Any) -> dict[str, list[Any]]:
        found = defaultdict(list)
        for row in (
            self.session.connection()
            .execute(query.add_columns(table.scenario_id).where(table.scenario_id.in_(ids)))
            .all()
        ):
            found[row.scenario_id].append(row)
        return found


def _answer(one: Any) -> Record:
    return {
        "scenario_id": one.scenario_id,
        "language": one.language,
        "author": one.pseudonym,
        "number": one.number,
        "question": one.question,
        "action": one.action,
        "action_phrase": one.action_phrase,
        "text": one.text,
        "text_with_action": questions.lead_in(one.action_phrase, one.language) + one.text,
        "origin": AnswerOrigin.SPOKEN if one.take_id else one.origin,
        "corrected": bool(one.take_id) and one.origin is AnswerOrigin.TYPED,
        "model": one.model and (one.model if _HUB_ID.fullmatch(one.model) else LOCAL_MODEL),  # never a path
        "review": one.verdict or "unreviewed",
        "saw_future": one.saw_future,
    }


def _reference(
    scenario_id: str,
    category: Category,
    waypoints: Any,
    origin: str,
    author: str | None = None,
    verdict: Verdict | None = None,
) -> Record:
    return {
        "scenario_id": scenario_id,
        "category": category,
        "mms": mms.LABELS[category].mms,
        "origin": origin,
        "author": author,
        "review": verdict or "unreviewed",
        "waypoints": waypoints,
    }


def _scaled(rig: dict[str, Any], width_px: int | None) -> dict[str, Any]:
    def scaled(camera: dict[str, Any]) -> dict[str, Any]:
        size_px = previews.fitted(tuple(camera["image_size"]), width_px)
        factors = [new / old for new, old in zip(size_px, camera["image_size"], strict=True)]
        matrix = [
            [value * factor for value in row] for row, factor in zip(camera["K"], [*factors, 1], strict=True)
        ]
        return camera | {"K": matrix, "image_size": size_px}

    return rig | {"cameras": {name: scaled(one) for name, one in rig["cameras"].items()}} if width_px else rig


def _flac(project: Project, take_id: str) -> bytes:
    """Encoded anew, so that no tag of a recorder or a file goes along."""
    from annotator.speech import audio, encoding  # FFmpeg's libraries, which only this needs

    try:
        return encoding.flac(audio.decode(takes.sound(project, take_id)))
    except LongtailError as error:
        raise LongtailError("A take was erased during the export. Export again.") from error
