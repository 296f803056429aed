"""The vector indexes, and filling or emptying one slot of a namespace."""

from collections import defaultdict
from collections.abc import AsyncIterator, Mapping

import numpy as np
from numpy.typing import NDArray

from notegrove.graph import store
from notegrove.graph.database import Database, Reader, Row, Transaction, packed
from notegrove.graph.embedders import EmbedderRecord
from notegrove.graph.queries import query_text

ATTRIBUTES = -1
"""Stands for the start of the passage that holds a note's generated attributes."""


async def create_indexes(database: Database, record: EmbedderRecord) -> None:
    if not await store.unusable_indexes(database, record.slot):
        return
    for name in ("vectors.create_note_index", "vectors.create_entity_index"):
        await database.define(query_text(name, record.slot), dimensions=record.dimensions)
    await store.await_indexes(database, record.slot)


async def drop_indexes(database: Database, slot: str) -> None:
    for name in ("vectors.drop_note_index", "vectors.drop_entity_index"):
        await database.rows(name, slot=slot)


def note_ids(reader: Reader, at_a_time: int) -> AsyncIterator[list[str]]:
    return _pages(reader, "vectors.note_ids", at_a_time)


def entity_keys(reader: Reader, at_a_time: int) -> AsyncIterator[list[str]]:
    return _pages(reader, "vectors.entity_keys", at_a_time)


async def _pages(reader: Reader, name: str, limit: int) -> AsyncIterator[list[str]]:
    after = ""
    while ids := [row["id"] for row in await reader.rows(name, after=after, limit=limit) if row["id"]]:
        yield ids
        after = ids[-1]


async def missing_in_notes(reader: Reader, slot: str, ids: list[str]) -> dict[str, dict[int, int | None]]:
    """By note: the start and end of each stretch that has no vector. The first part's end is not stored."""
    return {
        row["id"]: dict(row["units"])
        for row in await reader.rows("vectors.missing_in_notes", slot=slot, ids=ids)
    }


async def set_in_notes(tx: Transaction, vectors: Mapping[tuple[str, int], NDArray[np.float32]]) -> None:
    by_note: dict[str, Row] = defaultdict(dict)
    for (note_id, start), vector in vectors.items():
        by_note[note_id][str(start)] = packed(vector)
    await tx.write_all("vectors.set_in_notes", [{"id": key, "vectors": own} for key, own in by_note.items()])


async def missing_in_entities(reader: Reader, slot: str, keys: list[str]) -> list[str]:
    return [
        row["name"]
        for row in await reader.rows("vectors.missing_in_entities", slot=slot, ids=keys)
        if row["name"]
    ]


async def set_in_entities(tx: Transaction, by_key: Mapping[str, NDArray[np.float32]]) -> None:
    rows = [{"key": key, "vector": packed(vector)} for key, vector in by_key.items()]
    await tx.write_all("vectors.set_in_entities", rows)


async def clear_notes(tx: Transaction, slot: str, ids: list[str]) -> None:
    await tx.rows("vectors.clear_notes", slot=slot, ids=ids)


async def clear_entities(tx: Transaction, slot: str, keys: list[str]) -> None:
    await tx.rows("vectors.clear_entities", slot=slot, ids=keys)
