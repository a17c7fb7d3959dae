"""The routes behind the Answer page."""

from functools import partial
from typing import Annotated

from anyio import CapacityLimiter
from pydantic import Field
from starlette.responses import Response
from starlette.routing import Route

from annotator.app.routes.batching import Batches
from annotator.app.routes.routing import ANYONE, Body, route
from annotator.app.routes.shapes import Desk, OneAnswer, TakeId, Task
from annotator.project import Project
from annotator.work import actions, answers, sheets, skips, takes, tasks
from annotator.work.asking import Slot
from store.takes import Piece
from store.vocabulary import Language, Role, SkipReason

Count = Annotated[int, Field(ge=0, le=100_000)]
_EXPERTS = [Role.EXPERT]


class SheetQuery(Task):
    language: Language
    desk: Desk = ""


class OneSlot(Body):
    slot: Slot


class Typing(OneSlot):
    text: str | None
    seen: answers.Seen


class Skipping(OneSlot):
    reason: SkipReason
    note: str = ""
    whole_scenario: bool = False


class OneTake(Body):
    take_id: TakeId


class TakeStart(OneSlot, OneTake):
    pass


class TakeChunk(OneTake):
    sequence: Count
    audio: bytes


class TakeEnd(OneTake):
    chunk_count: Count | None = None


def for_project(project: Project) -> list[Route]:
    def agenda(body: SheetQuery) -> dict[str, object]:
        return tasks.agenda(project, body.author, body.scenario_id, body.language, body.desk)

    def save(body: Typing) -> dict[str, object]:
        return vars(answers.save(project, body.slot, body.text or "", body.seen))

    def skip(body: Skipping) -> None:
        skips.skip(project, body.slot, body.reason, body.note, whole_scenario=body.whole_scenario)

    chunks = Batches(partial(takes.add_chunks, project))

    async def add_chunk(body: TakeChunk) -> None:
        await chunks.add(Piece(body.take_id, body.sequence, body.audio, body.account))

    def sound(body: OneTake) -> Response:
        audio = takes.sound(project, body.take_id, body.account)
        return Response(audio, media_type="application/octet-stream", headers={"Cache-Control": "no-store"})

    # These are many and short, and finish sooner in a queue than in a fight for the interpreter.
    # Each kind has its own, so that no save waits for a page that only asks.
    saving, asking, picking = (partial(route, lane=CapacityLimiter(1)) for _ in range(3))
    return [
        asking(
            "POST sheet",
            _EXPERTS,
            SheetQuery,
            lambda b: sheets.sheet(project, b.author, b.scenario_id, b.language),
        ),
        picking("POST agenda", _EXPERTS, SheetQuery, agenda),
        saving("POST answers", _EXPERTS, Typing, save),
        saving(
            "POST answer-drafts",
            _EXPERTS,
            Typing,
            lambda b: answers.keep_draft(project, b.slot, b.text, b.seen),
        ),
        saving(
            "POST confirmations",
            _EXPERTS,
            OneAnswer,
            lambda b: answers.confirm(project, b.author, b.answer_id),
        ),
        saving("POST skips", _EXPERTS, Skipping, skip),
        saving("POST action-changes", _EXPERTS, OneSlot, lambda b: actions.change(project, b.slot)),
        saving("POST takes", _EXPERTS, TakeStart, lambda b: takes.begin(project, b.slot, b.take_id)),
        # These go by whose take it is.
        route("PUT takes/{take_id}/chunks/{sequence}", ANYONE, TakeChunk, add_chunk),
        saving(
            "POST take-ends",
            ANYONE,
            TakeEnd,
            lambda b: takes.end(project, b.take_id, b.chunk_count, b.account),
        ),
        saving("POST take-discards", ANYONE, OneTake, lambda b: takes.discard(project, b.take_id, b.account)),
        route("GET takes/{take_id}/audio", ANYONE, OneTake, sound),
    ]
