"""Times the app's pages in Chromium, from the click to their content being in the document."""

import statistics
import time
from collections.abc import Iterable, Iterator

from playwright.sync_api import Page

SHOWN = {
    "Answer": ".desk.answer",
    "Draw": ".desk.draw",
    "Review": ".desk.review",
    "Progress": ".progress",
    "Scenarios": ".st-key-gallery canvas",
    "Score": "[data-testid=stFileUploader]",
    "Release": "[data-testid=stTable]",
    "People": "[data-testid=stTable]",
    "Account": "#your-voice",
}


def time_pages(page: Page, titles: Iterable[str]) -> None:
    for title, ms in page_times_ms(page, titles):
        print(f"  {title} page: {ms:.0f} ms", flush=True)


def page_times_ms(page: Page, titles: Iterable[str] = SHOWN) -> Iterator[tuple[str, float]]:
    """The median of five."""
    for title in titles:
        times_ms = []
        for _ in range(5):
            elsewhere = "Score" if title == "Account" else "Account"
            page.get_by_role("link", name=elsewhere, exact=True).click()
            page.locator(SHOWN[elsewhere]).first.wait_for()
            page.wait_for_timeout(300)
            link = page.get_by_role("link", name=title, exact=True).element_handle()
            started = time.perf_counter()
            link.evaluate("link => link.click()")
            page.wait_for_function("selector => document.querySelector(selector)", arg=SHOWN[title])
            times_ms.append(1000 * (time.perf_counter() - started))
        yield title, statistics.median(times_ms)
