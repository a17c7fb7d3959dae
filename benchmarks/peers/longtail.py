"""LongTail Annotator as it comes, with its worker loading the speech model beside the server."""

from playwright.sync_api import Page
from sqlmodel import col, select

from annotator import settings
from annotator.project import Project
from benchmarks.peers.contestant import Contestant
from benchmarks.timing import LONGTAIL
from store.backups import SETTINGS_FILE
from store.tables import Answer
from tests.support.browsing import card, visit


class LongTail(Contestant):
    name = "LongTail Annotator"
    work_path = "/answer"

    def configure(self) -> list[object]:
        (self.folder / SETTINGS_FILE).write_text(settings.TEMPLATE, "utf-8")
        return [LONGTAIL, "--project", self.folder, "serve", "--port", self.port]

    def enrol(self, page: Page) -> None:
        self.material.add_scenarios(Project.open(self.folder))
        visit(page, self.url + self.work_path)
        page.evaluate("localStorage.longtail_guide_en = true")

    def answer(self, page: Page, texts: list[str]) -> None:
        for number, text in enumerate(texts, start=1):
            if number > 1:
                page.keyboard.press("Enter")
            card(page, number).locator("textarea").fill(text)

    def submit(self, page: Page) -> None:
        page.keyboard.press("Enter")

    def count_stored(self, text: str) -> int:
        stored = select(Answer).where(Answer.is_current, col(Answer.text).startswith(text))
        with Project.open(self.folder).database.reading() as session:
            return len(session.exec(stored).all())
