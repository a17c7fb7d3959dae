"""Lists what is missing, stale or suspect in a project."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from sqlmodel import Session

from annotator.driving import soundness
from annotator.driving.actions import Thresholds, classify_all
from annotator.driving.kinematics import T0_INDEX, Floats, Track
from annotator.driving.mms import CATEGORIES
from annotator.project import Project
from store import answers, people, references, scenarios, traces, truths
from store.tables import Answer, Reference
from store.truths import Truth
from store.vocabulary import QUESTION_NUMBERS, Category, Language


class Kind(StrEnum):
    MISSING_ANSWERS = "missing_answers"
    STALE_ANSWER = "stale_answer"
    DOUBTFUL_TRANSCRIPT = "doubtful_transcript"
    SENT_BACK = "sent_back"
    DISPUTED_ACTION = "disputed_action"
    MISSING_REFERENCES = "missing_references"
    INFEASIBLE_REFERENCE = "infeasible_reference"
    CONFUSABLE_REFERENCES = "confusable_references"


class Finding(NamedTuple):
    scenario_id: str
    kind: Kind
    message: str


def check(project: Project) -> list[Finding]:
    """By scenario. Nothing is missing from one whose future is withheld, as nobody is asked to work on it."""
    with project.database.reading() as session:
        truth_of = truths.of_all(session)
        findings = [
            *_missing_answers(
                session,
                [id_ for id_, truth in truth_of.items() if truth.is_driven],
                project.settings.languages,
            ),
            *_suspect_answers(session),
            *_sent_back(session),
            *_disputed_actions(session, truth_of, project.settings.thresholds),
        ]
    findings += [Finding(id_, *found) for id_, truth in truth_of.items() for found in _of_references(truth)]
    included = (finding for finding in findings if not truth_of[finding.scenario_id].is_excluded)
    return sorted(included, key=lambda finding: finding.scenario_id)


def _missing_answers(
    session: Session, scenario_ids: list[str], wanted: Mapping[Language, int]
) -> Iterator[Finding]:
    """Unless the project sets its languages: in those that it has answers in, or in all while it has none."""
    sizes: dict[tuple[str, Language], list[int]] = defaultdict(list)
    for trace in traces.of_all(session):
        if trace.releasable:
            sizes[trace.scenario_id, trace.language].append(trace.releasable)
    begun, whole = {language for _, language in sizes}, len(QUESTION_NUMBERS)
    wanted = wanted or {language: 1 for language in Language if language in begun or not begun}
    for scenario_id in scenario_ids:
        lacking = []
        for language, trace_count in wanted.items():
            answered = sum(sorted(sizes.get((scenario_id, language), []))[-trace_count:])
            if answered < whole * trace_count:
                lacking.append(f"{language} ({answered} of {whole * trace_count})")
        if lacking:
            yield Finding(scenario_id, Kind.MISSING_ANSWERS, f"Lacks answers in {', '.join(lacking)}.")


def _suspect_answers(session: Session) -> Iterator[Finding]:
    names = people.names(session)
    for kind, suspects in (
        (Kind.STALE_ANSWER, answers.stale(session)),
        (Kind.DOUBTFUL_TRANSCRIPT, answers.unconfirmed(session)),
    ):
        for answer in suspects:
            whose = f"by {names[answer.author_id]}" if answer.author_id else "as imported"
            fault = (
                "answers a question that the scenario no longer asks"
                if kind is Kind.STALE_ANSWER
                else f"is doubtful ({answer.doubt}); `longtail review` lists it as answer-{answer.id}"
            )
            yield Finding(
                answer.scenario_id, kind, f"Answer {answer.number} in {answer.language}, {whose}, {fault}."
            )


def _sent_back(session: Session) -> Iterator[Finding]:
    names = people.names(session)
    returned: list[Answer | Reference] = [*answers.sent_back(session), *references.sent_back(session)]
    for one in returned:
        what = f"Answer {one.number} in {one.language}" if isinstance(one, Answer) else str(one.category)
        yield Finding(one.scenario_id, Kind.SENT_BACK, f"{what}, by {names.get(one.author_id)}: {one.note}")


def _disputed_actions(
    session: Session, truth_of: Mapping[str, Truth], thresholds: Thresholds
) -> Iterator[Finding]:
    if not (imported := scenarios.imported_actions(session)):
        return
    index_of = {id_: index for index, id_ in enumerate({scenario_id for scenario_id, _, _ in imported})}
    pasts_m = np.array([truth_of[id_].past_m for id_ in index_of])
    futures_m = np.array([truth_of[id_].references_m[Category.EXPERT_LIKE] for id_ in index_of])
    classified = classify_all(Track.through(pasts_m, futures_m), thresholds)
    for scenario_id, number, action in imported:
        if (ours := classified[number][index_of[scenario_id]]) is not action:
            message = (
                f"Question {number} was imported with the action {action}, but the trajectory shows {ours}."
            )
            yield Finding(scenario_id, Kind.DISPUTED_ACTION, message)


def _of_references(truth: Truth) -> Iterator[tuple[Kind, str]]:
    references_m = {
        category: truth.references_m[category] for category in CATEGORIES if category in truth.references_m
    }
    if truth.is_driven and len(references_m) < references.WANTED:
        message = f"Has {len(references_m)} of {references.WANTED} references: {', '.join(references_m)}."
        yield Kind.MISSING_REFERENCES, message
    if len(references_m) <= truth.is_driven:
        return
    expert_m = references_m.get(Category.EXPERT_LIKE)
    track = Track.through(truth.past_m, expert_m)
    earlier: dict[Category, Floats] = {}
    for category, waypoints_m in references_m.items():
        if not (truth.is_driven and category is Category.EXPERT_LIKE):
            remarks = soundness.physics(waypoints_m, track)
            remarks += [] if expert_m is None else [soundness.past(waypoints_m, expert_m)]
            if faults := [remark.text for remark in remarks if remark.tone is soundness.Tone.FAULT]:
                yield Kind.INFEASIBLE_REFERENCE, f"{category}: {' '.join(faults)}"
        for other, similarity in soundness.confusions(
            waypoints_m, earlier, track.speed_mps[T0_INDEX]
        ).items():
            message = f"{category} ends so near {other} as to be confused (similarity {similarity:.2f})."
            yield Kind.CONFUSABLE_REFERENCES, message
        earlier[category] = waypoints_m
