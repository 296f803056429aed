"""Which server of a cluster a session goes to, and what that server must have seen by then."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import neo4j


class Sessions:
    def __init__(self, driver: neo4j.AsyncDriver, database: str | None, is_routed: bool) -> None:
        self._driver, self._database = driver, database
        self.is_routed = is_routed
        self.bookmarks: frozenset[str] = frozenset()
        """Of the newest that this process has seen on the writer."""

    def on_a_reader(self) -> neo4j.AsyncSession:
        bookmarks = neo4j.Bookmarks.from_raw_values(self.bookmarks) if self.bookmarks else None
        return self._driver.session(
            database=self._database, default_access_mode=neo4j.READ_ACCESS, bookmarks=bookmarks
        )

    @asynccontextmanager
    async def on_the_writer(self, **options: Any) -> AsyncIterator[neo4j.AsyncSession]:
        """It is sent no bookmark, as it needs none. The driver's manager would, and fail once a backup is restored."""
        known = self.bookmarks
        async with self._driver.session(database=self._database, **options) as session:
            yield session
            if self.is_routed and (newer := (await session.last_bookmarks()).raw_values):
                # Those that came meanwhile may be newer still.
                self.bookmarks = (self.bookmarks - known) | newer
