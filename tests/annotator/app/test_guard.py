import asyncio

import pytest

from annotator.app.guard import Guard
from annotator.app.site import Site

SCOPE = {"type": "websocket", "scheme": "ws", "path": "/", "client": ("127.0.0.1", 1)}


@pytest.mark.parametrize("turns", range(4))
def test_a_message_that_arrives_as_a_route_stops_waiting_is_not_lost(project, turns):
    """The route of this machine's microphone stops waiting many times a second, to report its level."""
    messages, received = asyncio.Queue(), []

    async def route(_scope, receive, _send):
        waiting = asyncio.ensure_future(receive())
        await asyncio.sleep(0.01)
        messages.put_nowait({"type": "websocket.receive", "text": "end the take"})
        for _ in range(turns):
            await asyncio.sleep(0)
        waiting.cancel()
        await asyncio.wait([waiting])
        received.append(await asyncio.wait_for(receive(), 2) if waiting.cancelled() else waiting.result())

    guard = Guard(route, project, Site.of(project, "127.0.0.1"))
    asyncio.run(guard(SCOPE | {"headers": [(b"host", b"127.0.0.1")]}, messages.get, None))
    assert [message["text"] for message in received] == ["end the take"]
