"""Conversations, and the order of their turns."""

from datetime import datetime

from notegrove.contract.conversations import Conversation, TurnListing
from notegrove.graph.database import Reader, Row, in_utc, native
from notegrove.graph.holes import built

OPENING_CHARACTERS = 200


Place = tuple[datetime, str]


async def page(reader: Reader, after: Place | None, limit: int) -> dict[Place, Conversation]:
    def placed(row: Row) -> tuple[Place, Conversation]:
        times = {name: native(row[name]) for name in ("began_at", "ended_at")}
        return (native(row["latest"]), row["session"]), built(Conversation, row | times)

    return await reader.read(
        "conversations.page",
        lambda rows: dict(map(placed, rows)),
        after=after and {"time": in_utc(after[0]), "name": after[1]},
        opening=OPENING_CHARACTERS,
        limit=limit,
    )


async def order(reader: Reader, query: TurnListing) -> tuple[list[str], int, int]:
    """The ids on a page, how many turns stand before it, and how many there are in all."""
    [row] = await reader.rows("conversations.order", **query.model_dump(exclude={"namespace"}))
    return row["ids"], row["offset"], row["total"]


async def time_before(reader: Reader, session: str, turns: int) -> datetime | None:
    """Of the turn before the newest `turns`."""
    rows = await reader.rows("conversations.time_before", session=session, turns=turns)
    return native(rows[0]["time"]) if rows else None
