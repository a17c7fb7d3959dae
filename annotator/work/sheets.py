"""What the Answer page shows: one person's questions on a scenario, with their answers, takes and drafts."""

from typing import Any

from annotator.driving import questions
from annotator.project import Project
from annotator.work.asking import WITHHELD, Slot
from store import answers, drafts, people, scenarios, takes, workers
from store.tables import Answer, Take
from store.vocabulary import Language, TakeState


def sheet(project: Project, author: str, scenario_id: str, language: Language) -> dict[str, Any]:
    with project.database.reading() as session:
        scenario = scenarios.get(session, scenario_id)
        asked = questions.questions(scenario.instruction, scenarios.actions(session, scenario_id), language)
        author_id = people.find(session, author)
        current = answers.of_scenario(session, scenario_id)
        recorded = takes.of_author(session, author_id, scenario_id)
        own_drafts = drafts.of_scenario(session, author_id, scenario_id)
        worker = workers.latest(session)

    stale_ids = {answer.id for answer, is_stale in current if is_stale}
    everyones = [answer for answer, _ in current if answer.language is language]
    answer_of = {answer.number: answer for answer in everyones if answer.author_id == author_id}
    own_takes = [take for take in recorded if take.language is language]
    take_of = {take.number: take for take in own_takes}

    def card(question: questions.Question) -> dict[str, Any]:
        answer, take = answer_of.get(question.number), take_of.get(question.number)
        return {
            **vars(question),
            "steps": question.window.indices,
            "window": question.window,
            "answer": answer and {"id": answer.id, "text": answer.text, "is_stale": answer.id in stale_ids},
            "take": take and _take(take, answer),
            "draft": own_drafts.get(Slot(author, scenario_id, language, question.number).draft_key),
        }

    return {
        "questions": list(map(card, asked)),
        "shows_future": bool(answer_of) or any(take.state is not TakeState.RECORDING for take in own_takes),
        "withheld": WITHHELD if scenario.future is None else None,
        "is_answered_by_others": len(everyones) > len(answer_of),
        "worker": worker and worker.model_dump(exclude={"id", "seen_at"}),
    }


def _take(take: Take, answer: Answer | None) -> dict[str, Any]:
    return take.model_dump(include={"id", "state", "transcript", "problem"}) | {
        "is_latest": answer is None or answer.id == take.replaces_id,  # nothing was typed or said after it
        "is_passed_over": answer is not None
        and answer.take_id != take.id,  # typing came before its transcript
    }
