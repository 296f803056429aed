"""One hop at a time through the entity graph."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from notegrove.contract.graph import CO_OCCURRENCE, Edge
from notegrove.contract.notes import Mention
from notegrove.domain.records import StoredEntity
from notegrove.domain.schema import STRUCTURAL_EDGES
from notegrove.graph.database import Reader, Row, in_utc, native
from notegrove.graph.holes import Vanished, built, whole


@dataclass(frozen=True)
class Lens:
    """Which edges a walk may use."""

    outgoing: tuple[str, ...]
    incoming: tuple[str, ...]
    at: datetime
    present: bool

    def reversed(self) -> "Lens":
        return Lens(self.incoming, self.outgoing, self.at, self.present)


@dataclass(frozen=True)
class Step:
    near: str
    far: str
    node: Mention
    degree: int
    edge: Edge


async def relation_types(reader: Reader) -> tuple[str, ...]:
    """All that the store holds, including types that the schema has since dropped."""
    rows = await reader.rows("paths.relation_types")
    return tuple(row["type"] for row in rows if row["type"] not in STRUCTURAL_EDGES)


async def hop(reader: Reader, keys: Collection[str], lens: Lens, limit: int) -> list[Step]:
    return await reader.read(
        "paths.hop",
        _steps,
        keys=list(keys),
        outgoing=[name.upper() for name in lens.outgoing],
        incoming=[name.upper() for name in lens.incoming],
        at=in_utc(lens.at),
        present=lens.present,
        limit=limit,
    )


def _steps(rows: list[Row]) -> list[Step]:
    steps = []
    for step in rows[0]["steps"]:
        near, near_name, far, far_name, far_type, degree, forwards, relation, start, end, note_ids, read = (
            step
        )
        if near is None or far is None:
            raise Vanished
        source, target = (near_name, far_name) if forwards else (far_name, near_name)
        edge = fact_edge(source, relation, target, start, end, note_ids, **read)
        steps.append(Step(near, far, Mention(name=far_name, type=far_type), degree, edge))
    return steps


def fact_edge(
    source: str, relation: str, target: str, start: object, end: object, note_ids: list[str], **read: object
) -> Edge:
    times = {"valid_from": native(start), "valid_to": native(end)}
    return built(
        Edge, {"source": source, "type": relation, "target": target, "note_ids": note_ids, **times, **read}
    )


async def co_occurring(
    reader: Reader, entity: StoredEntity, at: datetime, joined_too: bool, limit: int
) -> list[Step]:
    def step(row: Row) -> Step:
        edge = fact_edge(entity.name, CO_OCCURRENCE, row["name"], row["since"], None, row["note_ids"])
        return Step(entity.key, whole(row, "key")["key"], built(Mention, row), 0, edge)

    return await reader.read(
        "paths.co_occurring",
        lambda rows: list(map(step, rows)),
        key=entity.key,
        at=in_utc(at),
        all=joined_too,
        scan=2 * limit,
        limit=limit,
    )
