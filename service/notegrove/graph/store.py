"""The store as a whole: the server's version, migrations, and the record of its embedder."""

import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any

from notegrove.core.errors import StartupError
from notegrove.core.models.curation import NamespaceSummary
from notegrove.core.models.notes import JobCounts, Status
from notegrove.core.scale import Scale
from notegrove.graph.database import Database, Reader, native
from notegrove.graph.queries import migrations

# The first release that can filter a vector index with IN.
OLDEST_NEO4J = (2026, 6)


@dataclass(frozen=True)
class EmbedderRecord:
    slot: str
    model: str
    hosted: bool
    dimensions: int
    scale: Scale

    def properties(self) -> dict[str, Any]:
        return {
            "slot": self.slot,
            "embedding_model": self.model,
            "embedding_hosted": self.hosted,
            "embedding_dimensions": self.dimensions,
            "embedding_scale": [self.scale.unrelated, self.scale.related],
        }


def check_version(version: str, uri: str) -> None:
    # Aura reports a version of its own kind, and is always current.
    if "aura" not in version and tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_NEO4J:
        raise StartupError(
            f"Neo4j {version} at {uri} is too old: notegrove needs {OLDEST_NEO4J[0]}.{OLDEST_NEO4J[1]:02} or "
            "later. Upgrade it, or unset NOTEGROVE_NEO4J_URI to let notegrove run its own."
        )


async def migrate(database: Database) -> None:
    """Brings the store to this program's format. Every statement is safe to run twice."""
    version = await database.server_version()
    check_version(version, database.uri)
    steps = migrations()
    found = (await read(database)).get("format", 0)
    if found > max(steps):
        raise StartupError(
            f"This store has format {found}, and this notegrove knows formats up to {max(steps)}. "
            "A newer notegrove wrote it: upgrade notegrove."
        )
    for number, statements in steps.items():
        if number > found:
            for statement in statements:
                await database.run_text(statement, {})
            await update(database, format=number)
    # Someone may have dropped an index by hand.
    present = {row["name"] for row in await database.rows("store.indexes")}
    for name, statement in _declared_indexes().items():
        if name not in present:
            await database.run_text(statement, {})
    await update(database, neo4j_version=version)


async def read(database: Database) -> dict[str, Any]:
    rows = await database.rows("store.read")
    return rows[0]["store"] if rows else {}


async def update(database: Database, **fields: Any) -> None:
    await database.rows("store.update", fields=fields)


async def embedder(database: Database) -> EmbedderRecord | None:
    store = await read(database)
    if "slot" not in store:
        return None
    return EmbedderRecord(
        store["slot"],
        store["embedding_model"],
        store["embedding_hosted"],
        store["embedding_dimensions"],
        Scale(*store["embedding_scale"]),
    )


async def adopt_embedder(database: Database, record: EmbedderRecord) -> EmbedderRecord:
    """Records the embedder unless the store has one, and returns the one that it has."""
    await database.rows("store.adopt_embedder", fields=record.properties())
    return await embedder(database) or record


async def create_vector_indexes(database: Database, record: EmbedderRecord) -> None:
    for name in ("store.create_note_vectors", "store.create_entity_vectors"):
        await database.rows(name, slot=record.slot, dimensions=record.dimensions)
    await database.rows("store.await_indexes")


async def drop_vector_indexes(database: Database, slot: str) -> None:
    for name in ("store.drop_note_vectors", "store.drop_entity_vectors"):
        await database.rows(name, slot=slot)


async def forget_embedder_if_empty(database: Database, record: EmbedderRecord) -> bool:
    """A store with no notes may take another embedder."""
    [row] = await database.rows("store.note_count")
    if not row["notes"]:
        await drop_vector_indexes(database, record.slot)
        await update(database, **dict.fromkeys(record.properties()))
    return not row["notes"]


async def unusable_indexes(database: Database, slot: str) -> list[str]:
    online = {row["name"] for row in await database.rows("store.indexes") if row["state"] == "ONLINE"}
    return sorted({*_declared_indexes(), f"note_vector_{slot}", f"entity_vector_{slot}"} - online)


def _declared_indexes() -> dict[str, str]:
    """The statement that creates each index and constraint, by its name."""
    statements = (statement for step in migrations().values() for statement in step)
    return {
        found[1]: text
        for text in statements
        if (found := re.search(r"(?:INDEX|CONSTRAINT) (\w+) IF NOT EXISTS", text))
    }


async def ping(database: Database) -> None:
    await database.rows("store.ping")


async def status(reader: Reader) -> Status:
    [row] = await reader.rows("store.status")
    return Status(
        namespace=reader.namespace,
        **{**row, "jobs": JobCounts(**dict(row["jobs"])), "usage": row["usage"] or {}},
    )


async def namespaces(
    database: Database, after: str, limit: int, names: Sequence[str] = (), prefixes: Sequence[str] = ("",)
) -> list[NamespaceSummary]:
    rows = await database.rows(
        "store.namespaces", after=after, limit=limit, names=list(names), prefixes=list(prefixes)
    )
    return [NamespaceSummary(**row | {"created_at": native(row["created_at"])}) for row in rows]


async def every_namespace(database: Database) -> AsyncIterator[str]:
    after = ""
    while found := await namespaces(database, after, 1000):
        for namespace in found:
            yield (after := namespace.name)
