"""Copies a whole database into an empty one, and checks the copy."""

import hashlib
from array import array
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing

import numpy as np

from notegrove.contract.errors import NotegroveError
from notegrove.graph.database import Database, Row, packed
from notegrove.graph.queries import LANGUAGE, SLOTS

ROWS_PER_COMMIT = 500
CHARACTERS_PER_COMMIT = 4_000_000
_VECTORS = [f"embedding_{slot}" for slot in SLOTS]


async def copy_database(source: Database, target: Database, on_copied: Callable[[int], None]) -> None:
    """Nothing else may write to either meanwhile."""
    # By a node's old id. Ids are dense, so this takes eight bytes for each.
    new_ids = array("q")
    copied = 0
    async for rows in _batches(source, "copying.nodes"):
        [reply] = await target.write_once(
            "copying.create_nodes", rows=[_with_vectors_apart(row) for row in rows]
        )
        new_ids.extend([-1] * (max(row["id"] for row in rows) + 1 - len(new_ids)))
        for old, new in reply["ids"]:
            new_ids[old] = new
        copied += sum(_digest(row | {"id": new_ids[row["id"]]}) for row in rows)
        on_copied(len(rows))
    async for rows in _batches(source, "copying.relationships"):
        moved = [row | {"start": new_ids[row["start"]], "end": new_ids[row["end"]]} for row in rows]
        await target.write_once("copying.create_relationships", rows=moved)
        copied += sum(map(_digest, moved))
        on_copied(len(rows))
    # Indexes come last, because they are built faster in one go.
    for name in ("copying.constraints", "copying.indexes"):
        for row in await source.rows(name):
            await target.define(LANGUAGE + row["statement"])
    await target.rows(
        "store.await_indexes", names=[row["name"] for row in await target.rows("store.indexes")]
    )
    for name in ("copying.nodes", "copying.relationships"):
        async for rows in _batches(target, name):
            copied -= sum(map(_digest, rows))
    if copied:
        raise NotegroveError("The copy differs from the store, so the store was left as it is.")


async def _batches(database: Database, name: str) -> AsyncIterator[list[Row]]:
    batch: list[Row] = []
    characters = 0
    async with aclosing(database.stream(name)) as rows:
        async for row in rows:
            batch.append(row)
            characters += sum(len(value) for value in row["properties"].values() if isinstance(value, str))
            if len(batch) == ROWS_PER_COMMIT or characters > CHARACTERS_PER_COMMIT:
                yield batch
                batch, characters = [], 0
    if batch:
        yield batch


def _with_vectors_apart(row: Row) -> Row:
    rest = dict(row["properties"])
    vectors = {name: packed(np.asarray(rest.pop(name), np.float32)) for name in _VECTORS if name in rest}
    return row | {"properties": rest, "vectors": vectors}


def _digest(row: Row) -> int:
    """The sum of these does not depend on the order of the rows."""
    content = hashlib.blake2b(digest_size=16)
    content.update(repr(row | {"labels": sorted(row.get("labels", ())), "properties": None}).encode())
    for name, value in sorted(row["properties"].items()):
        spelt = np.asarray(value, np.float32).tobytes() if name in _VECTORS else repr(value).encode()
        content.update(name.encode() + b"=" + spelt)
    return int.from_bytes(content.digest())
