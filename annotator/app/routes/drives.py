"""The routes behind the page of an own drive."""

from typing import Annotated

from pydantic import Field, FiniteFloat
from starlette.responses import Response
from starlette.routing import Route

from annotator.app.routes.routing import Body, route
from annotator.driving.cameras import Lens
from annotator.project import Project
from annotator.work import cutting, recutting, scrubbing
from store.vocabulary import Camera, Role, Split

Seconds = Annotated[float, Field(ge=0, le=1e7)]
_ADMINS = [Role.ADMIN]


class OneDrive(Body):
    drive: str


class Adjustment(OneDrive):
    offsets_s: dict[Camera, FiniteFloat] = Field(default_factory=dict)
    lens: Lens | None = None


class Moment(Adjustment):
    camera: Camera
    at_s: Seconds


class Frame(OneDrive):
    camera: Camera
    index: Annotated[int, Field(ge=0)]


class Cutting(OneDrive):
    at_s: Seconds
    instruction: str
    types: list[str] = Field(default_factory=list)
    split: Split | None = None


def for_project(project: Project) -> list[Route]:
    def frame(body: Frame) -> Response:
        return Response(
            scrubbing.picture(project, body.drive, body.camera, body.index), media_type="image/jpeg"
        )

    def cut(body: Cutting) -> str:
        return str(
            cutting.cut(project, body.drive, body.at_s, body.instruction, types=body.types, split=body.split)
        )

    return [
        route("POST drive", _ADMINS, OneDrive, lambda b: scrubbing.overview(project, b.drive)),
        route(
            "POST drive-moment",
            _ADMINS,
            Moment,
            lambda b: scrubbing.moment(project, b.drive, b.camera, b.at_s, b.offsets_s, b.lens),
        ),
        route("POST drive-frame", _ADMINS, Frame, frame),
        route(
            "POST drive-adjustments",
            _ADMINS,
            Adjustment,
            lambda b: recutting.adjust(project, b.drive, b.offsets_s, b.lens),
        ),
        route("POST cuts", _ADMINS, Cutting, cut),
    ]
