"""Lets requests that arrive together share one call, and so one transaction."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from anyio import to_thread

Item = TypeVar("Item")


class Batches(Generic[Item]):
    """Nobody waits for company: a batch is whatever has come while the one before ran."""

    def __init__(self, store: Callable[[list[Item]], Sequence[Exception | None]]) -> None:
        """store returns each item's refusal, if any."""
        self._store = store
        self._waiting: dict[asyncio.Future[Exception | None], Item] = {}
        self._running: asyncio.Task[None] | None = None

    async def add(self, item: Item) -> None:
        self._waiting[outcome := asyncio.get_running_loop().create_future()] = item
        if not self._running or self._running.done():
            self._running = asyncio.create_task(self._drain())
        if refusal := await asyncio.shield(outcome):
            raise refusal

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, {}
            try:
                refusals = await to_thread.run_sync(self._store, list(batch.values()))
            except Exception as error:  # for each of the requests to answer with
                refusals = [error] * len(batch)
            for outcome, refusal in zip(batch, refusals, strict=True):
                outcome.set_result(refusal)
