"""How far each imported source has been read."""

from collections.abc import Iterable, Mapping

from notegrove.graph.database import Reader, Transaction


async def cursors(reader: Reader, names: Iterable[str]) -> dict[str, str]:
    return {row["name"]: row["cursor"] for row in await reader.rows("sources.cursors", names=list(names))}


async def save(tx: Transaction, by_name: Mapping[str, str]) -> None:
    await tx.write_all("sources.save", [{"name": name, "cursor": cursor} for name, cursor in by_name.items()])
