"""One hop at a time through the entity graph."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from notegrove.contract.graph import CO_OCCURRENCE, Edge
from notegrove.contract.notes import Mention
from notegrove.domain.records import StoredEntity
from notegrove.domain.schema import STRUCTURAL_EDGES
from notegrove.graph.database import Reader, in_utc, native, rereading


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


@rereading
async def hop(reader: Reader, keys: Collection[str], lens: Lens, limit: int) -> list[Step]:
    [row] = await reader.rows(
        "paths.hop",
        keys=list(keys),
        outgoing=[name.upper() for name in lens.outgoing],
        incoming=[name.upper() for name in lens.incoming],
        at=in_utc(lens.at),
        present=lens.present,
        limit=limit,
    )
    steps = []
    for near, near_name, far, far_name, far_type, degree, forwards, relation, start, end, note_ids in row[
        "steps"
    ]:
        source, target = (near_name, far_name) if forwards else (far_name, near_name)
        edge = Edge(
            source=source,
            type=relation,
            target=target,
            valid_from=native(start),
            valid_to=native(end),
            note_ids=note_ids,
        )
        steps.append(Step(near, far, Mention(name=far_name, type=far_type), degree, edge))
    return steps


@rereading
async def co_occurring(
    reader: Reader, entity: StoredEntity, at: datetime, joined_too: bool, limit: int
) -> list[Step]:
    rows = await reader.rows(
        "paths.co_occurring", key=entity.key, at=in_utc(at), all=joined_too, scan=2 * limit, limit=limit
    )
    return [
        Step(
            entity.key,
            row["key"],
            Mention(name=row["name"], type=row["type"]),
            0,
            Edge(
                source=entity.name,
                type=CO_OCCURRENCE,
                target=row["name"],
                valid_from=native(row["since"]),
                valid_to=None,
                note_ids=row["note_ids"],
            ),
        )
        for row in rows
    ]
