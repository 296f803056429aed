"""Deleting nodes. `curate.erasing` decides which."""

from collections.abc import Iterable
from itertools import pairwise

from notegrove.contract.curation import Receipt
from notegrove.contract.fields import PERSONAL
from notegrove.graph import notes
from notegrove.graph.database import Reader, Transaction
from notegrove.language.text import fold, holds_name


async def with_derived(reader: Reader, ids: Iterable[str]) -> list[str]:
    """Those of the notes that exist, and the events and rules that were made from them."""
    return [row["id"] for row in await reader.rows("erasure.with_derived", ids=list(ids))]


async def made_from(reader: Reader, note_id: str) -> list[str]:
    """The events and rules that were made from a note, except those that a user has reworded."""
    return [row["id"] for row in await reader.rows("erasure.made_from", id=note_id)]


async def delete_notes(tx: Transaction, ids: list[str]) -> Receipt:
    """Also closes the gaps in their conversations."""
    sides = await tx.rows("erasure.gap_edges", ids=ids)
    [deleted] = await tx.rows("erasure.notes", ids=ids)
    gaps = [
        (a, b) for a, b in pairwise(sides) if a["session"] == b["session"] and a["before"] and not b["before"]
    ]
    await notes.chain(tx, [(a["id"], b["id"]) for a, b in gaps])
    await tx.rows("erasure.empty_sessions", sessions=deleted["sessions"])
    return Receipt(notes=deleted["notes"], revisions=deleted["revisions"], note_ids=ids)


async def holders_of(reader: Reader, names_by_key: dict[str, str]) -> tuple[set[str], set[tuple[str, int]]]:
    """The notes, and the revisions of other notes, that mention an entity or hold one of its names."""
    ids = {row["id"] for row in await reader.rows("erasure.mentioning", keys=list(names_by_key))}
    names = names_by_key.values()
    starts = [variant.split()[0] for name in names for variant in (fold(name), name.lower())]
    rows = await reader.rows("erasure.holding_names", names=starts, fields=["content", "entities", *PERSONAL])
    holding = [row for row in rows if any(holds_name(row["text"], name) for name in names)]
    ids |= {row["id"] for row in holding if row["revision"] is None}
    return ids, {(row["id"], row["revision"]) for row in holding if row["id"] not in ids}


async def delete_revisions(tx: Transaction, versions: Iterable[tuple[str, int]]) -> None:
    await tx.write_all(
        "erasure.revisions", [{"id": note_id, "version": version} for note_id, version in versions]
    )


async def delete_from_namespace(tx: Transaction, limit: int) -> tuple[Receipt, bool]:
    """Deletes up to `limit` nodes, and says whether that was the last of them."""
    [row] = await tx.rows("erasure.namespace_batch", limit=limit)
    if finished := row["nodes"] < limit:
        await tx.rows("erasure.namespace")
    return Receipt(**row), finished
