"""Label Studio, with six synchronised clips from local storage, and all that calls home turned off."""

import secrets
from typing import Any, ClassVar

import httpx
from playwright.sync_api import Page

from annotator.driving.kinematics import STEP_S
from benchmarks.peers.contestant import Contestant, installed
from benchmarks.peers.material import QUESTIONS
from store.vocabulary import Camera

VERSION = "1.23.2"
_USER, _PASSWORD, _TOKEN = "expert@example.org", secrets.token_hex(), secrets.token_hex(20)
_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
_VIDEOS = "".join(
    f'<View><Video name="{camera}" value="${camera}" sync="all" muted="true" height="220" '
    f'frameRate="{1 / STEP_S}"/></View>'
    for camera in Camera
)
_FIELDS = "".join(f'<TextArea name="{name}" toName="front" maxSubmissions="1"/>' for name in QUESTIONS)
_GRID = "display: grid; grid-template-columns: repeat(3, minmax(0, 1fr))"
_LAYOUT = f'<View><View style="{_GRID}">{_VIDEOS}</View>{_FIELDS}</View>'


class LabelStudio(Contestant):
    name = f"Label Studio {VERSION}"
    work_path = "/projects/1/data?labeling=1"
    blocked_urls: ClassVar = ["*/heidi-tips*"]  # its server would fetch them from outside

    def configure(self) -> list[object]:
        self.variables = _OFFLINE | {
            "LABEL_STUDIO_BASE_DATA_DIR": str(self.folder / "data"),
            "LOCAL_FILES_SERVING_ENABLED": "true",
            "LOCAL_FILES_DOCUMENT_ROOT": str(self.folder),
        }
        return [
            installed("label-studio", f"label-studio=={VERSION}"),
            *("start", "--internal-host", "127.0.0.1", "--port", self.port, "--no-browser"),
            *("--username", _USER, "--password", _PASSWORD),
            *("--enable-legacy-api-token", "--user-token", _TOKEN),
        ]

    def enrol(self, page: Page) -> None:
        tasks = [
            {camera: f"/data/local-files/?d=clips/{name}" for camera, name in names.items()}
            for names in self.material.write_clips(self.folder / "clips").values()
        ]
        self._ask("POST", "projects", {"title": "Driving", "label_config": _LAYOUT})
        self._ask("POST", "storages/localfiles", {"project": 1, "path": str(self.folder / "clips")})
        self._ask("POST", "projects/1/import", tasks)
        page.goto(f"{self.url}/user/login")
        page.locator("#email").fill(_USER)
        page.locator("#password").fill(_PASSWORD)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    def answer(self, page: Page, texts: list[str]) -> None:
        for name, text in zip(QUESTIONS, texts, strict=True):
            page.locator(f"[name={name}]").fill(text)

    def submit(self, page: Page) -> None:
        page.get_by_test_id("bottombar-submit-button").click()

    def count_stored(self, text: str) -> int:
        return self._ask("GET", "projects/1/export?exportType=JSON").text.count(text)

    def _ask(self, method: str, path: str, body: Any = None) -> httpx.Response:
        headers = {"Authorization": f"Token {_TOKEN}"}
        response = httpx.request(method, f"{self.url}/api/{path}", json=body, headers=headers, timeout=120)
        return response.raise_for_status()
