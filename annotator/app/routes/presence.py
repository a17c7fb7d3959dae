"""Tells someone at this machine from someone behind a tunnel or proxy, who comes from loopback too."""

import re
from contextlib import suppress

import psutil
from starlette.requests import HTTPConnection

_BROWSERS = re.compile("chrom|firefox|webkit|safari|edge|brave|opera|vivaldi|headless_shell", re.IGNORECASE)


def is_at_this_machine(connection: HTTPConnection) -> bool:
    """Only if the other end of the connection is a browser that the server's own user runs, not signed in."""
    if connection.state.visitor.name:
        return False
    user = psutil.Process().username()
    for process in psutil.process_iter(["name", "username"]):
        if process.info["username"] == user and _BROWSERS.search(process.info["name"] or ""):
            with suppress(psutil.Error):
                if any(tuple(socket.laddr) == connection.client for socket in process.net_connections("tcp")):
                    return True
    return False
