"""One server for Streamlit's pages, our routes and the browser modules, with a worker beside it."""

import logging
import os
import sys
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from annotator.app import desk, drive_routes, guard, machine_microphone, navigation, routes
from annotator.project import Project
from annotator.speech.supervisor import running_worker
from store.errors import LongtailError

_CONFIG = Path(__file__).with_name("streamlit.toml")


def serve(project: Project, host: str, port: int | None, *, open_browser: bool = False) -> None:
    if not guard.is_loopback(host):
        raise LongtailError(
            f"The app has no sign-in, so it answers only on this machine, not on {host}. "
            "From another one, use a tunnel: ssh -L 8501:127.0.0.1:8501 THIS_MACHINE"
        )
    config = dict(_dotted(tomllib.loads(_CONFIG.read_text("utf-8")))) | {"server.address": host}
    logging.getLogger("uvicorn.error").addFilter(lambda record: record.levelno >= logging.WARNING)
    with suppress(KeyboardInterrupt):
        app = st.App(**parts(project, open_browser=open_browser))
        app.run(config=config | ({"server.port": port} if port else {}))


def parts(project: Project, *, open_browser: bool = False) -> dict[str, Any]:
    """The arguments of st.App."""

    def script() -> None:
        navigation.run(project)

    @asynccontextmanager
    async def lifespan(_app: st.App) -> AsyncIterator[None]:
        with running_worker(project.folder):
            _announce(open_browser)
            yield

    parts_with_routes = (routes, drive_routes, machine_microphone)
    return {
        "script_path": script,
        "routes": [
            desk.MODULES,
            *(route for part in parts_with_routes for route in part.for_project(project)),
        ],
        "middleware": [Middleware(guard.OnlyThisMachine)],
        "lifespan": lifespan,
    }


def _announce(open_browser: bool) -> None:
    host = st.get_option("server.address") or "127.0.0.1"
    url = f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
    print(f"LongTail Annotator is at {url} (Ctrl+C stops it).", flush=True)
    # Without a display, Python would start a text browser in this terminal.
    has_display = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ)
    if open_browser and has_display:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
