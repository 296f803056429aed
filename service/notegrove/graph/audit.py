"""The audit log. Entries hold ids and fixed wording, never a note's text."""

from collections.abc import Iterable

from notegrove.contract.curation import AuditEntry
from notegrove.contract.ids import erased_id
from notegrove.graph.database import Reader, Row, Transaction, native
from notegrove.graph.holes import built


async def record(tx: Transaction, actor: str, entries: Iterable[tuple[str, list[str]]]) -> None:
    """Each entry is an action, such as `note.stored`, and the ids of what it changed."""
    rows = [
        {"sequence": tx.next_sequence(), "actor": actor, "action": action, "ids": ids}
        for action, ids in entries
    ]
    if rows:
        await tx.write_all("audit.record", rows, sequence=tx.sequence)
        tx.saved_sequence = tx.sequence


async def page(reader: Reader, before: int | None, concerning: str | None, limit: int) -> list[AuditEntry]:
    def parse(rows: list[Row]) -> list[AuditEntry]:
        return [built(AuditEntry, row["entry"] | {"at": native(row["entry"]["at"])}) for row in rows]

    return await reader.read(
        "audit.page",
        parse,
        before=before or 2**62,
        id=concerning,
        erased_id=concerning and erased_id(concerning),
        limit=limit,
    )
