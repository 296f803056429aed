"""Reads the store into Neo4j's page cache, which Community Edition starts with empty and fills only as it is asked."""

import logging
from collections import Counter
from contextlib import suppress

from notegrove.contract.errors import Unavailable
from notegrove.graph import store
from notegrove.runtime.engine import Engine

log = logging.getLogger(__name__)

# A tenth of a second's work.
NODES_AT_ONCE = 2_000


async def preload(engine: Engine) -> None:
    """Oldest first, so that a cache too small for all ends up with the newest."""
    read: Counter[str] = Counter()
    with suppress(Unavailable):
        for first in range(0, await store.last_node(engine.database) + 1, NODES_AT_ONCE):
            async with engine.traffic.giving_way():
                read.update(await store.touch_nodes(engine.database, first, first + NODES_AT_ONCE - 1))
        log.info("Neo4j has read its %s nodes and %s relationships", read["nodes"], read["relationships"])
