"""One server for Streamlit's pages, our routes and the browser modules, with a worker beside it."""

import ctypes
import gc
import logging
import os
import platform
import socket
import sys
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from annotator.app import desk, guard, navigation, routes, sign_in, site
from annotator.project import Project
from annotator.speech.supervisor import running_worker
from annotator.work import accounts
from store.errors import LongtailError

_CONFIG = Path(__file__).with_name("streamlit.toml")
_WILDCARDS = ("0.0.0.0", "::")
_M_ARENA_MAX = -8  # of malloc.h


def serve(
    project: Project,
    host: str,
    port: int | None,
    *,
    tls_files: tuple[Path, Path] | None = None,
    with_worker: bool = True,
    open_browser: bool = False,
) -> None:
    """tls_files are a certificate and its key."""
    if not (site.is_loopback(host) or tls_files or project.settings.public_url):
        raise LongtailError(
            f"Plain HTTP is only for this machine, not for {host}: elsewhere browsers allow no microphone, "
            "and sessions could be read on the way. Add --certificate FILE, --self-signed, or behind a "
            "proxy --public-url URL. Alone, use a tunnel: ssh -L 8501:127.0.0.1:8501 THIS_MACHINE"
        )
    config = dict(_dotted(tomllib.loads(_CONFIG.read_text("utf-8")))) | {"server.address": host}
    if port:
        config["server.port"] = port
    if tls_files:
        config["server.sslCertFile"], config["server.sslKeyFile"] = map(str, tls_files)
    logging.getLogger("uvicorn.error").addFilter(lambda record: record.levelno >= logging.WARNING)
    with suppress(KeyboardInterrupt):
        st.App(**parts(project, host, with_worker=with_worker, open_browser=open_browser)).run(config=config)


def parts(
    project: Project, host: str = "127.0.0.1", *, with_worker: bool = True, open_browser: bool = False
) -> dict[str, Any]:
    """The arguments of st.App."""
    own_site = site.Site.of(project, host)
    if platform.libc_ver()[0] == "glibc":
        # Or each thread would keep for itself the memory of the largest picture that it ever painted.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)

    def script() -> None:
        navigation.run(project, own_site)

    @asynccontextmanager
    async def lifespan(_app: st.App) -> AsyncIterator[None]:
        gc.freeze()  # the libraries' objects, which each full collection would walk through
        with running_worker(project.folder) if with_worker else nullcontext():
            _announce(project, own_site, open_browser)
            yield

    return {
        "script_path": script,
        "routes": [desk.MODULES, *sign_in.for_site(project, own_site), *routes.for_project(project)],
        "middleware": [Middleware(guard.Guard, project, own_site)],
        "lifespan": lifespan,
    }


def name_of(host: str) -> str:
    """By which others reach a server that listens there."""
    return socket.gethostname() if host in _WILDCARDS else host


def _announce(project: Project, own_site: site.Site, open_browser: bool) -> None:
    host = name_of(st.get_option("server.address") or "127.0.0.1")
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    url = f"{scheme}://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
    site.publish(project, own_site.public_url or url)
    behind = f" behind {own_site.public_url}" if own_site.public_url else ""
    print(f"LongTail Annotator is at {url}{behind} (Ctrl+C stops it).", flush=True)
    if accounts.is_team(project):
        print("Everyone signs in; `longtail user link NAME` prints a link.", flush=True)
    elif own_site.needs_sign_in:
        print("Nobody can sign in yet; `longtail user add NAME --role admin` prints a link.", flush=True)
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
