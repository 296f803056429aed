"""The audit log. Entries hold ids and fixed wording, so erasing a note never has to edit them."""

from collections.abc import Iterable

from notegrove.graph.database import Transaction


async def record(tx: Transaction, actor: str, entries: Iterable[tuple[str, list[str]]]) -> None:
    """Each entry is an action, such as `note.stored`, and the ids of what it changed."""
    rows = [
        {"sequence": tx.next_sequence(), "actor": actor, "action": action, "ids": ids}
        for action, ids in entries
    ]
    await tx.write_all("audit.record", rows)
