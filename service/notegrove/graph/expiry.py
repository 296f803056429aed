"""Finds the notes that expire."""

from datetime import datetime

from notegrove.graph.database import Database, Reader, in_utc, native


async def first_by_namespace(database: Database, until: datetime) -> dict[str, datetime]:
    rows = await database.rows("expiry.first", until=in_utc(until))
    # A note that is erased while the query runs has no properties.
    return {row["namespace"]: native(row["first"]) for row in rows if row["namespace"] and row["first"]}


async def expired(reader: Reader, now: datetime, limit: int) -> list[str]:
    return [
        row["id"] for row in await reader.rows("expiry.expired", until=in_utc(now), limit=limit) if row["id"]
    ]
