"""Decides what goes into a release, and counts what stays out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col

from annotator.project import Project
from annotator.work import overlaps
from exporters.rows import Tally
from store import references, scenarios, takes, traces
from store.errors import LongtailError
from store.tables import Reference
from store.vocabulary import QUESTION_NUMBERS, Category, Language, ScenarioType, Split, Verdict

WITHHELD_ANSWERS = "answers in a withheld split"
WITHHELD_REFERENCES = "references in a withheld split"
STALE = "stale answers"
UNCONFIRMED = "doubtful transcripts that nobody has confirmed"
SENT_BACK = "answers and references that were sent back"
UNREVIEWED = "answers and references that nobody has accepted"
UNFINISHED = "answers of unfinished traces (the traces config has them)"
OTHER_TRACE = "answers of further traces (the traces config has them)"
EXCLUDED = "excluded scenarios"
REVEALING = "withheld scenarios whose past shows another's future"
WAITING = "takes waiting for transcription"

MIN_WIDTH_PX = 64
_WHOLE = len(QUESTION_NUMBERS)


@dataclass(frozen=True)
class Edition:
    """Which release to make of a project. What is empty does not narrow it."""

    splits: tuple[Split, ...] = ()
    types: tuple[str, ...] = ()
    languages: tuple[Language, ...] = ()
    is_reviewed_only: bool = False
    width_px: int | None = None
    has_audio: bool = False
    has_tables: bool = False
    is_truth: bool = False  # the withheld splits alone, with all that a release withholds, and without frames

    def __post_init__(self) -> None:
        if self.width_px is not None and self.width_px < MIN_WIDTH_PX:
            raise LongtailError(f"Images must stay at least {MIN_WIDTH_PX} pixels wide.")

    def describe(self) -> Iterator[str]:
        if self.is_truth:
            yield "This is the withheld truth, without frames. Keep it private."
        for what, names in (("splits", self.splits), ("types", self.types), ("languages", self.languages)):
            if names:
                yield f"Only these {what}: {', '.join(sorted(names))}."
        if self.is_reviewed_only:
            yield "Only work that a reviewer has accepted, and what was imported or driven."
        if self.width_px:
            yield f"Images are at most {self.width_px} pixels wide, with the calibration scaled to match."

    @property
    def references(self) -> sa.ColumnElement[bool]:
        """Those that go in."""
        is_trusted = col(Reference.author_id).is_(None) | (col(Reference.verdict) == Verdict.ACCEPTED)
        return references.IS_RELEASABLE & is_trusted if self.is_reviewed_only else references.IS_RELEASABLE


@dataclass(frozen=True)
class Summary:
    split_of: dict[str, Split]  # of each scenario that goes in
    splits: dict[Split, Tally]  # those that have scenarios
    types: dict[str, Tally]
    authors: dict[tuple[str, Language], int | None]  # of the default config's traces
    left_out: Counter[str]


def summarise(project: Project, edition: Edition) -> Summary:
    with project.database.reading() as session:
        return decide(session, project.settings.withheld_splits, edition)


def decide(session: Session, withheld: frozenset[Split], edition: Edition) -> Summary:
    groups = scenarios.by_split_and_types(session, scenarios.IS_INCLUDED)
    revealing = overlaps.revealing(
        session, {id_ for (split, _), ids in groups.items() if split in withheld for id_ in ids}
    )
    group_of = {
        id_: (split, types)
        for (split, types), ids in groups.items()
        if split in (edition.splits or Split)
        and set(types) & set(edition.types or types)
        and (split in withheld or not edition.is_truth)
        for id_ in ids - revealing
    }
    left_out = Counter(
        {
            EXCLUDED: scenarios.count(session, ~scenarios.IS_INCLUDED),
            REVEALING: len(revealing),
            WAITING: takes.count_waiting(session),
        }
    )
    hidden = frozenset() if edition.is_truth else withheld
    open_ids = {id_ for id_, (split, _) in group_of.items() if split not in hidden}
    reference_counts = _count_references(session, edition, group_of.keys(), open_ids, left_out)
    chosen = _choose_traces(session, edition, group_of.keys(), open_ids, left_out)

    tallies: dict[str, Tally] = defaultdict(Tally)
    for id_, (split, types) in group_of.items():
        for tally in (tallies[name] for name in (split, *types)):
            tally.scenarios += 1
            tally.references += reference_counts[id_]
    for (id_, language), trace in chosen.items():
        for name in (group_of[id_][0], *group_of[id_][1]):
            tallies[name].answers[language] += trace.releasable
    for split in hidden & tallies.keys():
        tallies[split].is_withheld = True
    return Summary(
        split_of={id_: group_of[id_][0] for id_ in sorted(group_of)},
        splits={split: tallies[split] for split in Split if split in tallies},
        types={str(name): tallies[name] for name in ScenarioType if name in tallies},
        authors={
            key: None if trace.author_id == traces.IMPORTED else trace.author_id
            for key, trace in chosen.items()
        },
        left_out=+left_out,
    )


def _count_references(
    session: Session, edition: Edition, ids: Collection[str], open_ids: set[str], left_out: Counter[str]
) -> Counter[str]:
    """By scenario."""
    driven_ids = scenarios.ids(session, scenarios.IS_TASK).intersection(ids)
    counts = Counter(driven_ids & open_ids)
    left_out[WITHHELD_REFERENCES] += len(driven_ids - open_ids)
    columns = (
        col(Reference.scenario_id),
        col(Reference.category),
        references.IS_SENT_BACK,
        edition.references,
    )
    for id_, category, is_sent_back, goes_in in session.connection().execute(
        sa.select(*columns).where(references.IS_CURRENT)
    ):
        if id_ not in ids or (category is Category.EXPERT_LIKE and id_ in driven_ids):
            continue
        if goes_in and id_ in open_ids:
            counts[id_] += 1
        else:
            left_out[WITHHELD_REFERENCES if goes_in else SENT_BACK if is_sent_back else UNREVIEWED] += 1
    return counts


def _choose_traces(
    session: Session, edition: Edition, ids: Collection[str], open_ids: set[str], left_out: Counter[str]
) -> dict[tuple[str, Language], Any]:
    chosen: dict[tuple[str, Language], Any] = {}
    languages = edition.languages or tuple(Language)
    for trace in sorted(traces.of_all(session), key=_merit, reverse=True):
        if trace.scenario_id not in ids or trace.language not in languages:
            continue
        is_imported = trace.author_id == traces.IMPORTED
        count = trace.accepted if edition.is_reviewed_only and not is_imported else trace.releasable
        for reason, lost in (
            (STALE, trace.stale),
            (UNCONFIRMED, trace.doubtful),
            (SENT_BACK, trace.sent_back),
            (UNREVIEWED, trace.releasable - count),
        ):
            left_out[reason] += lost
        if trace.scenario_id not in open_ids:
            left_out[WITHHELD_ANSWERS] += count
        elif count < _WHOLE and not is_imported:
            left_out[UNFINISHED] += count
        elif chosen.setdefault((trace.scenario_id, trace.language), trace) is not trace:
            left_out[OTHER_TRACE] += count
    return chosen


def _merit(trace: Any) -> tuple[bool, bool, int]:
    return trace.accepted == _WHOLE, trace.releasable == _WHOLE, trace.newest_id
