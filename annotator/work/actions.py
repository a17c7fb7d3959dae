"""Lets an expert put a scenario's action right, for every language."""

from sqlmodel import Session, col

from annotator.project import Project
from annotator.work.asking import Slot, ask
from store import changes, people
from store.errors import LongtailError
from store.tables import ActionChange, ScenarioAction
from store.vocabulary import ChangeState


def change(project: Project, slot: Slot) -> None:
    """To the slot's action. It waits for a reviewer if it would make other people's answers stale."""
    if slot.action is None:
        raise LongtailError("Choose an action first.")
    with project.database.writing() as session:
        author_id = ask(session, slot).author_id
        if earlier := changes.waiting_of(session, author_id, slot.scenario_id).get(slot.number):
            if earlier.action is slot.action:
                return
            earlier.state = ChangeState.WITHDRAWN
        present = session.get_one(ScenarioAction, (slot.scenario_id, slot.number)).action
        if present is slot.action:
            return
        wanted = ActionChange(
            scenario_id=slot.scenario_id,
            number=slot.number,
            previous=present,
            action=slot.action,
            author_id=author_id,
            state=ChangeState.WAITING,
        )
        session.add(wanted)
        if not changes.would_stale_others(session, wanted):
            _apply(session, wanted)


def decide(session: Session, reviewer: str, change_id: int, *, accept: bool) -> None:
    wanted = session.get(ActionChange, change_id)
    if wanted is None or wanted.state is not ChangeState.WAITING:
        raise LongtailError(f"No change of action with the number {change_id} is waiting.")
    wanted.reviewer_id = people.reviewing(session, reviewer, wanted.author_id)
    if accept:
        _apply(session, wanted)
    else:
        wanted.state = ChangeState.REJECTED


def _apply(session: Session, wanted: ActionChange) -> None:
    stored = session.get_one(ScenarioAction, (wanted.scenario_id, wanted.number))
    stored.action, stored.thresholds = wanted.action, None
    same_question = (
        col(ActionChange.scenario_id) == wanted.scenario_id,
        col(ActionChange.number) == wanted.number,
    )
    for other in changes.waiting(session, *same_question):
        if other.action is wanted.action:
            other.state = ChangeState.APPLIED
        else:
            other.previous = wanted.action
