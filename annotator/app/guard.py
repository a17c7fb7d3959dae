"""Stands before every page, route and socket: refuses foreign origins, and finds out who is asking."""

import asyncio
from contextlib import suppress

from sqlalchemy.exc import OperationalError
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose, WebSocketDisconnect

from annotator.app import sign_in
from annotator.app.site import Site, is_loopback
from annotator.project import Project
from annotator.work import accounts
from annotator.work.accounts import Visitor

_RECHECK_S = 2
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")
_FOREIGN = (
    "This app answers only its own pages, at its own address. Behind a proxy, serve it with --public-url."
)
_HEADERS = {"X-Frame-Options": "SAMEORIGIN", "Referrer-Policy": "same-origin"}


class Guard:
    """Runs before Streamlit, which would answer a foreign origin by looking up its own public address."""

    def __init__(self, app: ASGIApp, project: Project, site: Site) -> None:
        self._app, self._project, self._site = app, project, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        if refusal := self._refusal(connection):
            answer = WebSocketClose(WS_1008_POLICY_VIOLATION) if scope["type"] == "websocket" else refusal
            return await answer(scope, receive, send_with_headers)
        if scope["type"] == "http":
            return await self._app(scope, receive, send_with_headers)
        # Streamlit would take the origin for foreign where a proxy has changed the host.
        del MutableHeaders(scope=scope)["origin"]
        return await self._watch(connection, receive, send)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        if not self._is_ours(connection):
            return PlainTextResponse(_FOREIGN, 403)
        if connection.scope["type"] == "http" and connection.scope["path"] == accounts.SIGN_IN_PATH:
            return None
        try:
            connection.state.visitor = self._identify(connection)
        except OperationalError:
            return JSONResponse({"problem": "the database does not answer"}, 503)
        return None if connection.state.visitor else sign_in.demand(connection)

    def _identify(self, connection: HTTPConnection) -> Visitor | None:
        secret = connection.cookies.get(self._site.cookie, "")
        is_proxied = connection.scope.get("http_version") == "1.0" or any(
            name.startswith(_PROXY_HEADERS) for name in connection.headers
        )
        is_local = not (self._site.needs_sign_in or is_proxied) and is_loopback(connection.scope["client"][0])
        # Not in a thread, which would cost five times the query. No request can go on without it anyway.
        return accounts.identify(self._project, secret, is_local=is_local)

    async def _watch(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        """Closes a socket once its session is revoked, or its person's roles change."""
        is_closed = False
        # It outlives a call, or a route that stops waiting just as a message comes would lose that.
        arriving: asyncio.Future[Message] | None = None

        async def receive_while_allowed() -> Message:
            nonlocal is_closed, arriving
            while not is_closed:
                arriving = arriving or asyncio.ensure_future(receive())
                await asyncio.wait([arriving], timeout=_RECHECK_S)
                with suppress(OperationalError):
                    is_closed = self._identify(connection) != connection.state.visitor
                if is_closed:
                    await send({"type": "websocket.close", "code": WS_1008_POLICY_VIOLATION})
                elif arriving.done():
                    arrived, arriving = arriving, None
                    return arrived.result()
            return {"type": "websocket.disconnect", "code": WS_1008_POLICY_VIOLATION}

        async def send_while_open(message: Message) -> None:
            if not is_closed:
                await send(message)

        try:
            with suppress(WebSocketDisconnect):
                await self._app(connection.scope, receive_while_allowed, send_while_open)
        finally:
            if arriving:
                arriving.cancel()

    def _is_ours(self, connection: HTTPConnection) -> bool:
        site, headers = self._site, connection.headers
        host, is_secure = headers.get("host", ""), connection.scope["scheme"] in ("https", "wss")
        # A foreign name that resolves to this machine would count as our origin in the browser.
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if site.is_exposed:
            is_own_host = is_secure or headers.get("x-forwarded-proto") == "https"
        else:
            is_own_host = is_loopback(name) or name == site.public_name
        own_origins = (f"{'https' if is_secure else 'http'}://{host}", site.public_url or None)
        is_link = headers.get("sec-fetch-mode") == "navigate"
        return (
            is_own_host
            and headers.get("origin", own_origins[0]) in own_origins
            and (is_link or headers.get("sec-fetch-site", "none") in ("none", "same-origin"))
        )
