"""Deleting nodes. `curate.erasing` decides which."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from notegrove.contract.curation import Receipt
from notegrove.contract.fields import PERSONAL
from notegrove.contract.ids import erased_id
from notegrove.graph import notes
from notegrove.graph.database import Reader, Transaction
from notegrove.language.text import fold

_TEXT_PROPERTIES = [
    *("content", "id", "key", "session", "entities", "relations", *PERSONAL),
    *("generated_context", "generated_keywords", "generated_tags", "generated_entities"),
]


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
    if deleted["repeated"]:
        await tx.rows("erasure.further_keys", ids=deleted["repeated"])
    await mask_ids(tx, ids)
    return Receipt(notes=deleted["notes"], revisions=deleted["revisions"], note_ids=ids)


@dataclass(frozen=True)
class Suspects:
    """All that could hold one of some names. The database cannot fold text as we do, so it only narrows the search."""

    notes: dict[str, bool]
    """By id: whether it has revisions."""
    entities: dict[str, str]
    """Names by key."""
    logged_ids: list[str]


async def suspects(reader: Reader, names: Iterable[str]) -> Suspects:
    words = ["".join(re.findall("[a-z0-9]+", fold(name))[:1]) for name in names]
    [row] = await reader.rows("erasure.suspects", words=words, fields=_TEXT_PROPERTIES)
    return Suspects(
        dict(row["notes"]), {key: name for key, name in row["entities"] if name}, row["logged_ids"]
    )


async def mentioning(reader: Reader, keys: Iterable[str]) -> set[str]:
    return {row["id"] for row in await reader.rows("erasure.mentioning", keys=list(keys)) if row["id"]}


async def mask_ids(tx: Transaction, ids: Iterable[str]) -> None:
    """In the audit log and in the marks of imports, which outlast their notes."""
    if masks := {note_id: mask for note_id in ids if (mask := erased_id(note_id)) != note_id}:
        await tx.rows("erasure.mask_ids", masks=masks)


async def clean_revisions(
    tx: Transaction, note_id: str, gone: list[int], blanked: list[int], contents: dict[int, str]
) -> None:
    """By version. A revision may owe its content to a later one that goes, and is then given its own."""
    own = {str(version): content for version, content in contents.items()}
    await tx.rows("erasure.revisions", id=note_id, gone=gone, blanked=blanked, contents=own)


async def delete_from_namespace(tx: Transaction, limit: int) -> tuple[Receipt, bool]:
    """Deletes up to `limit` nodes, and says whether that was the last of them."""
    [row] = await tx.rows("erasure.namespace_batch", limit=limit)
    if finished := row["nodes"] < limit:
        await tx.rows("erasure.namespace")
    return Receipt(**row), finished
