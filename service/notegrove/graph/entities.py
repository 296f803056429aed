"""Entities and mentions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from notegrove.contract.curation import Entity
from notegrove.contract.notes import Mention
from notegrove.domain.records import StoredEntity
from notegrove.graph.database import LAST_STRING, Reader, Row, Transaction, packed
from notegrove.graph.holes import built, whole
from notegrove.language.text import name_key


@dataclass(frozen=True)
class NewMention:
    note_id: str
    key: str
    name: str
    type: str | None
    generated: bool


@dataclass(frozen=True)
class Spelling:
    name: str
    type: str | None
    generated: bool


async def get_many(reader: Reader, keys: Iterable[str]) -> dict[str, StoredEntity]:
    """The entities with these keys, and those that they were merged into."""
    wanted = sorted(set(keys))
    return await reader.read("entities.get", _by_key, keys=wanted) if wanted else {}


async def standing_for(reader: Reader, *names: str) -> list[StoredEntity | None]:
    """For each name its entity, or the one that it was merged into."""
    known = await get_many(reader, keys := list(map(name_key, names)))
    return [known.get(known[key].root) if key in known else None for key in keys]


def _by_key(rows: list[Row]) -> dict[str, StoredEntity]:
    found = (StoredEntity(**whole(row["entity"], "id", "key", "name", "generated")) for row in rows)
    return {entity.key: entity for entity in found}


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
    return {row["name"]: row["cosine"] for row in rows if row["name"]}


async def near_any(reader: Reader, slot: str, vectors: Sequence[NDArray[np.float32]], each: int) -> set[str]:
    """The names nearest to any of the vectors."""
    wanted = list(map(packed, vectors))
    rows = await reader.rows("entities.nearest", slot=slot, vectors=wanted, limit=each) if wanted else []
    return {row["name"] for row in rows if row["name"]}


async def page(reader: Reader, after: str, entity_type: str | None, limit: int) -> dict[str, Entity]:
    """By key, in order. Merged names appear as aliases."""

    def parse(rows: list[Row]) -> dict[str, Entity]:
        return {whole(row["entity"], "key")["key"]: built(Entity, row["entity"]) for row in rows}

    return await reader.read(
        "entities.page", parse, first=after + "\0", last=LAST_STRING, type=entity_type, limit=limit
    )


async def summary(reader: Reader, key: str) -> Entity:
    [row] = await reader.rows("entities.page", first=key, last=key, type=None, limit=1)
    return Entity(**row["entity"])


async def with_aliases(reader: Reader, roots: Iterable[str]) -> dict[str, StoredEntity]:
    """These entities, and all that were merged into them."""
    return await reader.read("entities.with_aliases", _by_key, roots=sorted(set(roots)))


async def near_pairs(
    reader: Reader, slot: str, keys: Iterable[str], each: int
) -> list[tuple[Mention, Mention, float]]:
    def parse(rows: list[Row]) -> list[tuple[Mention, Mention, float]]:
        return [(built(Mention, row["one"]), built(Mention, row["other"]), row["cosine"]) for row in rows]

    return await reader.read("entities.near_pairs", parse, slot=slot, keys=list(keys), limit=each + 1)


async def spellings(tx: Transaction, keys: Iterable[str]) -> dict[str, list[Spelling]]:
    rows = await tx.rows("entities.spellings", keys=list(keys))
    return {row["key"]: [Spelling(**fields) for fields in row["spellings"]] for row in rows}


async def delete(tx: Transaction, keys: Iterable[str]) -> None:
    await tx.rows("entities.delete", keys=list(keys))


async def unmention(
    tx: Transaction, note_ids: list[str], generated: Sequence[bool], keys: set[str] | None = None
) -> set[str]:
    """Returns the keys of the entities that lost a mention."""
    only = None if keys is None else sorted(keys)
    return {
        row["key"]
        for row in await tx.rows("entities.unmention", ids=note_ids, generated=list(generated), keys=only)
    }
