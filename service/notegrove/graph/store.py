"""The store as a whole: its versions, migrations, totals and namespaces."""

import re
from collections.abc import AsyncIterator
from typing import Any

from notegrove.contract.curation import NamespaceSummary
from notegrove.contract.ids import digest
from notegrove.contract.notes import JobCounts, Status
from notegrove.domain.access import ADMIN, Grant
from notegrove.domain.versions import check_format, check_neo4j
from notegrove.graph.database import Database, Reader, native
from notegrove.graph.queries import migrations, names_in_queries, query_text, store_format


async def migrate(database: Database) -> None:
    """Brings the store to this program's format. Every statement is safe to run twice."""
    version = await database.server_version()
    check_neo4j(version, database.uri)
    record = await read(database)
    found = record.get("format", 0)
    check_format(found, store_format())
    for number, statements in migrations().items():
        if number > found:
            for statement in statements:
                await database.define(statement)
            await update(database, format=number)
    # Someone may have dropped an index by hand.
    present = {row["name"] for row in await database.rows("store.indexes")}
    for name, statement in _declared_indexes().items():
        if name not in present:
            await database.define(statement)
    names = names_in_queries()
    noted = {"neo4j_version": version, "names": digest(names)}
    if not noted.items() <= record.items():
        await database.define(query_text("store.create_names"), **names)
        await update(database, **noted)


async def read(database: Database) -> dict[str, Any]:
    rows = await database.rows("store.read")
    return rows[0]["store"] if rows else {}


async def update(database: Database, **fields: Any) -> None:
    await database.rows("store.update", fields=fields)


async def totals(database: Database) -> dict[str, int]:
    [row] = await database.rows("store.totals")
    return row


async def last_node(database: Database) -> int:
    [row] = await database.rows("store.last_node")
    return int(row["last"])


async def touch_nodes(database: Database, first: int, last: int) -> dict[str, int]:
    """Has Neo4j read these nodes and the relationships that leave them, and counts both."""
    [row] = await database.rows("store.touch_nodes", first=first, last=last)
    return row


async def unusable_indexes(database: Database, slot: str) -> list[str]:
    online = {row["name"] for row in await database.rows("store.indexes") if row["state"] == "ONLINE"}
    return sorted(_own_indexes(slot) - online)


async def await_indexes(database: Database, slot: str) -> None:
    """One that has failed is left to the diagnostics, which say how to mend it."""
    building = {row["name"] for row in await database.rows("store.indexes") if row["state"] == "POPULATING"}
    await database.rows("store.await_indexes", names=sorted(building & _own_indexes(slot)))


def _own_indexes(slot: str) -> set[str]:
    return {*_declared_indexes(), f"note_vector_{slot}", f"entity_vector_{slot}"}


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
    database: Database, grant: Grant, after: str, limit: int, counted: bool = True, start: str = ""
) -> list[NamespaceSummary]:
    covered: dict[str, Any] = {"names": list(grant.namespaces), "prefixes": list(grant.prefixes)}
    rows = await database.rows(
        "store.namespaces", after=after, limit=limit, counted=counted, start=start, **covered
    )
    # One that is erased while the query runs has no properties.
    return [
        NamespaceSummary(**row | {"created_at": native(row["created_at"])})
        for row in rows
        if row["name"] and row["created_at"]
    ]


async def every_namespace(database: Database, grant: Grant = ADMIN) -> AsyncIterator[str]:
    after = ""
    while found := await namespaces(database, grant, after, 1000, counted=False):
        for namespace in found:
            yield (after := namespace.name)
