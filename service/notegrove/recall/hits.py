"""Saves the hit counts that searches gather in memory."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from notegrove.core.errors import NotFound, Unavailable
from notegrove.engine import Engine
from notegrove.graph import notes

log = logging.getLogger(__name__)

FLUSH_SECONDS = 3


@asynccontextmanager
async def saving_hits(engine: Engine) -> AsyncIterator[None]:
    async def keep_flushing() -> None:
        while True:
            await asyncio.sleep(FLUSH_SECONDS)
            try:
                await flush_hits(engine)
            except Exception:
                log.exception("Hit counts could not be saved")

    flushing = asyncio.create_task(keep_flushing())
    try:
        yield
    finally:
        flushing.cancel()
        await asyncio.gather(flushing, return_exceptions=True)
        await flush_hits(engine)


async def flush_hits(engine: Engine) -> None:
    for namespace in list(engine.unsaved_hits):
        hits = engine.unsaved_hits.pop(namespace, Counter())
        try:
            with suppress(NotFound):
                await engine.database.write(namespace, partial(notes.add_hits, hits=hits), create=False)
        except Unavailable:
            engine.unsaved_hits[namespace].update(hits)
