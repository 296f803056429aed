"""Notes, their passages and their order."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from notegrove.core import limits
from notegrove.core.errors import NotFound
from notegrove.core.ids import new_id
from notegrove.core.indexing import Part, scope
from notegrove.core.models.notes import Link
from notegrove.core.records import StoredNote
from notegrove.graph.database import Reader, Row, Transaction, packed
from notegrove.graph.properties import from_properties, to_properties


@dataclass
class IndexedNote:
    note: StoredNote
    parts: list[Part]
    vectors: list[NDArray[np.float32]]
    """For the first parts. A job embeds the rest."""
    signatures: list[str] = field(default_factory=list)


async def create(tx: Transaction, entries: Sequence[IndexedNote]) -> None:
    rows = [
        {"properties": _indexed(tx.namespace, entry), "vector": packed(entry.vectors[0])} for entry in entries
    ]
    await tx.write_all("notes.create", rows)
    await _add_parts(tx, entries)


def _indexed(namespace: str, entry: IndexedNote) -> Row:
    first = entry.parts[0]
    return to_properties(entry.note) | {
        "namespace": namespace,
        "scope": scope(namespace, entry.note),
        "terms": first.terms,
        "traits": first.traits,
        "first_part_end": first.end if len(entry.parts) > 1 else None,
        "signatures": " ".join(entry.signatures) or None,
    }


async def _add_parts(tx: Transaction, entries: Sequence[IndexedNote]) -> None:
    rows = [
        {
            "note_id": entry.note.id,
            "properties": {
                "note_id": entry.note.id,
                "start": part.start,
                "end": part.end,
                "terms": part.terms,
                "traits": part.traits,
            },
            "vector": packed(entry.vectors[at]) if at < len(entry.vectors) else None,
        }
        for entry in entries
        for at, part in enumerate(entry.parts[1:], 1)
    ]
    await tx.write_all("notes.add_passages", rows)


async def get_many(reader: Reader, ids: Iterable[str]) -> dict[str, StoredNote]:
    wanted = list(dict.fromkeys(ids))
    rows = await reader.rows("notes.get", ids=wanted) if wanted else []
    return {row["note"]["id"]: from_properties(row["note"]) for row in rows}


async def get(reader: Reader, note_id: str) -> StoredNote:
    note = (await get_many(reader, [note_id])).get(note_id)
    if note is None:
        raise NotFound(f"the namespace {reader.namespace!r} has no note {note_id!r:.80}")
    return note


async def ids_by_key(reader: Reader, keys: list[str]) -> dict[str, str]:
    rows = await reader.rows("notes.with_keys", keys=keys) if keys else []
    return {row["key"]: row["id"] for row in rows}


async def links(reader: Reader, note_id: str) -> list[Link]:
    return [Link(**row) for row in await reader.rows("notes.links", id=note_id, limit=limits.PAGE)]


async def place_turns(tx: Transaction, turns: Sequence[StoredNote]) -> list[tuple[str, str]]:
    """Gives each turn its position in its session, and returns the pairs of ids to chain."""
    counts = Counter(turn.session for turn in turns)
    wanted = [{"name": name, "turns": count, "id": new_id()} for name, count in counts.items()]
    rows = await tx.rows("notes.extend_sessions", rows=wanted) if wanted else []
    ends = {row["name"]: (row["position"], row["last_id"]) for row in rows}
    pairs = []
    for turn in turns:
        position, last_id = ends[turn.session]
        turn.position = position + 1
        if last_id:
            pairs.append((last_id, turn.id))
        ends[turn.session] = turn.position, turn.id
    return pairs


async def chain(tx: Transaction, pairs: Sequence[tuple[str, str]]) -> None:
    if pairs:
        await tx.rows("notes.chain", pairs=pairs)


async def add_hits(tx: Transaction, hits: Mapping[str, int]) -> None:
    await tx.write_all("notes.add_hits", [{"id": note_id, "hits": count} for note_id, count in hits.items()])
