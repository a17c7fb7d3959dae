"""Fifty experts at once, in a large project, with transcription off. The clients share the server's cores.

python -m benchmarks.load [sqlite|postgresql] [SECONDS]; needs Chromium, and PostgreSQL's programs for that.
"""

import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import numpy as np
import psutil
import sqlalchemy as sa
from playwright.sync_api import sync_playwright
from sqlmodel import select

from annotator.project import Project
from annotator.work import accounts
from benchmarks import populating
from benchmarks.experts import Expert
from benchmarks.pages import time_pages
from store.tables import Answer, Chunk, Take
from store.vocabulary import Language, TakeState
from tests.support import databases
from tests.support.browsing import launch, sign_in
from tests.support.programs import require
from tests.support.running import serving
from tests.support.team import secret_of

SCENARIOS, EXPERTS = 10_000, 50
ARRIVING_S = 35  # about one scenario, so that the experts do not move in step
KINDS = {
    "save": "a save: a take's start or end, or typed text",
    "chunk": "half a second of audio",
    "pick": "picking the next task",
    "renewal": "renewing its lease",
    "sheet": "asking for transcripts",
    "toolbar": "redrawing the toolbar",
}


def run_experts(project: Project, url: str, languages: dict[str, Language], seconds: float) -> list[Expert]:
    ends_at, experts = time.monotonic() + ARRIVING_S + seconds, []
    for name, language in languages.items():
        token = secret_of(accounts.link(project, name))
        cookie = httpx.post(f"{url}/sign-in", data={"token": token}).headers["set-cookie"].partition(";")[0]
        experts.append(Expert(url.removeprefix("http://"), cookie, name, language, ends_at))
    with ThreadPoolExecutor(len(experts)) as pool:
        list(pool.map(Expert.work, experts, np.linspace(0, ARRIVING_S, len(experts))))
    for kind, label in KINDS.items():
        times_ms = [
            1000 * took for one in experts for at, took in one.timings[kind] if at > ends_at - seconds
        ]
        figures = statistics.median(times_ms), np.percentile(times_ms, 95), max(times_ms), len(times_ms)
        print("  {}: median {:.0f} ms, p95 {:.0f} ms, worst {:.0f} ms, of {:,}".format(label, *figures))
    return experts


def report_losses(project: Project, experts: list[Expert], languages: dict[str, Language]) -> None:
    with project.database.reading() as session:
        waiting = select(Chunk.take_id, sa.func.count()).join(Take).where(Take.state == TakeState.WAITING)
        stored = dict(session.exec(waiting.group_by(Chunk.take_id)).all())
        texts = set(session.exec(select(Answer.text).where(Answer.is_current, Answer.origin == "typed")))
    lost = sum(stored.get(take_id) != count for one in experts for take_id, count in one.chunk_counts.items())
    lost += sum(text not in texts for one in experts for text in one.texts.values())
    given = Counter(
        (id_, language)
        for one, language in zip(experts, languages.values(), strict=True)
        for id_ in one.given_ids
    )
    surplus = sum(count > populating.TRACES_WANTED for count in given.values())
    print(f"  {len(stored):,} takes and {len(texts):,} texts; lost: {lost}; tasks given twice: {surplus}")


def main(database: str = "sqlite", seconds: str = "60") -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "project"
        if database == "postgresql":
            os.environ["LONGTAIL_DATABASE_URL"] = str(
                stack.enter_context(databases.postgresql(is_durable=True))
            )
        os.environ |= {f"LONGTAIL_LANGUAGES__{code}": str(populating.TRACES_WANTED) for code in Language}
        project = Project.open(folder, create=True)
        languages = populating.fill(project, SCENARIOS, EXPERTS)
        server = stack.enter_context(serving(folder, "--no-worker"))
        print(f"{database}: {EXPERTS} experts, {SCENARIOS:,} scenarios, {SCENARIOS * 15:,} answers")
        process = psutil.Process(server.pid)
        process.cpu_percent()
        report_losses(project, run_experts(project, server.url, languages, float(seconds)), languages)
        print(
            f"  the server: {process.cpu_percent():.0f} % of a core, {process.memory_info().rss / 1e6:.0f} MB"
        )

        page = launch(stack.enter_context(sync_playwright()), require("chromium")).new_page()
        sign_in(page, accounts.link(project, "admin"))
        time_pages(page, ["Progress", "Scenarios"])


if __name__ == "__main__":
    main(*sys.argv[1:])
