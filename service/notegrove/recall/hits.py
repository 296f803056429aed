"""Saves the hit counts that searches gather in memory."""

from collections import Counter
from contextlib import suppress
from functools import partial

from notegrove.contract.errors import NotFound, Unavailable
from notegrove.graph import notes
from notegrove.runtime.engine import Engine

FLUSH_SECONDS = 3


async def flush_hits(engine: Engine) -> None:
    for namespace in list(engine.unsaved_hits):
        hits = engine.unsaved_hits.pop(namespace, Counter())
        try:
            with suppress(NotFound):
                await engine.database.write(namespace, partial(notes.add_hits, hits=hits), create=False)
        except Unavailable:
            engine.unsaved_hits[namespace].update(hits)
