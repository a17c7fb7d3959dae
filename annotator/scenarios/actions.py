"""Decides which four actions a scenario's questions ask about."""

from collections.abc import Collection, Mapping
from dataclasses import astuple

from sqlmodel import Session, col, select

from annotator.driving import questions
from annotator.driving.actions import Thresholds, classify
from annotator.driving.kinematics import Track
from annotator.project import Project
from store import scenarios
from store.tables import Scenario, ScenarioAction
from store.vocabulary import Split


def assign(session: Session, scenario: Scenario, thresholds: Thresholds, phrases: Mapping[int, str]) -> None:
    """An imported trace's English phrase goes before the classifier. An action that work relies on stays."""
    if scenario.future is None:
        return
    fixed = scenarios.numbers_with_work(session, scenario.id)
    for number, classified in classify(Track.through(scenario.past, scenario.future), thresholds).items():
        if number not in fixed:
            named = questions.recognise(phrases.get(number, ""), number)
            session.merge(
                ScenarioAction(
                    scenario_id=scenario.id,
                    number=number,
                    action=named or classified,
                    thresholds=None if named else _spelled(thresholds),
                )
            )


def follow_thresholds(project: Project) -> None:
    """Classifies unanswered scenarios again if the project's thresholds have changed."""
    thresholds = project.settings.thresholds
    with project.database.reading() as session:
        if not scenarios.unanswered_classified_otherwise(session, _spelled(thresholds)):
            return
    with project.database.writing() as session:
        for scenario in scenarios.unanswered_classified_otherwise(session, _spelled(thresholds)):
            assign(session, scenario, thresholds, {})


def thresholds_used(
    session: Session, present: Thresholds, splits: Collection[Split]
) -> list[dict[str, float]]:
    """The present ones, then any earlier that answered scenarios of these splits have kept."""
    query = (
        select(ScenarioAction.thresholds)
        .join(Scenario)
        .where(col(Scenario.split).in_(splits), scenarios.IS_INCLUDED)
    )
    earlier = sorted(filter(None, set(session.exec(query.distinct())) - {_spelled(present)}))
    return [vars(present), *(vars(Thresholds(*map(float, spelled.split()))) for spelled in earlier)]


def _spelled(thresholds: Thresholds) -> str:
    return " ".join(f"{value:g}" for value in astuple(thresholds))
