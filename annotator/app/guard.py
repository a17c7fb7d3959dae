"""Keeps the server private: only this machine, and only our own pages in its browser."""

import ipaddress

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class OnlyThisMachine:
    """Runs before Streamlit, which would answer a foreign origin by looking up its own public address."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unframeable(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["X-Frame-Options"] = "SAMEORIGIN"
            await send(message)

        if scope["type"] == "lifespan" or _is_ours(scope):
            await self._app(scope, receive, send_unframeable)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            await PlainTextResponse("This app answers only its own pages on this machine.", 403)(
                scope, receive, send
            )


def _is_ours(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    # A foreign name that resolves to this machine would count as our origin in the browser.
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    is_link = headers.get("sec-fetch-mode") == "navigate"
    return (
        is_loopback(scope["client"][0])
        and is_loopback(name)
        and headers.get("origin", f"http://{host}") == f"http://{host}"
        and (is_link or headers.get("sec-fetch-site", "none") in ("none", "same-origin"))
    )
