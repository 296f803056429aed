"""Lets small pieces of work that arrive while one is under way share the next run."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# No piece waits longer for the run before it, which may hang on a hosted model.
LONGEST_WAIT_SECONDS = 0.25


@dataclass
class _Run(Generic[Piece, Result]):
    task: asyncio.Task[Result] = field(init=False)
    pieces: list[Piece] = field(default_factory=list)
    weight: float = 0.0
    has_begun: bool = False


class Together:
    def __init__(self) -> None:
        self._latest: dict[Hashable, _Run[Any, Any]] = {}

    async def run(
        self,
        key: Hashable,
        piece: Piece,
        weight: float,
        work: Callable[[list[Piece]], Awaitable[list[Result]]],
    ) -> Result:
        """`work` gives a result for each piece, and must be the same for one key. A run weighs 1 at most."""
        run = before = self._latest.get(key)
        if run is None or run.has_begun or run.weight + weight > 1:
            run = self._latest[key] = _Run()
            run.task = asyncio.create_task(self._after(before.task if before else None, run, work))
            run.task.add_done_callback(lambda _: self._latest.get(key) is run and self._latest.pop(key))
        place = len(run.pieces)
        run.pieces.append(piece)
        run.weight += weight
        # One caller who leaves must not end the others' work.
        results: list[Result] = await asyncio.shield(run.task)
        return results[place]

    @staticmethod
    async def _after(
        before: asyncio.Task[Any] | None,
        run: _Run[Piece, Any],
        work: Callable[[list[Piece]], Awaitable[list[Result]]],
    ) -> list[Result]:
        if before:
            await asyncio.wait([before], timeout=LONGEST_WAIT_SECONDS)
        run.has_begun = True
        return await work(run.pieces)
