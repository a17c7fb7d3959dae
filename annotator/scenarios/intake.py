"""Stores an incoming scenario whole, or fills in what a stored one lacks. It never replaces anything."""

from collections import Counter

import numpy as np
from sqlmodel import Session

from annotator.driving import questions
from annotator.driving.actions import Thresholds
from annotator.project import Project
from annotator.scenarios import actions, authored, clips
from annotator.scenarios.incoming import Incoming
from store import answers, references, scenarios
from store.errors import LongtailError
from store.tables import Answer, Clip, Reference, Scenario
from store.vocabulary import AnswerOrigin, Language, ReferenceOrigin, Split

_SAME_PAST_M = 0.001  # above what 32-bit floats round away


def add(project: Project, incoming: Incoming) -> Counter[str]:
    """Counts what was added: scenarios, frames, futures, references, answers; and traces_skipped."""
    with project.database.reading() as session:
        _stored_match(session, incoming)
        stored_clips = scenarios.clips(session, incoming.id)
    # The slow part comes before the transaction, so that experts can save meanwhile.
    pasts = incoming.past_frames
    images = {camera: past + incoming.future_frames.get(camera, []) for camera, past in pasts.items() if past}
    new_names, restored_frames = clips.write_files(project, images, stored_clips)

    added = Counter(frames=restored_frames)
    with project.database.writing() as session:
        scenario = _stored_match(session, incoming)
        if scenario is None:
            scenario = _new_scenario(incoming)
            session.add(scenario)
            session.flush()
            added["scenarios"] = 1
        if scenario.future is None and incoming.future:
            scenario.future = incoming.future
            added["futures"] = 1
        # Another import may have stored some meanwhile.
        for camera in sorted(new_names.keys() - scenarios.clips(session, scenario.id)):
            names, t0_end = new_names[camera], len(pasts[camera])
            session.add(
                Clip(scenario_id=scenario.id, camera=camera, past=names[:t0_end], future=names[t0_end:])
            )
            added["frames"] += len(names)
        added["references"] = _add_references(session, incoming)
        added += _add_traces(session, scenario, incoming, project.settings.thresholds)
        added["answers"] += authored.add_answers(session, scenario.id, incoming.instruction, incoming.extras)
    return +added


def _stored_match(session: Session, incoming: Incoming) -> Scenario | None:
    scenarios.refuse_mixing(session, is_synthetic_source=incoming.source["synthetic"])
    scenario = session.get(Scenario, incoming.id)
    if scenario and not np.allclose(scenario.past, incoming.past, rtol=0, atol=_SAME_PAST_M):
        raise LongtailError("conflict: the project has this id with another past, and keeps its own")
    if (
        scenario
        and incoming.split not in (None, scenario.split)
        and not scenarios.was_moved(session, scenario.id)
    ):
        raise LongtailError(
            f"conflict: the project has this id in the {scenario.split} split, and keeps it there"
        )
    return scenario


def _new_scenario(incoming: Incoming) -> Scenario:
    return Scenario(
        id=incoming.id,
        split=incoming.split or Split.TRAIN,
        instruction=incoming.instruction,
        types=list(map(str, incoming.types)),
        past=incoming.past,
        rig=incoming.rig,
        source=incoming.source,
    )


def _add_references(session: Session, incoming: Incoming) -> int:
    # Also those that someone has deleted, which must not come back.
    stored = {reference.category for reference in references.history(session, incoming.id)}
    missing = {category: points for category, points in incoming.references.items() if category not in stored}
    released = {one.category: one for one in incoming.extras.references if one.origin != "driven"}
    for category, waypoints in missing.items():
        reference = Reference(
            scenario_id=incoming.id,
            category=category,
            waypoints=waypoints,
            origin=ReferenceOrigin.IMPORTED,
            is_current=True,
        )
        if one := released.get(category):
            reference.origin, reference.verdict = ReferenceOrigin(one.origin), one.verdict
            reference.author_id = authored.author_id(session, one.author) if one.author else None
        session.add(reference)
    return len(missing)


def _add_traces(
    session: Session, scenario: Scenario, incoming: Incoming, thresholds: Thresholds
) -> Counter[str]:
    stored = [answer for answer, _ in answers.of_scenario(session, scenario.id)]
    imported = {(answer.language, answer.number): answer for answer in stored if answer.author_id is None}
    # Beside someone's own trace, an imported one could take its place in the release.
    taken = {answer.language for answer in stored if answer.author_id} - {key[0] for key in imported}
    traces = {language: trace for language, trace in incoming.traces.items() if language not in taken}

    phrases = {number: reason.action_phrase for number, reason in traces.get(Language.ENGLISH, {}).items()}
    phrases |= {n: a.action_phrase for (language, n), a in imported.items() if language is Language.ENGLISH}
    if phrases or not scenarios.actions(session, scenario.id):
        actions.assign(session, scenario, thresholds, phrases)
    authored.adopt_actions(session, scenario, incoming.extras.traces)
    action_of = scenarios.actions(session, scenario.id)
    asked = {
        (language, question.number): question.text
        for language in traces
        for question in questions.questions(incoming.instruction, action_of, language)
    }

    released = {(one.language, one.number): one for one in incoming.extras.traces if one.author is None}
    asked |= {place: one.question for place, one in released.items()}

    added = Counter(traces_skipped=len(incoming.traces) - len(traces))
    for language, trace in traces.items():
        for number, reason in trace.items():
            earlier = imported.get((language, number))
            if earlier and (earlier.text or not reason.text):
                continue
            if earlier:  # an action whose reason was missing
                earlier.is_current = False
                session.flush()
            session.add(
                Answer(
                    scenario_id=scenario.id,
                    language=language,
                    number=number,
                    author_id=None,
                    question=asked.get((language, number), ""),
                    instruction=incoming.instruction,
                    action=action_of.get(number),
                    action_phrase=reason.action_phrase,
                    saw_future=False,
                    text=reason.text,
                    origin=AnswerOrigin.IMPORTED,
                    is_current=True,
                )
            )
            added["answers"] += bool(reason.text)
    return added
