"""Finds the programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest

_PACKAGES = {"initdb": "postgresql", "nginx": "nginx-light", "pactl": "pulseaudio-utils"}
# The shell is the same engine without the browser around it, and starts a second sooner.
_NAMES = {"chromium": ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]}


def require(program):
    """Its path. Without it the test is skipped, or fails where REQUIRE_PROGRAMS is set, as in CI."""
    search = os.pathsep.join(
        [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), "/usr/sbin", os.environ["PATH"]]
    )
    for name in _NAMES.get(program, [program]):
        if path := shutil.which(name, path=search):
            return path
    message = f"needs {program}: sudo apt-get install {_PACKAGES.get(program, program)}"
    return pytest.fail(message) if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip(message)
