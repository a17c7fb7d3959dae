"""What the benchmark needs to know of an annotation tool."""

import subprocess
import sys
import venv
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

from playwright.sync_api import Page

from benchmarks.peers.material import Material
from tests.support.running import free_port
from tests.support.samples import CHECKOUT


class Contestant(ABC):
    name: ClassVar[str]
    work_path: ClassVar[str]
    """Of the page that shows the next task."""
    blocked_urls: ClassVar[list[str]] = []

    def __init__(self, folder: Path, material: Material) -> None:
        self.folder, self.material, self.port = folder, material, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.variables: dict[str, str] = {}  # for its server's environment

    @abstractmethod
    def configure(self) -> list[object]:
        """Writes what the first launch needs, but no database. Returns the command that launches it."""

    @abstractmethod
    def enrol(self, page: Page) -> None:
        """With the server running: brings the tasks in, and signs the browser in."""

    @abstractmethod
    def answer(self, page: Page, texts: list[str]) -> None:
        """All but the key or click that leads to the next task."""

    @abstractmethod
    def submit(self, page: Page) -> None: ...

    @abstractmethod
    def count_stored(self, text: str) -> int:
        """How many stored answers begin with the text."""


def installed(program: str, requirement: str) -> Path:
    """The program in an environment of its own, which is made on first use."""
    folder = CHECKOUT / ".venv" / "peers" / program
    if not (done := folder / requirement).exists():
        print(f"Installing {requirement} in {folder}", file=sys.stderr)
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", requirement], check=True)
        done.touch()
    return folder / "bin" / program
