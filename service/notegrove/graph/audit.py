"""The audit log. Entries hold ids and fixed wording, so erasing a note never has to edit them."""

from collections.abc import Iterable

from notegrove.contract.curation import AuditEntry
from notegrove.graph.database import Reader, Transaction, native, rereading


async def record(tx: Transaction, actor: str, entries: Iterable[tuple[str, list[str]]]) -> None:
    """Each entry is an action, such as `note.stored`, and the ids of what it changed."""
    rows = [
        {"sequence": tx.next_sequence(), "actor": actor, "action": action, "ids": ids}
        for action, ids in entries
    ]
    await tx.write_all("audit.record", rows)


@rereading
async def page(reader: Reader, before: int | None, concerning: str | None, limit: int) -> list[AuditEntry]:
    rows = await reader.rows("audit.page", before=before or 2**62, id=concerning, limit=limit)
    return [AuditEntry(**row["entry"] | {"at": native(row["entry"]["at"])}) for row in rows]
