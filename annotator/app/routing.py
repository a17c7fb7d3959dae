"""Makes a verb into a route: checks the request's shape, and turns a mistake into its sentence."""

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from sqlalchemy.exc import OperationalError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from store.errors import LongtailError, first_cause

MAX_BODY_BYTES = 16_000_000  # a whole take fits, should a sleeping tab send it at once

Body = TypeVar("Body", bound=BaseModel)


def route(method_and_path: str, shape: type[Body], verb: Callable[[Body], Any]) -> Route:
    """400 is final, and says why; on 503 the browser tries again."""
    method, path = method_and_path.split()

    async def endpoint(request: Request) -> Response:
        try:
            content = await request.body()
            if method == "POST":
                body = shape.model_validate_json(content)
            else:
                body = shape.model_validate({**request.path_params, "audio": content})
            result = await run_in_threadpool(verb, body)
        except ValidationError as error:
            return JSONResponse({"problem": first_cause(error)}, 400)
        except LongtailError as error:
            return JSONResponse({"problem": str(error)}, 400)
        except (OperationalError, OSError, ClientDisconnect) as error:
            return JSONResponse({"problem": str(getattr(error, "orig", error))}, 503)
        return result if isinstance(result, Response) else JSONResponse(result)

    return Route(f"/api/{path}", endpoint, methods=[method], max_body_size=MAX_BODY_BYTES)
