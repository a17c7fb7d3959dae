"""Named sets of scenarios. The Progress page counts them, and the list of scenarios shows them."""

from typing import NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import Session, col

from annotator.driving.mms import LABELS
from annotator.driving.questions import language_name
from annotator.settings import Settings
from store import changes, people, queues, references, scenarios, takes, traces
from store.errors import LongtailError
from store.tables import ActionChange, Claim, Reference, Skip, Take, Trace
from store.vocabulary import Category, ChangeState, ClaimKind, Language, Work

Condition = ColumnElement[bool]


class Selection(NamedTuple):
    label: str
    condition: Condition


def of_project(session: Session, settings: Settings) -> dict[str, Selection]:
    """By name."""
    found = {"tasks": Selection("To be worked on", scenarios.IS_TASK)}
    wanted = {
        Work(language): queues.to_answer(language, count)
        for language, count in settings.wanted_traces.items()
    }
    for work, queue in (wanted | {Work.REFERENCES: queues.to_draw()}).items():
        what = f"answers in {language_name(work.language)}" if work.language else "references"
        found[f"has-{work}"] = Selection(f"Has its {what}", queue.is_task & queue.is_done)
        found[f"lacks-{work}"] = Selection(f"Lacks {what}", queue.is_task & ~queue.is_done)

    is_unreviewed = traces.has_one(traces.UNREVIEWED > 0) | references.has_one(references.IS_UNREVIEWED)
    is_sent_back = traces.has_one(col(Trace.sent_back) > 0) | references.has_one(references.IS_SENT_BACK)
    others = {
        "untranscribed": ("Takes wait for a worker", scenarios.named_by(Take, takes.IS_WAITING)),
        "doubtful": (
            "Doubtful transcripts",
            scenarios.named_by(Trace, traces.HAS_FAULTS, col(Trace.doubtful) > 0),
        ),
        "disputed": ("A change of action waits", scenarios.named_by(ActionChange, changes.IS_WAITING)),
        "unreviewed": ("Work that is not reviewed", is_unreviewed),
        "sent-back": ("Work that was sent back", is_sent_back),
        "stale": ("Stale answers", scenarios.named_by(Trace, col(Trace.stale) > 0)),
        "skipped": ("Skipped by someone", scenarios.named_by(Skip)),
    }
    for number, what in enumerate(
        ("Speed, 0–3 s", "Steering, 0–3 s", "Speed, 3–5 s", "Steering, 3–5 s"), start=2
    ):
        is_applied = (col(ActionChange.number) == number, col(ActionChange.state) == ChangeState.APPLIED)
        others[f"overridden-{number}"] = f"{what}, overridden", scenarios.named_by(ActionChange, *is_applied)
    for language in Language:
        is_corrected = scenarios.named_by(Trace, col(Trace.language) == language, col(Trace.corrected) > 0)
        others[f"corrected-{language}"] = f"Transcripts in {language_name(language)}, corrected", is_corrected
    for category, label in LABELS.items():
        has_it = scenarios.named_by(Reference, references.IS_RELEASABLE, col(Reference.category) == category)
        others[str(category)] = (
            f"Has “{label.title}”",
            has_it | scenarios.IS_TASK if category is Category.EXPERT_LIKE else has_it,
        )
    for person_id, name in people.names(session).items():
        is_assigned = (col(Claim.person_id) == person_id, col(Claim.kind) == ClaimKind.ASSIGNMENT)
        others[f"by-{person_id}"] = (
            f"Answered by {name}",
            scenarios.named_by(Trace, col(Trace.author_id) == person_id),
        )
        others[f"for-{person_id}"] = f"Assigned to {name}", scenarios.named_by(Claim, *is_assigned)
    return found | {
        key: Selection(label, scenarios.IS_INCLUDED & test) for key, (label, test) in others.items()
    }


def condition(session: Session, settings: Settings, key: str) -> Condition:
    known = of_project(session, settings)
    if key not in known:
        raise LongtailError(f"There is no set of scenarios called {key!r}; there are {', '.join(known)}.")
    return known[key].condition
