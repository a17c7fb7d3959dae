"""The browser's way to the verbs. What must not be lost comes here, since Streamlit can drop a trigger."""

from typing import Annotated

from pydantic import BaseModel, Field
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from annotator.app.routing import route
from annotator.project import Project
from annotator.scenarios import previews
from annotator.scenarios.mosaic import Area
from annotator.work import (
    actions,
    answers,
    boards,
    drawing,
    feedback,
    playback,
    references,
    roads,
    sheets,
    skips,
    takes,
    tasks,
)
from annotator.work.asking import Slot
from store.vocabulary import Category, Language, SkipReason

TakeId = Annotated[str, Field(pattern=r"^[0-9a-f-]{32,36}$")]
Count = Annotated[int, Field(ge=0, le=100_000)]
RowId = Annotated[int, Field(ge=0, lt=2**31)]


class Task(BaseModel):
    author: str
    scenario_id: str


class SheetQuery(Task):
    language: Language


class Typing(BaseModel):
    slot: Slot
    text: str | None
    seen: answers.Seen


class Confirmation(BaseModel):
    author: str
    answer_id: RowId


class Skipping(BaseModel):
    slot: Slot
    reason: SkipReason
    note: str = ""
    whole_scenario: bool = False


class ActionChoice(BaseModel):
    slot: Slot


class TakeStart(BaseModel):
    slot: Slot
    take_id: TakeId


class TakeChunk(BaseModel):
    take_id: TakeId
    sequence: Count
    audio: bytes


class OneTake(BaseModel):
    take_id: TakeId


class TakeEnd(OneTake):
    chunk_count: Count | None = None


class Sketching(Task):
    sketch: drawing.Sketch | None  # None drops a draft


class Drawn(Task):
    sketch: drawing.Sketch
    seen_id: RowId | None = None


class Deletion(Task):
    category: Category
    seen_id: RowId


class Revision(Task):
    reference_id: RowId | None  # None for the driven path


class RoadQuery(BaseModel):
    scenario_id: str
    area: Area


class Frame(BaseModel):
    width_px: int
    name: str


def for_project(project: Project) -> list[Route]:
    def road(body: RoadQuery) -> Response:
        return Response(roads.picture(project, body.scenario_id, body.area), media_type="image/jpeg")

    def skip(body: Skipping) -> None:
        skips.skip(project, body.slot, body.reason, body.note, whole_scenario=body.whole_scenario)

    def sound(body: OneTake) -> Response:
        return Response(takes.sound(project, body.take_id), media_type="application/octet-stream")

    def frame(body: Frame) -> Response:
        path = previews.path(project, body.name, body.width_px)
        return FileResponse(path, headers={"Cache-Control": "private, max-age=31536000, immutable"})

    return [
        route("GET frames/{width_px}/{name}", Frame, frame),
        route("POST sheet", SheetQuery, lambda b: sheets.sheet(project, b.author, b.scenario_id, b.language)),
        route("POST playback", Task, lambda b: playback.playback(project, b.scenario_id)),
        route(
            "POST agenda", SheetQuery, lambda b: tasks.agenda(project, b.author, b.scenario_id, b.language)
        ),
        route("POST answers", Typing, lambda b: vars(answers.save(project, b.slot, b.text or "", b.seen))),
        route("POST answer-drafts", Typing, lambda b: answers.keep_draft(project, b.slot, b.text, b.seen)),
        route("POST confirmations", Confirmation, lambda b: answers.confirm(project, b.author, b.answer_id)),
        route("POST skips", Skipping, skip),
        route("POST action-changes", ActionChoice, lambda b: actions.change(project, b.slot)),
        route("POST takes", TakeStart, lambda b: takes.begin(project, b.slot, b.take_id)),
        route(
            "PUT takes/{take_id}/chunks/{sequence}",
            TakeChunk,
            lambda b: takes.add_chunk(project, b.take_id, b.sequence, b.audio),
        ),
        route("POST take-ends", TakeEnd, lambda b: takes.end(project, b.take_id, b.chunk_count)),
        route("POST take-discards", OneTake, lambda b: takes.discard(project, b.take_id)),
        route("GET takes/{take_id}/audio", OneTake, sound),
        route("POST road", RoadQuery, road),
        route("POST board", Task, lambda b: boards.board(project, b.author, b.scenario_id)),
        route("POST sketch", Revision, lambda b: drawing.reopen(project, b.scenario_id, b.reference_id)),
        route("POST motion", Drawn, lambda b: feedback.on_reference(project, b.scenario_id, b.sketch)),
        route("POST trial", Drawn, lambda b: feedback.on_prediction(project, b.scenario_id, b.sketch)),
        route(
            "POST references",
            Drawn,
            lambda b: {"done": drawing.save(project, b.author, b.scenario_id, b.sketch, b.seen_id)},
        ),
        route(
            "POST reference-deletions",
            Deletion,
            lambda b: {"done": references.delete(project, b.author, b.scenario_id, b.category, b.seen_id)},
        ),
        route(
            "POST reference-drafts",
            Sketching,
            lambda b: drawing.keep_draft(project, b.author, b.scenario_id, b.sketch),
        ),
    ]
