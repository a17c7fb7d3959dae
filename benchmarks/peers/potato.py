"""Potato, with a gallery of six clips, no password and no tracking."""

import json
import secrets

from playwright.sync_api import Page

from benchmarks.peers.contestant import Contestant, installed
from benchmarks.peers.material import QUESTIONS

VERSION = "2.12.1"


class Potato(Contestant):
    name = f"Potato {VERSION}"
    work_path = "/annotate"

    def configure(self) -> list[object]:
        tasks = [
            {"id": id_, "text": id_, "views": [f"/media/{name}" for name in names.values()]}
            for id_, names in self.material.write_clips(self.folder / "media").items()
        ]
        (self.folder / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
        gallery = {"layout": "grid", "columns": 3, "show_captions": False, "zoomable": False}
        config = {
            "annotation_task_name": "Driving",
            "task_dir": ".",
            "data_files": ["tasks.jsonl"],
            "item_properties": {"id_key": "id", "text_key": "text"},
            "output_annotation_dir": "output",
            "assignment_strategy": "fixed_order",
            "require_password": False,
            "user_config": {"allow_all_users": True},
            "persist_sessions": True,
            "secret_key": secrets.token_hex(),
            "interaction_tracking": {"enabled": False},
            "instance_display": {"fields": [{"key": "views", "type": "gallery", "display_options": gallery}]},
            "annotation_schemes": [
                {"annotation_type": "text", "name": name, "description": name} for name in QUESTIONS
            ],
        }
        (self.folder / "config.yaml").write_text(json.dumps(config))
        program = installed("potato", f"potato-annotation=={VERSION}")
        return [program, "start", "config.yaml", "--host", "127.0.0.1", "--port", self.port]

    def enrol(self, page: Page) -> None:
        page.goto(self.url)
        page.locator("input[name=email]").first.fill("expert")
        page.keyboard.press("Enter")
        # It remembers a user only from their first task on.
        self.answer(page, QUESTIONS)
        with page.expect_navigation():
            self.submit(page)

    def answer(self, page: Page, texts: list[str]) -> None:
        for name, text in zip(QUESTIONS, texts, strict=True):
            page.locator(f"input[schema={name}]").fill(text)

    def submit(self, page: Page) -> None:
        page.locator("#next-btn").click()

    def count_stored(self, text: str) -> int:
        state = json.loads((self.folder / "output" / "expert" / "user_state.json").read_text())
        return json.dumps(state["instance_id_to_label_to_value"]).count(text)
