"""Queries about answers and their revisions."""

from collections.abc import Sequence

from sqlalchemy import Integer, and_, bindparam, exists, or_
from sqlmodel import Session, col, select

from store.errors import LongtailError
from store.tables import Answer, Asked, Scenario, ScenarioAction
from store.vocabulary import Verdict

IS_CURRENT = col(Answer.is_current)
HAS_TEXT = col(Answer.text) != ""  # an imported action can come without its reason
IS_UNCONFIRMED = and_(col(Answer.doubt).is_not(None), col(Answer.confirmer_id).is_(None))

IS_SENT_BACK = col(Answer.verdict).is_not_distinct_from(Verdict.SENT_BACK)

IS_STALE = or_(
    exists()
    .where(col(Scenario.id) == Answer.scenario_id, col(Scenario.instruction) != Answer.instruction)
    .correlate(Answer),
    exists()
    .where(
        col(ScenarioAction.scenario_id) == Answer.scenario_id,
        col(ScenarioAction.number) == Answer.number,
        col(ScenarioAction.action) != Answer.action,
    )
    .correlate(Answer),
)
"""The scenario no longer asks what was answered. Computed, so that undoing the change restores the answer."""

IS_DOUBTFUL = and_(IS_CURRENT, IS_UNCONFIRMED, ~IS_SENT_BACK, ~IS_STALE)
IS_RELEASABLE = and_(IS_CURRENT, ~IS_UNCONFIRMED, ~IS_SENT_BACK, ~IS_STALE)


_OF_SCENARIO = select(Answer, IS_STALE).where(IS_CURRENT, Answer.scenario_id == bindparam("scenario"))
_REVISIONS = select(Answer).where(
    col(Answer.scenario_id) == bindparam("scenario_id"),
    col(Answer.language) == bindparam("language"),
    col(Answer.author_id).is_not_distinct_from(bindparam("author_id", type_=Integer)),
    col(Answer.number) == bindparam("number"),
)
_CURRENT = _REVISIONS.where(IS_CURRENT)


def get(session: Session, answer_id: int) -> Answer:
    if answer := session.get(Answer, answer_id):
        return answer
    raise LongtailError(f"This project has no answer {answer_id}.")


def current(session: Session, asked: Asked) -> Answer | None:
    """What the same author now answers to the same question."""
    return session.exec(_CURRENT, params=_place(asked)).first()


def history(session: Session, asked: Asked) -> Sequence[Answer]:
    """The newest first."""
    return session.exec(_REVISIONS.order_by(col(Answer.id).desc()), params=_place(asked)).all()


def _place(asked: Asked) -> dict[str, object]:
    return {name: getattr(asked, name) for name in ("scenario_id", "language", "author_id", "number")}


def of_scenario(session: Session, scenario_id: str) -> Sequence[tuple[Answer, bool]]:
    """Everyone's current answers, each with whether it is stale."""
    return session.exec(_OF_SCENARIO, params={"scenario": scenario_id}).all()


def unconfirmed(session: Session) -> Sequence[Answer]:
    return session.exec(select(Answer).where(IS_DOUBTFUL).order_by(col(Answer.id))).all()


def sent_back(session: Session) -> Sequence[Answer]:
    which = (IS_CURRENT, IS_SENT_BACK, ~IS_STALE)
    return session.exec(select(Answer).where(*which).order_by(col(Answer.id))).all()


def stale(session: Session) -> Sequence[Answer]:
    return session.exec(select(Answer).where(IS_CURRENT, HAS_TEXT, IS_STALE).order_by(col(Answer.id))).all()
