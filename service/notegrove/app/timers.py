"""Work in the background, and that which recurs by the clock."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from notegrove.contract.errors import ModelUnavailable, Unavailable

log = logging.getLogger(__name__)

Timer = tuple[float, Callable[[], Awaitable[object]]]
"""The seconds between two runs, and the work."""


def running_timers(timers: Iterable[Timer]) -> AbstractAsyncContextManager[None]:
    return in_the_background(_repeat(*timer) for timer in timers)


@asynccontextmanager
async def in_the_background(work: Iterable[Coroutine[None, None, None]]) -> AsyncIterator[None]:
    tasks = list(map(asyncio.create_task, work))
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _repeat(seconds: float, work: Callable[[], Awaitable[object]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await work()
        except (Unavailable, ModelUnavailable):
            pass  # the next run makes up for it
        except Exception:
            log.exception("Recurring work failed")
