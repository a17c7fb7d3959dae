"""What the Answer page shows: one person's questions on a scenario, with their answers, takes and drafts."""

from typing import Any

from annotator.driving import questions
from annotator.project import Project
from annotator.work.asking import WITHHELD, Slot
from store import answers, drafts, people, scenarios, takes, workers
from store.vocabulary import Language, TakeState


def sheet(project: Project, author: str, scenario_id: str, language: Language) -> dict[str, Any]:
    with project.database.reading() as session:
        scenario = scenarios.get(session, scenario_id)
        asked = questions.questions(scenario.instruction, scenarios.actions(session, scenario_id), language)
        author_id = people.find(session, author)
        everyones = [
            pair for pair in answers.of_scenario(session, scenario_id) if pair[0].language is language
        ]
        own_takes = [
            take for take in takes.of_author(session, author_id, scenario_id) if take.language is language
        ]
        own_drafts = drafts.of_scenario(session, author_id, scenario_id)
        worker = workers.latest(session)

    answer_of = {
        answer.number: {**answer.model_dump(include={"id", "text", "origin"}), "is_stale": is_stale}
        for answer, is_stale in everyones
        if answer.author_id == author_id
    }
    take_of = {
        take.number: take.model_dump(include={"id", "state", "transcript", "problem"}) for take in own_takes
    }
    return {
        "questions": [
            {
                **vars(question),
                "steps": question.window.indices,
                "answer": answer_of.get(question.number),
                "take": take_of.get(question.number),
                "draft": own_drafts.get(Slot(author, scenario_id, language, question.number).draft_key),
            }
            for question in asked
        ],
        "shows_future": bool(answer_of) or any(take.state is not TakeState.RECORDING for take in own_takes),
        "withheld": WITHHELD if scenario.future is None else None,
        "others_answers": sum(bool(answer.text) for answer, _ in everyones if answer.author_id != author_id),
        "worker": worker.model_dump(exclude={"id", "seen_at"}) if worker else None,
    }
