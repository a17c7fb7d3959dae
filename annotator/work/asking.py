"""Which question is put to whom."""

from dataclasses import dataclass

from sqlmodel import Session

from annotator.driving import questions
from annotator.driving.actions import ACTIONS_OF_QUESTION
from annotator.project import Project
from store import answers, people, references, scenarios, skips, takes
from store.errors import LongtailError
from store.tables import Asked, Take
from store.vocabulary import QUESTION_NUMBERS, Action, Language, Role, TakeState

WITHHELD = "This scenario's future is withheld, so there are no actions to explain: it has only question 1."


@dataclass(frozen=True)
class Slot:
    """One person's place for the answer to one question."""

    author: str
    scenario_id: str
    language: Language
    number: int
    action: Action | None = None  # as a page showed it; by default the scenario's present one
    instruction: str | None = None  # likewise

    @property
    def draft_key(self) -> str:
        return f"answer {self.language} {self.number}"


class AskedOfSomeone(Asked):
    author_id: int


def list_questions(project: Project, scenario_id: str, language: Language) -> list[questions.Question]:
    with project.database.reading() as session:
        instruction = scenarios.get(session, scenario_id).instruction_in(language)
        return questions.questions(instruction, scenarios.actions(session, scenario_id), language)


def ask(session: Session, slot: Slot) -> AskedOfSomeone:
    scenario = scenarios.get(session, slot.scenario_id)
    if slot.number not in QUESTION_NUMBERS:
        raise LongtailError(f"There is no question {slot.number}; they are numbered 1 to 5.")
    if slot.number > 1 and scenario.future is None:
        raise LongtailError(f"Scenario {scenario.id} has no question {slot.number}. {WITHHELD}")
    if slot.action and slot.action not in ACTIONS_OF_QUESTION.get(slot.number, ()):
        raise LongtailError(f"Question {slot.number} cannot ask about {slot.action}.")
    action = slot.action or scenarios.actions(session, scenario.id).get(slot.number)
    instruction = slot.instruction or scenario.instruction
    worded = scenario.instruction_in(slot.language) if instruction == scenario.instruction else instruction
    question = questions.question(slot.number, worded, action, slot.language)
    author_id = people.acting_as(session, slot.author, Role.EXPERT, slot.language)
    return AskedOfSomeone(
        scenario_id=scenario.id,
        language=slot.language,
        number=slot.number,
        author_id=author_id,
        question=question.text,
        instruction=instruction,
        action=action,
        action_phrase=question.subject if action else "",
        saw_future=scenario.future is not None
        and (slot.number > 1 or _has_worked_on(session, author_id, scenario.id)),
    )


def is_ended(take: Take) -> bool:
    return take.state not in (TakeState.RECORDING, TakeState.DISCARDED)


def _has_worked_on(session: Session, author_id: int, scenario_id: str) -> bool:
    """Any finished work, in any language, has shown its author the future."""
    return (
        any(answer.author_id == author_id for answer, _ in answers.of_scenario(session, scenario_id))
        or any(map(is_ended, takes.of_author(session, author_id, scenario_id)))
        or any(skip.number for skip in skips.of_author(session, author_id, scenario_id))
        or any(
            reference.author_id == author_id
            for reference in references.current(session, scenario_id).values()
        )
    )
