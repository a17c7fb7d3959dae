"""Times the app's pages in Chromium, from the click to their content being in the document."""

import statistics
import time
from collections.abc import Iterable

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
}


def time_pages(page: Page, titles: Iterable[str] = SHOWN) -> None:
    """Prints the median of five."""
    for title in titles:
        times_ms = []
        for _ in range(5):
            page.get_by_role("link", name="Account").click()
            page.get_by_text("Your voice").wait_for()
            page.wait_for_timeout(300)
            link = page.get_by_role("link", name=title, exact=True).element_handle()
            started = time.perf_counter()
            link.evaluate("link => link.click()")
            page.wait_for_function("selector => document.querySelector(selector)", arg=SHOWN[title])
            times_ms.append(1000 * (time.perf_counter() - started))
        print(f"  {title} page: {statistics.median(times_ms):.0f} ms", flush=True)
