"""API keys."""

from notegrove.contract.keys import ApiKey
from notegrove.graph.database import Database, Row, native


async def create(database: Database, key: ApiKey, hashed: str) -> None:
    await database.rows("keys.create", key=key.model_dump() | {"hash": hashed})


async def with_hash(database: Database, hashed: str) -> ApiKey | None:
    return next(iter(_keys(await database.rows("keys.with_hash", hash=hashed))), None)


async def page(database: Database, after: str, limit: int) -> list[ApiKey]:
    return _keys(await database.rows("keys.page", after=after, limit=limit))


async def delete(database: Database, key_id: str) -> ApiKey | None:
    return next(iter(_keys(await database.rows("keys.delete", id=key_id))), None)


def _keys(rows: list[Row]) -> list[ApiKey]:
    """A key that is revoked while a query reads it comes back with no properties."""
    return [
        ApiKey(**row["key"] | {"created_at": native(row["key"]["created_at"])}) for row in rows if row["key"]
    ]
