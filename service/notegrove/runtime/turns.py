"""Lets only some requests run at once while the processor has no time to spare.

If all ran, each of a write's many steps would wait behind everyone else's, with its namespace's lock in hand.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from itertools import takewhile

import psutil

# A share of those in hand, so that of several processes on one machine the fullest gets the most time.
LEAST_AT_ONCE, SHARE_AT_ONCE = 3, 0.2
# A request that takes longer goes on, and no longer holds up the next.
LONGEST_TURN_SECONDS = 1.0
CROWDED_SECONDS = 1.0
SAMPLE_SECONDS, SATURATED = 0.25, 0.85

_has_turn = ContextVar("has_turn", default=False)


class Saturation:
    """Whether the machine, or the event loop's thread, has lately been at work nearly all the time."""

    def __init__(self) -> None:
        self._at, self._used, self._is_saturated = time.monotonic(), time.thread_time(), False

    def __call__(self) -> bool:
        if (elapsed := time.monotonic() - self._at) >= SAMPLE_SECONDS:
            used = time.thread_time() - self._used
            self._is_saturated = max(psutil.cpu_percent() / 100, used / elapsed) >= SATURATED
            self._at, self._used = self._at + elapsed, self._used + used
        return self._is_saturated


class _Turn(asyncio.Event):
    def __init__(self, reads: bool) -> None:
        super().__init__()
        self.reads = reads

    def join(self, queue: deque["_Turn"]) -> None:
        """At the end, except that a read lets only one write go between it and the read before."""
        writes = sum(1 for _ in takewhile(lambda ahead: not ahead.reads, reversed(queue)))
        queue.insert(len(queue) - (max(0, writes - 1) if self.reads else 0), self)


class Turns:
    """Groups take turns, and each has a queue of its own."""

    def __init__(self, is_saturated: Callable[[], bool] | None = None) -> None:
        self._is_saturated = is_saturated or Saturation()
        self._running: set[_Turn] = set()
        self._waiting: dict[Hashable, deque[_Turn]] = {}
        self._last_wait = -CROWDED_SECONDS

    @property
    def is_crowded(self) -> bool:
        return bool(self._waiting) or time.monotonic() - self._last_wait < CROWDED_SECONDS

    @asynccontextmanager
    async def taking(self, group: Hashable, reads: bool = False) -> AsyncIterator[None]:
        if _has_turn.get():
            yield  # an MCP tool calls a route from inside
            return
        turn = _Turn(reads)
        turn.join(self._waiting.setdefault(group, deque()))
        token, overtime = _has_turn.set(True), None
        try:
            self._admit()
            await turn.wait()
            overtime = asyncio.get_running_loop().call_later(LONGEST_TURN_SECONDS, self._end, turn)
            yield
        finally:
            _has_turn.reset(token)
            if overtime:
                overtime.cancel()
            if not turn.is_set():
                self._waiting[group].remove(turn)
                self._waiting = {each: queue for each, queue in self._waiting.items() if queue}
            self._end(turn)

    def _end(self, turn: _Turn) -> None:
        self._running.discard(turn)
        self._admit()

    def _admit(self) -> None:
        in_hand = len(self._running) + sum(map(len, self._waiting.values()))
        at_once = max(LEAST_AT_ONCE, SHARE_AT_ONCE * in_hand)
        while self._waiting and (len(self._running) < at_once or not self._is_saturated()):
            queue = self._waiting.pop(group := next(iter(self._waiting)))
            self._running.add(turn := queue.popleft())
            turn.set()
            if queue:
                self._waiting[group] = queue
        if self._waiting:
            self._last_wait = time.monotonic()
