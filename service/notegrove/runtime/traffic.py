"""How requests and background work in one process get along."""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext

from notegrove.runtime.turns import Turns

# Searches count as going on for this long after the last one.
BUSY_SECONDS = 0.3
# While they do, background work rests this many times as long as it worked, so it never stops altogether.
REST_PER_WORK = 2.0
LONGEST_REST_SECONDS = 2.0
# Heavy work takes turns, so that light requests find a core and never queue behind it.
HEAVY_AT_ONCE = max(1, (os.cpu_count() or 2) // 2)
BREATH_SECONDS = 0.003
LIGHT_CHARACTERS = 20_000


class Traffic:
    def __init__(self) -> None:
        self.turns = Turns()
        self._last_search = self._last_import = -math.inf
        self._imports = 0
        self._writes, self._reads = asyncio.Semaphore(HEAVY_AT_ONCE), asyncio.Semaphore(HEAVY_AT_ONCE)

    def note_search(self) -> None:
        self._last_search = time.monotonic()

    @property
    def busy(self) -> bool:
        return time.monotonic() - self._last_search < BUSY_SECONDS

    def breathe(self) -> None:
        """For a thread, after a millisecond or so of work. While it runs Python, searches get half the interpreter."""
        if self.busy:
            time.sleep(BREATH_SECONDS)

    def heavy_write(self, heavy: bool = True) -> AbstractAsyncContextManager[None]:
        """One step of a large write. While searches go on, such steps take turns."""
        return self._writes if heavy and self.busy else nullcontext()

    def heavy_read(self, heavy: bool = True) -> AbstractAsyncContextManager[None]:
        return self._reads if heavy else nullcontext()

    def heavy_body(self) -> AbstractAsyncContextManager[None]:
        return self._writes

    @contextmanager
    def importing(self) -> Iterator[None]:
        self._imports += 1
        try:
            yield
        finally:
            self._imports, self._last_import = self._imports - 1, time.monotonic()

    @property
    def is_importing(self) -> bool:
        return self._imports > 0 or time.monotonic() - self._last_import < BUSY_SECONDS / 3

    @asynccontextmanager
    async def giving_way(self) -> AsyncIterator[None]:
        started = time.monotonic()
        yield
        rest_until = time.monotonic() + min(
            LONGEST_REST_SECONDS, REST_PER_WORK * (time.monotonic() - started)
        )
        while self.busy and (left := rest_until - time.monotonic()) > 0:
            await asyncio.sleep(min(left, BUSY_SECONDS))


class Doorbell:
    """Wakes this process's workers after a write. Other processes' workers poll."""

    def __init__(self) -> None:
        self._listeners: set[asyncio.Event] = set()

    def ring(self) -> None:
        for listener in self._listeners:
            listener.set()

    @contextmanager
    def listening(self) -> Iterator[asyncio.Event]:
        self._listeners.add(rung := asyncio.Event())
        try:
            yield rung
        finally:
            self._listeners.remove(rung)
