"""Runs a few jobs at once without running far ahead of their reader."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)
"""To work on. More would take memory and gain little."""

Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(
    job: Callable[[Item], Result], items: Iterable[Item], lanes: int, *, queued: int = 0
) -> Generator[Result]:
    """Results come in order. Items are drawn in the caller's thread, at most lanes + queued ahead.

    Closing it waits for the jobs that have begun, and drops the rest.
    """
    running: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(lanes)
    try:
        for item in items:
            running.append(pool.submit(job, item))
            if len(running) >= lanes + queued:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    finally:
        pool.shutdown(cancel_futures=True)
