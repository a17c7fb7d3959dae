"""Fills a project with synthetic scenarios and work, far faster than people or an import would."""

import io
import os
import uuid
from collections.abc import Iterator
from datetime import timedelta
from itertools import product
from typing import Any

import sqlalchemy as sa
from PIL import Image

from annotator.driving import questions
from annotator.project import Project
from annotator.scenarios import actions
from annotator.scenarios.demo import build
from annotator.work import accounts
from store import people, scenarios, traces
from store.frames import frame_name
from store.tables import Answer, Clip, Reference, Scenario, ScenarioAction, Take, now
from store.vocabulary import Category, Language, Role, ScenarioType, Split

TRACES_WANTED = 2
_SPLITS = [Split.TRAIN] * 5 + [Split.VAL] + [Split.TEST] * 4


def fill(project: Project, scenario_count: int, expert_count: int) -> dict[str, Language]:
    """The first half of the scenarios have all their traces, spoken, and references. Returns the experts."""
    film, ids = build.film("demo-2"), [f"{index:07}" for index in range(scenario_count)]
    experts = {f"expert {index}": list(Language)[index % 3] for index in range(expert_count)}
    accounts.add(project, "admin", list(Role))
    for name, language in experts.items():
        accounts.add(project, name, [Role.EXPERT], [language])
    frames = {camera: [_add_tiny(project, past[-1])] * len(past) for camera, past in film.past_frames.items()}
    fields = {name: getattr(film, name) for name in ("instruction", "past", "future", "rig", "source")}

    with project.database.writing() as session:

        def insert(table: Any, rows: Iterator[dict[str, Any]]) -> None:
            session.connection().execute(sa.insert(table), list(rows))

        types = list(ScenarioType)
        insert(
            Scenario,
            (
                fields | {"id": id_, "split": _SPLITS[n % 10], "types": [types[n % 7]]}
                for n, id_ in enumerate(ids)
            ),
        )
        insert(
            Clip,
            (
                {"scenario_id": i, "camera": c, "past": frames[c], "future": []}
                for i, c in product(ids, frames)
            ),
        )
        actions.assign(session, scenarios.get(session, ids[0]), project.settings.thresholds, {})
        first = [session.get_one(ScenarioAction, (ids[0], number)).model_dump() for number in range(2, 6)]
        insert(ScenarioAction, (action | {"scenario_id": id_} for id_, action in product(ids[1:], first)))

        done_ids, action_of = ids[: scenario_count // 2], scenarios.actions(session, ids[0])
        authors = {
            language: [people.find(session, name) for name in experts if experts[name] is language]
            for language in Language
        }
        asked = list(_asked(done_ids, authors, film.instruction, action_of))
        text = "because the light is green and nobody is crossing the street"
        insert(
            Take,
            (one | {"id": take_id, "state": "transcribed", "transcript": text} for take_id, one in asked),
        )
        spoken = {"text": text, "origin": "spoken", "is_current": True}
        insert(Answer, (one | spoken | {"take_id": take_id} for take_id, one in asked))
        drawn = {
            "waypoints": film.future,
            "origin": "file",
            "is_current": True,
            "author_id": people.find(session, "admin"),
        }
        categories = (Category.WRONG_SPEED, Category.CRASH)
        insert(
            Reference, (drawn | {"scenario_id": i, "category": c} for i, c in product(done_ids, categories))
        )
        traces.recount(session.connection(), done_ids)
    if not project.database.is_sqlite:
        project.database.run_alone("VACUUM ANALYZE")  # as PostgreSQL does by itself while a project grows
        project.database.run_alone("CHECKPOINT")
    os.sync()  # so that no measurement pays for these writes
    return experts


def _asked(
    ids: list[str], authors: dict[Language, list[int]], instruction: str, action_of: dict[int, Any]
) -> Iterator[tuple[str, dict[str, Any]]]:
    started = now() - timedelta(days=30)
    asked_in = {language: questions.questions(instruction, action_of, language) for language in Language}
    for (index, scenario_id), language, turn in product(enumerate(ids), Language, range(TRACES_WANTED)):
        for question in asked_in[language]:
            yield (
                uuid.uuid4().hex,
                {
                    "scenario_id": scenario_id,
                    "language": language,
                    "number": question.number,
                    "author_id": authors[language][(index + turn) % len(authors[language])],
                    "question": question.text,
                    "instruction": instruction,
                    "action": question.action,
                    "action_phrase": question.subject if question.action else "",
                    "saw_future": question.number > 1,
                    "created_at": started + timedelta(seconds=10 * index + question.number),
                },
            )


def _add_tiny(project: Project, frame: bytes) -> str:
    tiny = io.BytesIO()
    Image.open(io.BytesIO(frame)).resize((48, 32)).save(tiny, "JPEG")
    project.frames.add(name := frame_name(tiny.getvalue(), "jpg"), tiny.getvalue())
    return name
