"""What waits for a second person: changes of action, doubtful transcripts, and skips to read."""

import re
from typing import Any

from annotator.project import Project
from annotator.work import actions, answers
from store import answers as stored_answers
from store import changes, people, skips
from store.errors import LongtailError
from store.tables import ActionChange, Answer, Skip


def waiting(project: Project) -> dict[str, list[dict[str, Any]]]:
    with project.database.reading() as session:
        names = people.names(session)

        def entry(row: ActionChange | Answer | Skip, *fields: str) -> dict[str, Any]:
            place = {"scenario_id": row.scenario_id, "number": row.number, "author": names[row.author_id]}
            return place | row.model_dump(include=set(fields))

        return {
            "actions": [
                {"id": f"action-{change.id}"} | entry(change, "previous", "action")
                for change in changes.waiting(session)
            ],
            "transcripts": [
                {"id": f"answer-{answer.id}"} | entry(answer, "language", "doubt", "text")
                for answer in stored_answers.unconfirmed(session)
            ],
            "skips": [entry(skip, "language", "reason", "note") for skip in skips.latest(session)],
        }


def decide(project: Project, reviewer: str, entry_id: str, *, accept: bool) -> None:
    found = re.fullmatch(r"(action|answer)-([0-9]{1,9})", entry_id.lower())
    if not found:
        raise LongtailError(
            f"{entry_id!r} is not like action-1 or answer-1; `longtail review` lists those that wait."
        )
    if found[1] == "action":
        actions.decide(project, reviewer, int(found[2]), accept=accept)
    elif accept:
        answers.confirm(project, reviewer, int(found[2]))
    else:
        raise LongtailError(
            f"{entry_id} needs no rejecting: it stays out of releases until confirmed or corrected."
        )
