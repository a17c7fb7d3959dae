"""One person's questions on a scenario, with their answers, takes and drafts, for a page or a terminal."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from annotator.driving import questions, stems
from annotator.driving.actions import ACTIONS_OF_QUESTION
from annotator.project import Project
from annotator.work.asking import Slot, is_ended
from store import answers, changes, drafts, loose_ends, people, scenarios, skips, takes, workers
from store.tables import Answer, Skip, Take
from store.vocabulary import Language, TakeState, Verdict


class State(StrEnum):
    OPEN = "open"
    WAITING = "waiting"
    UNFINISHED = "unfinished"
    NOTHING_HEARD = "nothing_heard"
    FAILED = "failed"
    DOUBTFUL = "doubtful"
    SENT_BACK = "sent_back"
    STALE = "stale"
    SKIPPED = "skipped"
    HELD = "held"  # answered, for an action that awaits a reviewer
    SAVED = "saved"


_SETTLED = {State.WAITING, State.SKIPPED, State.HELD, State.SAVED}


@dataclass(frozen=True)
class _Work:
    """What one person has done about one question."""

    question: questions.Question
    takes: list[Take]  # oldest first
    answer: Answer | None
    skip: Skip | None
    awaits_reviewer: bool
    is_stale: bool
    gave_no_text: bool

    @property
    def take(self) -> Take | None:
        return next((take for take in reversed(self.takes) if take.state is not TakeState.DISCARDED), None)

    @property
    def state(self) -> State:
        take, answer, skip = self.take, self.answer, self.skip
        if take and take.state is TakeState.WAITING and take.action is self.question.action:
            return State.WAITING
        if take and self.gave_no_text:
            return State.UNFINISHED if take.state is TakeState.RECORDING else State(take.state)
        is_sent_back = answer is not None and answer.verdict is Verdict.SENT_BACK
        if answer and not (self.is_stale or answer.open_doubt or is_sent_back):
            return State.HELD if self.awaits_reviewer else State.SAVED
        if skip and not (answer and (answer.reviewed_at or answer.created_at) > skip.created_at):
            return State.SKIPPED
        if answer:
            return State.STALE if self.is_stale else State.SENT_BACK if is_sent_back else State.DOUBTFUL
        return State.OPEN


def sheet(project: Project, author: str, scenario_id: str, language: Language) -> dict[str, Any]:
    with project.database.reading() as session:
        scenario = scenarios.get(session, scenario_id)
        author_id = people.find(session, author)
        # Someone who has asked for another action answers for that one, and need not wait.
        wanted = {
            n: change.action for n, change in changes.waiting_of(session, author_id, scenario_id).items()
        }
        actions = scenarios.actions(session, scenario_id) | wanted
        current = [row for row in answers.of_scenario(session, scenario_id) if row[0].language is language]
        recorded = [
            take for take in takes.of_author(session, author_id, scenario_id) if take.language is language
        ]
        is_troubled = any(take.state in loose_ends.WITHOUT_TEXT for take in recorded)
        textless = loose_ends.takes_without_text(session, author_id, scenario_id) if is_troubled else set()
        skip_of = {
            s.number: s for s in skips.of_author(session, author_id, scenario_id) if s.language is language
        }
        own_drafts = drafts.of_scenario(session, author_id, scenario_id)
        worker = workers.latest(session)
        queue_length = (
            takes.count_waiting(session)
            if worker and any(take.state is TakeState.WAITING for take in recorded)
            else 0
        )
    answer_of = {
        answer.number: (answer, is_stale) for answer, is_stale in current if answer.author_id == author_id
    }

    def card(question: questions.Question) -> dict[str, Any]:
        number = question.number
        answer, is_stale = answer_of.get(number, (None, False))
        if answer and number in wanted:
            is_stale = (answer.action, answer.instruction) != (question.action, scenario.instruction)
        own_takes = [take for take in recorded if take.number == number]
        gave_no_text = any(take.id in textless for take in own_takes)
        work = _Work(
            question, own_takes, answer, skip_of.get(number), number in wanted, is_stale, gave_no_text
        )
        choices = [
            vars(questions.question(number, scenario.instruction, action, language))
            for action in reversed(ACTIONS_OF_QUESTION.get(number, ()))
        ]
        draft = own_drafts.get(Slot(author, scenario_id, language, number).draft_key)
        return _card(work) | {"instruction": scenario.instruction, "choices": choices, "draft": draft}

    return {
        "questions": list(
            map(card, questions.questions(scenario.instruction_in(language), actions, language))
        ),
        "shows_future": bool(answer_of) or any(map(is_ended, recorded)) or any(skip_of),
        "is_withheld": scenario.future is None,
        "is_answered_by_others": len(current) > len(answer_of)
        and project.settings.wanted_traces.get(language, 1) == 1,
        "skip": _skip(skip_of.get(None)),
        "queue_length": queue_length,
        "worker": worker and worker.model_dump(exclude={"id", "seen_at"}),
    }


def _card(work: _Work) -> dict[str, Any]:
    answer, take = work.answer, work.take
    return {
        **vars(work.question),
        "steps": work.question.window.indices,
        "window": work.question.window,
        "state": work.state,
        "is_settled": work.state in _SETTLED,
        "awaits_reviewer": work.awaits_reviewer,
        "answer": answer
        and {"id": answer.id, "text": answer.text, "doubt": answer.open_doubt, "note": answer.note},
        "take": take and _take(take, answer),
        "discarded_id": work.takes[-1].id if work.takes and work.takes[-1] is not take else None,
        "skip": _skip(work.skip),
    }


def _take(take: Take, answer: Answer | None) -> dict[str, Any]:
    reason = take.transcript and take.action and stems.reason(take.transcript, take.action, take.language)
    return take.model_dump(include={"id", "state", "problem"}) | {
        "heard": reason or take.transcript,
        "is_passed_over": answer is not None and answer.take_id != take.id,  # typing came first
    }


def _skip(skip: Skip | None) -> dict[str, Any] | None:
    return skip.model_dump(include={"reason", "note"}) if skip else None
