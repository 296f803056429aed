"""Saves the hit counts that searches gather in memory."""

import asyncio
import logging
from collections import Counter
from contextlib import suppress
from functools import partial

from notegrove.core.errors import NotFound, Unavailable
from notegrove.engine import Engine
from notegrove.graph import notes
from notegrove.graph.database import Transaction

log = logging.getLogger(__name__)

FLUSH_SECONDS = 3


async def keep_flushing_hits(engine: Engine) -> None:
    while True:
        await asyncio.sleep(FLUSH_SECONDS)
        await flush_hits(engine)


async def flush_hits(engine: Engine) -> None:
    for namespace in list(engine.unsaved_hits):
        hits = engine.unsaved_hits.pop(namespace, Counter())
        try:
            with suppress(NotFound):
                await engine.database.write(namespace, partial(_save, hits))
        except Unavailable:
            engine.unsaved_hits[namespace].update(hits)


async def _save(hits: Counter[str], tx: Transaction) -> None:
    if tx.sequence == 0:
        # Taking the lock made the namespace anew, so it has been erased. Roll that back.
        raise NotFound(tx.namespace)
    await notes.add_hits(tx, hits)
