"""Makes a verb into a route: checks the role and the request, and turns a mistake into its sentence."""

from collections.abc import Callable, Collection
from inspect import iscoroutinefunction
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread
from pydantic import BaseModel, ValidationError
from sqlalchemy.exc import OperationalError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from annotator.work.accounts import Visitor
from store.errors import Forbidden, LongtailError, first_cause
from store.vocabulary import Role

MAX_BODY_BYTES = 16_000_000  # a whole take fits, should a sleeping tab send it at once
ANYONE = tuple(Role)


class Body(BaseModel):
    account: str | None = None  # who is signed in; the route sets it, whatever the request says

    @property
    def claimed_author(self) -> str | None:
        return getattr(getattr(self, "slot", self), "author", None)


Shape = TypeVar("Shape", bound=Body)


def route(
    method_and_path: str,
    roles: Collection[Role],
    shape: type[Shape],
    verb: Callable[[Shape], Any],
    lane: CapacityLimiter | None = None,
) -> Route:
    """Any of the roles will do. 400 and 403 are final; on 401 and 503 the browser tries again."""
    (method, path), is_async = method_and_path.split(), iscoroutinefunction(verb)

    async def endpoint(request: Request) -> Response:
        visitor: Visitor = request.state.visitor
        try:
            visitor.require(*roles)
            content = await request.body()
            if method == "POST":
                body = shape.model_validate_json(content)
            else:
                body = shape.model_validate({**request.path_params, "audio": content})
            body.account = visitor.name
            if visitor.name and body.claimed_author not in (None, visitor.name):
                return JSONResponse({"problem": f"This browser is signed in as {visitor.name}."}, 401)
            result = await (verb(body) if is_async else to_thread.run_sync(verb, body, limiter=lane))
        except ValidationError as error:
            return JSONResponse({"problem": first_cause(error)}, 400)
        except LongtailError as error:
            return JSONResponse({"problem": str(error)}, 403 if isinstance(error, Forbidden) else 400)
        except (OperationalError, OSError, ClientDisconnect) as error:
            return JSONResponse({"problem": str(getattr(error, "orig", error))}, 503)
        return result if isinstance(result, Response) else JSONResponse(result)

    return Route(f"/api/{path}", endpoint, methods=[method], max_body_size=MAX_BODY_BYTES)
