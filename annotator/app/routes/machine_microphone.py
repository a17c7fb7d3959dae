"""Lets the Answer page record from this machine's own devices. One is open while its socket is."""

import asyncio
from concurrent import futures
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from annotator.app.routes.presence import is_at_this_machine
from annotator.app.routes.shapes import TakeId
from annotator.project import Project
from annotator.speech import microphone
from annotator.work.asking import Slot
from annotator.work.recording import Ending, RunningTake
from store.errors import LongtailError

_REPORT_S = 0.06
_CLOSING_S = 2


class Order(BaseModel):
    """With a slot it starts a take, and without one it ends it."""

    take_id: TakeId
    slot: Slot | None = None
    ending: Ending = Ending.KEEP


def for_project(project: Project) -> list[BaseRoute]:
    async def serve(socket: WebSocket) -> None:
        if not await run_in_threadpool(is_at_this_machine, socket):
            return await socket.close(WS_1008_POLICY_VIOLATION)
        await socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                wanted = socket.query_params.get("name", "")
                with await run_in_threadpool(
                    lambda: microphone.Microphone(microphone.find(wanted))
                ) as opened:
                    await _obey(socket, project, opened)
            except (LongtailError, ValidationError) as error:
                await socket.send_json({"problem": str(error)})
                await socket.close()

    return [
        Route("/api/machine-microphones", _list, methods=["POST"]),
        WebSocketRoute("/api/machine-microphone", serve),
    ]


def _list(request: Request) -> JSONResponse:
    try:
        devices = microphone.devices() if is_at_this_machine(request) else []
    except LongtailError as error:
        return JSONResponse({"names": [], "problem": str(error)})
    return JSONResponse({"names": [device.name for device in devices], "problem": None})


async def _obey(socket: WebSocket, project: Project, opened: microphone.Microphone) -> None:
    running: dict[str, RunningTake] = {}
    try:
        while True:
            with suppress(TimeoutError):
                order = Order.model_validate_json(await asyncio.wait_for(socket.receive_text(), _REPORT_S))
                if order.slot and order.take_id not in running:
                    running[order.take_id] = RunningTake(project, opened, order.slot, order.take_id)
                elif order.take_id in running:
                    running[order.take_id].stop(order.ending)
            await socket.send_json(_report(opened, running))
    finally:
        for take in running.values():
            take.stop(Ending.CUT_OFF)
        # They still need their last moment of sound.
        await run_in_threadpool(futures.wait, [take.stored for take in running.values()], _CLOSING_S)


def _report(opened: microphone.Microphone, running: dict[str, RunningTake]) -> dict[str, Any]:
    """Takes that are stored are reported once, with their refusal if any, and forgotten."""
    stored = [running.pop(take.id) for take in list(running.values()) if take.stored.done()]
    return {
        "peak": opened.peak,
        "trouble": next((take.trouble for take in running.values() if take.trouble), ""),
        "stored": {take.id: str(take.stored.exception() or "") for take in stored},
    }
