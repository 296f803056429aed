"""Entities and mentions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from notegrove.core.records import StoredEntity
from notegrove.graph.database import Reader, Transaction, packed


@dataclass(frozen=True)
class NewMention:
    note_id: str
    key: str
    name: str
    type: str | None
    generated: bool


async def get_many(reader: Reader, keys: Iterable[str]) -> dict[str, StoredEntity]:
    """The entities with these keys, and those that they were merged into."""
    wanted = sorted(set(keys))
    rows = await reader.rows("entities.get", keys=wanted) if wanted else []
    return {row["entity"]["key"]: StoredEntity(**row["entity"]) for row in rows}


async def save(
    tx: Transaction, entities: Sequence[StoredEntity], vectors: Mapping[str, NDArray[np.float32]]
) -> None:
    rows = [
        {
            "entity": asdict(entity),
            "labels": [entity.type] if entity.type else [],
            "vector": packed(vectors.get(entity.key)),
        }
        for entity in entities
    ]
    await tx.write_all("entities.save", rows)
    if merged := [entity.key for entity in entities if entity.same_as]:
        await tx.rows("entities.point_to_roots", keys=merged)


async def mention(tx: Transaction, mentions: Iterable[NewMention]) -> None:
    await tx.write_all("entities.mention", [asdict(mention) for mention in mentions])


async def nearest(reader: Reader, slot: str, vector: NDArray[np.float32], limit: int) -> dict[str, float]:
    """Names, each with its cosine to the vector."""
    rows = await reader.rows("entities.nearest", slot=slot, vectors=[packed(vector)], limit=limit)
    return {row["name"]: row["cosine"] for row in rows}
