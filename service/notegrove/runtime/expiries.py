"""What this process knows of the notes that expire next, so that a request need not ask."""

import asyncio
import math
import time
from datetime import datetime, timedelta

from notegrove.graph import expiry
from notegrove.graph.database import Database

LOOK_SECONDS = 1.0
# How long it may take to hear of a note that another process has written.
TRUSTED_SECONDS = 1.5
HORIZON = timedelta(seconds=60)


class Expiries:
    def __init__(self) -> None:
        self._first: dict[str, datetime] = {}
        self._looked = self._changed = -math.inf
        self._looking = asyncio.Lock()

    def changed(self) -> None:
        self._changed = time.monotonic()

    async def due(self, database: Database, now: datetime, trusted: float = TRUSTED_SECONDS) -> list[str]:
        """The namespaces that hold a note which has expired."""
        least = max(self._changed, time.monotonic() - trusted)
        if self._looked < least:
            async with self._looking:
                if self._looked < least:
                    started = time.monotonic()
                    self._first = await expiry.first_by_namespace(database, now + HORIZON)
                    self._looked = started
        return [namespace for namespace, first in self._first.items() if first <= now]
