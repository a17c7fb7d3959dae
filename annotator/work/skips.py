"""Passes over a question or a scenario, with the reason."""

from sqlmodel import col

from annotator.project import Project
from annotator.work.answers import checked_text
from annotator.work.asking import Slot, ask
from store import claims
from store.errors import LongtailError
from store.tables import Claim, Skip
from store.vocabulary import SkipReason, Work


def skip(
    project: Project, slot: Slot, reason: SkipReason, note: str = "", *, whole_scenario: bool = False
) -> None:
    """This person is not asked again in this language. Others still are, and answering later is allowed."""
    note = checked_text(note).strip()
    if reason is SkipReason.OTHER and not note:
        raise LongtailError("Say in a few words why you skip it.")
    with project.database.writing() as session:
        author_id = ask(session, slot).author_id
        claims.give_up(session, author_id, Work(slot.language), col(Claim.scenario_id) == slot.scenario_id)
        session.add(
            Skip(
                scenario_id=slot.scenario_id,
                language=slot.language,
                number=None if whole_scenario else slot.number,
                author_id=author_id,
                reason=reason,
                note=note,
            )
        )
