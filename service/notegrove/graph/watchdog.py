"""Ends the calls that wait for a server that has stopped answering.

A fixed time limit would also end long work on a healthy server. So a call that takes long only makes us
ask whether the server is there.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

SUSPECT_SECONDS = 2.0
PROBE_SECONDS = 6.0


class Watchdog:
    def __init__(self, probe: Callable[[], Awaitable[bool]]) -> None:
        self._probe = probe
        self._calls: dict[asyncio.Timeout, float] = {}
        self._patrol: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        """Raises `TimeoutError` once the server is found to be away."""
        async with asyncio.timeout(None) as deadline:
            self._calls[deadline] = asyncio.get_running_loop().time()
            if self._patrol is None or self._patrol.done():
                self._patrol = asyncio.create_task(self._watch())
            try:
                yield
            finally:
                del self._calls[deadline]

    def close(self) -> None:
        if self._patrol:
            self._patrol.cancel()

    async def _watch(self) -> None:
        clock = asyncio.get_running_loop().time
        while self._calls:
            await asyncio.sleep(SUSPECT_SECONDS / 2)
            suspects = [call for call, since in self._calls.items() if clock() - since > SUSPECT_SECONDS]
            if suspects and not await self._answers():
                for call, since in self._calls.items():
                    if clock() - since > SUSPECT_SECONDS and not call.expired():
                        call.reschedule(0)

    async def _answers(self) -> bool:
        try:
            return await asyncio.wait_for(self._probe(), PROBE_SECONDS)
        except TimeoutError:
            return False
