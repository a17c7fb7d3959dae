"""The routes that every work page uses: frames, the road, and the lease on a scenario."""

from mimetypes import guess_type

from starlette.responses import Response
from starlette.routing import Route

from annotator.app.routes.routing import ANYONE, Body, route
from annotator.app.routes.shapes import Desk, OneScenario, Task
from annotator.project import Project
from annotator.scenarios import previews
from annotator.scenarios.mosaic import Area
from annotator.work import playback, roads, tasks
from store.vocabulary import Role, Work

_WORKERS = [Role.EXPERT, Role.ANNOTATOR, Role.REVIEWER]


class Frame(Body):
    width_px: int
    name: str


class RoadQuery(OneScenario):
    area: Area


class Lease(Task):
    work: Work
    desk: Desk = ""


def for_project(project: Project) -> list[Route]:
    def frame(body: Frame) -> Response:
        path = previews.path(project, body.name, body.width_px)
        return Response(
            path.read_bytes(),
            media_type=guess_type(path)[0],
            headers={"Cache-Control": "private, max-age=31536000, immutable"},
        )

    def road(body: RoadQuery) -> Response:
        return Response(roads.picture(project, body.scenario_id, body.area), media_type="image/jpeg")

    def lease(body: Lease) -> dict[str, bool]:
        return {
            "is_taken": not tasks.Tasks(project, body.author, body.work, body.desk).stay(body.scenario_id)
        }

    return [
        route("GET frames/{width_px}/{name}", ANYONE, Frame, frame),
        route("POST playback", ANYONE, OneScenario, lambda b: playback.playback(project, b.scenario_id)),
        route("POST road", ANYONE, RoadQuery, road),
        route("POST leases", _WORKERS, Lease, lease),
    ]
