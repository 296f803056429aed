"""Cursors and lineage for the events that sessions give, and the rules that events give."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from notegrove.domain.records import StoredNote
from notegrove.graph.database import Database, Reader, Transaction
from notegrove.graph.properties import notes_in

_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Session:
    id: str
    name: str
    cursor: int
    """Turns up to this position have been read."""
    position: int


async def namespaces_with_idle_sessions(database: Database, before: datetime, limit: int) -> list[str]:
    return [
        row["namespace"]
        for row in await database.rows("reflection.idle_sessions", before=before, limit=limit)
    ]


async def close_sessions(tx: Transaction, before: datetime, name: str | None = None) -> list[str]:
    """The ids of the sessions that had been active, but not since `before`."""
    return [row["id"] for row in await tx.rows("reflection.close_sessions", before=before, name=name)]


async def unread_sessions(reader: Reader, limit: int, session_id: str | None = None) -> list[Session]:
    return [
        Session(**row["session"])
        for row in await reader.rows("reflection.sessions", id=session_id, limit=limit)
    ]


async def turns(reader: Reader, session: str, after: int, last: int) -> list[StoredNote]:
    return await reader.read("reflection.turns", notes_in, session=session, after=max(0, after), last=last)


async def advance_session(tx: Transaction, session: Session, to: int) -> bool:
    """False if someone else has moved the cursor."""
    return bool(
        await tx.rows("reflection.advance_session", session=session.name, to=to, **{"from": session.cursor})
    )


async def new_events(reader: Reader, limit: int) -> tuple[int, list[str]]:
    """The cursor of reflection, and the ids of the events after it."""
    rows = await reader.rows("reflection.new_events", limit=limit)
    return (rows[0]["cursor"], rows[0]["ids"]) if rows else (0, [])


async def advance_reflection(tx: Transaction, cursor: int, to: int) -> bool:
    return bool(await tx.rows("reflection.advance_reflection", to=to, **{"from": cursor}))


async def newest(reader: Reader, layer: str, limit: int) -> list[StoredNote]:
    """By arrival."""
    return await reader.read("reflection.newest", notes_in, layer=layer, limit=limit)


async def uses(reader: Reader, ids: Iterable[str]) -> set[tuple[str, str]]:
    """Each note that something was made from, with that thing's type."""
    return {(row["id"], row["type"]) for row in await reader.rows("reflection.uses", ids=list(ids))}


async def cite(tx: Transaction, made_and_sources: Iterable[tuple[str, str]]) -> None:
    await tx.rows("reflection.cite", pairs=list(made_and_sources))


async def before_erasing(tx: Transaction, ids: list[str], gone_or_changed: list[str]) -> None:
    """Settles whether the derived notes among these will be made again."""
    await tx.rows("reflection.before_erasing", ids=ids, gone=gone_or_changed, long_ago=_LONG_AGO)
