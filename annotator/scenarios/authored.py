"""Stores the work of an imported release's people, under their pseudonyms."""

import hashlib
from collections.abc import Iterable

from sqlmodel import Session, select

from annotator.driving.actions import ACTIONS_OF_QUESTION
from annotator.scenarios.incoming import Extras, ReleasedAnswer
from store import answers, people, scenarios
from store.tables import Answer, Chunk, Person, Scenario, ScenarioAction, Take
from store.vocabulary import AnswerOrigin, TakeState


def author_id(session: Session, pseudonym: str) -> int:
    """In the project that made the release, that is the person themselves."""
    if not (person := session.exec(select(Person).where(Person.pseudonym == pseudonym)).first()):
        person = people.get_or_add(session, pseudonym)
        person.pseudonym = pseudonym
    return person.id


def adopt_actions(session: Session, scenario: Scenario, released: Iterable[ReleasedAnswer]) -> None:
    """Those that its answers explain. An action that work here relies on stays."""
    named = {
        one.number: one.action
        for one in released
        if one.action and one.action in ACTIONS_OF_QUESTION.get(one.number, ())
    }
    if not (named and scenario.future):
        return
    present, fixed = (
        scenarios.actions(session, scenario.id),
        scenarios.numbers_with_work(session, scenario.id),
    )
    for number, action in named.items():
        if number not in fixed and present.get(number) is not action:
            session.merge(
                ScenarioAction(scenario_id=scenario.id, number=number, action=action, thresholds=None)
            )
    session.flush()


def add_answers(session: Session, scenario_id: str, instruction: str, extras: Extras) -> int:
    """Not where their author has ever answered here. Returns how many."""
    sounds = {(one.language, one.author, one.number): one.audio.bytes for one in extras.audio}
    count = 0
    # The default config's trace comes last, and so stays the newest.
    for one in sorted(extras.traces, key=lambda one: one.in_default):
        if one.author is None:
            continue
        answer = Answer(
            **one.model_dump(
                include={"language", "number", "question", "action", "action_phrase", "text", "saw_future"}
            ),
            scenario_id=scenario_id,
            instruction=instruction,
            author_id=author_id(session, one.author),
            origin=AnswerOrigin.SPOKEN
            if one.origin is AnswerOrigin.SPOKEN and not one.corrected
            else AnswerOrigin.TYPED,
            verdict=one.verdict,
            is_current=True,
        )
        if not answers.history(session, answer):
            if one.origin is AnswerOrigin.SPOKEN:
                answer.take_id = _add_take(
                    session, answer, one, sounds.get((one.language, one.author, one.number))
                )
            session.add(answer)
            count += 1
    return count


def _add_take(session: Session, answer: Answer, one: ReleasedAnswer, sound: bytes | None) -> str:
    take_id = hashlib.sha256(
        repr((answer.scenario_id, one.language, one.author, one.number)).encode()
    ).hexdigest()[:32]
    transcript = None if one.corrected else one.text
    session.add(
        Take(
            **answer.as_asked(),
            id=take_id,
            state=TakeState.TRANSCRIBED,
            model=one.model,
            transcript=transcript,
        )
    )
    session.flush()
    if sound:
        session.add(Chunk(take_id=take_id, sequence=0, audio=sound))
        session.get_one(Person, answer.author_id).shares_voice = True  # or it would not have been released
    return take_id
