"""Finds the programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest

_PACKAGES = {"initdb": "postgresql", "pactl": "pulseaudio-utils"}
_OTHER_NAMES = {"chromium": ["chromium-browser", "google-chrome"]}


def require(program):
    """Its path. Without it the test is skipped, or fails where REQUIRE_PROGRAMS is set, as in CI."""
    search = os.pathsep.join([*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]])
    for name in [program, *_OTHER_NAMES.get(program, [])]:
        if path := shutil.which(name, path=search):
            return path
    message = f"needs {program}: sudo apt-get install {_PACKAGES.get(program, program)}"
    return pytest.fail(message) if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip(message)
