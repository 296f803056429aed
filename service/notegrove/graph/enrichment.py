"""Neighbours, generated links and lineage."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from notegrove.contract.notes import Usage
from notegrove.contract.times import HORIZON
from notegrove.domain.records import StoredNote
from notegrove.graph.database import Reader, Transaction, packed
from notegrove.graph.holes import whole


@dataclass(frozen=True)
class NewLink:
    note: StoredNote
    """The note that it was made for."""
    other: StoredNote
    type: str
    reason: str
    strength: float
    by: str
    sources: Sequence[str] = ()
    """Further notes that its reason was made from."""

    @property
    def newer_and_older(self) -> tuple[str, str]:
        older, newer = sorted((self.note, self.other), key=lambda note: (note.time, note.sequence))
        return newer.id, older.id


@dataclass(frozen=True)
class Progress:
    """Which models have seen a note."""

    id: str
    time: str
    characters: int
    speaker: str | None
    role: str | None
    is_plain: bool
    """A caller sent it, with no relations."""
    generated_by: str | None
    read_by: str | None


async def turns_before(reader: Reader, ids: Iterable[str]) -> dict[str, list[str]]:
    return {row["id"]: row["earlier"] for row in await reader.rows("enrichment.turns_before", ids=list(ids))}


async def near_notes(
    reader: Reader, slot: str, ids: Iterable[str], limit: int, least_cosine: float
) -> dict[str, dict[str, float]]:
    """For each note, the cosines by id of the current notes nearest to it."""
    if not (wanted := list(ids)):
        return {}
    rows = await reader.rows(
        "enrichment.near_notes",
        slot=slot,
        ids=wanted,
        limit=limit,
        least_score=(1 + least_cosine) / 2,
        horizon=HORIZON,
    )
    # A long note may be there several times, and its nearest part counts.
    return {row["id"]: dict(sorted(row["near"], key=lambda near: near[1])) for row in rows}


async def linked(reader: Reader, ids: Iterable[str], limit: int) -> dict[str, list[str]]:
    """The strongest generated links of each note."""
    wanted = list(ids)
    rows = await reader.rows("enrichment.links", ids=wanted, limit=limit) if wanted else []
    return {row["id"]: row["linked"] for row in rows}


async def replace_links(tx: Transaction, note_ids: Iterable[str], links: Iterable[NewLink]) -> None:
    """Replaces the links that were made for these notes."""
    if relinked := list(note_ids):
        await tx.rows("enrichment.unlink", ids=relinked)
    by_pair = {link.newer_and_older: link for link in links}
    rows = [
        {
            "newer": newer,
            "older": older,
            "type": link.type.upper(),
            "properties": {
                "reason": link.reason,
                "strength": round(link.strength, 3),
                "made_for": link.note.id,
                "by": link.by,
                "sources": list(link.sources) or None,
            },
        }
        for (newer, older), link in by_pair.items()
    ]
    await tx.write_all("enrichment.link", rows)
    await record_lineage(tx, [(link.note.id, source) for link in by_pair.values() for source in link.sources])


async def record_lineage(tx: Transaction, notes_and_sources: Iterable[tuple[str, str]]) -> None:
    if pairs := sorted(set(notes_and_sources)):
        await tx.rows("enrichment.record_lineage", pairs=pairs)


async def drop_lineage(tx: Transaction, source_ids: list[str]) -> set[str]:
    """Returns the notes whose current attributes or links were made from these."""
    return {row["id"] for row in await tx.rows("enrichment.drop_lineage", ids=source_ids)}


async def replace_attribute_vectors(
    tx: Transaction, vectors: Mapping[str, NDArray[np.float32] | None]
) -> None:
    if vectors:
        await tx.rows("enrichment.drop_attribute_vectors", ids=list(vectors))
    rows = [
        {"note_id": note_id, "properties": {"note_id": note_id}, "vector": packed(vector)}
        for note_id, vector in vectors.items()
        if vector is not None
    ]
    await tx.write_all("notes.add_passages", rows)


async def parts_without_vectors(reader: Reader, slot: str, note_id: str, limit: int) -> list[tuple[int, int]]:
    rows = await reader.rows("enrichment.parts_without_vectors", slot=slot, id=note_id, limit=limit)
    return [(row["start"], row["end"]) for row in rows]


async def progress(reader: Reader, after: Progress | None, limit: int) -> list[Progress]:
    """A page of the current notes, oldest first."""
    return await reader.read(
        "enrichment.progress",
        lambda rows: [Progress(**whole(row["note"], "id", "time", "characters")) for row in rows],
        time=after.time if after else "0001-01-01T00:00Z",
        id=after.id if after else "",
        limit=limit,
    )


async def count_tokens(tx: Transaction, usage: Usage) -> None:
    await tx.rows("enrichment.count_tokens", **dict(usage))
