"""Notes, their passages and their order."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from notegrove.contract import limits
from notegrove.contract.errors import NotFound
from notegrove.contract.ids import digest, new_id
from notegrove.contract.notes import Link
from notegrove.contract.times import FOREVER
from notegrove.domain.budgets import within_budget
from notegrove.domain.indexing import Part, index_parts
from notegrove.domain.records import StoredNote
from notegrove.domain.scope import scope
from notegrove.domain.selection import Selection
from notegrove.graph import lucene, sources
from notegrove.graph.database import Reader, Row, Transaction, in_utc, packed
from notegrove.graph.facts import Touched, touch_stated_by
from notegrove.graph.holes import built
from notegrove.graph.properties import GENERATED, notes_in, to_card, to_properties
from notegrove.language.headings import heading_key
from notegrove.language.text import one_line

CHARACTERS_PER_READ = 2_000_000
_DERIVED = ("terms", "scope", "signatures", "heading", "card")
_REGENERATED = {"id", "version", *GENERATED, *_DERIVED}


@dataclass
class IndexedNote:
    note: StoredNote
    parts: list[Part]
    vectors: list[NDArray[np.float32]]
    """For the first parts. A job embeds the rest."""
    signatures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Taken:
    ids: set[str]
    ids_by_key: dict[str, str]

    def holder(self, note_id: str | None, key: str | None) -> str | None:
        return note_id if note_id in self.ids else self.ids_by_key.get(key or "")


async def create(tx: Transaction, entries: Sequence[IndexedNote]) -> None:
    await tx.write_all("notes.create", [_row(tx.namespace, entry) for entry in entries])
    await _add_parts(tx, entries)


def _row(namespace: str, entry: IndexedNote) -> Row:
    properties = _indexed(namespace, entry.note, entry.parts[0]) | {
        "signatures": " ".join(entry.signatures) or None
    }
    return {"properties": properties, "vector": packed(next(iter(entry.vectors), None))}


def _indexed(namespace: str, note: StoredNote, first: Part) -> Row:
    properties = to_properties(note) | {"namespace": namespace, "terms": first.terms}
    properties["heading"] = None if note.layer == "message" else heading_key(note.content)
    part = {"traits": first.traits, "first_part_end": first.end if first.end < len(note.content) else None}
    return properties | {
        # Neo4j Browser takes this as the caption.
        "title": one_line(note.content[:60]),
        "scope": scope(namespace, note),
        "card": to_card(properties | part),
    }


async def _add_parts(tx: Transaction, entries: Sequence[IndexedNote]) -> None:
    rows = [
        {
            "note_id": entry.note.id,
            "properties": {
                "note_id": entry.note.id,
                "start": part.start,
                "end": part.end,
                "terms": part.terms,
                "traits": part.traits,
            },
            "vector": packed(entry.vectors[at]) if at < len(entry.vectors) else None,
        }
        for entry in entries
        for at, part in enumerate(entry.parts[1:], 1)
    ]
    await tx.write_all("notes.add_passages", rows)


async def get_many(reader: Reader, ids: Iterable[str]) -> dict[str, StoredNote]:
    wanted = list(dict.fromkeys(ids))
    found = await reader.read("notes.get", notes_in, ids=wanted) if wanted else []
    return {note.id: note for note in found}


async def get(reader: Reader, note_id: str) -> StoredNote:
    note = (await get_many(reader, [note_id])).get(note_id)
    if note is None:
        raise NotFound(f"the namespace {reader.namespace!r} has no note {note_id!r:.80}")
    return note


async def taken(reader: Reader, ids: Iterable[str | None], keys: Iterable[str | None]) -> Taken:
    """Those of the ids and keys that notes have."""
    wanted: Row = {"ids": list(filter(None, ids)), "keys": [(key, _key_mark(key)) for key in keys if key]}
    if not any(wanted.values()):
        return Taken(set(), {})
    [row] = await reader.rows("notes.taken", **wanted)
    return Taken(set(row["ids"]), {key: note_id for key, note_id in row["keys"] if note_id})


async def keep_further_keys(tx: Transaction, ids_by_key: Mapping[str, str]) -> None:
    """A note has one key. Those of its repeats are kept beside it, so that their retries change nothing either."""
    await sources.save(tx, {_key_mark(key): note_id for key, note_id in ids_by_key.items()})


def _key_mark(key: str) -> str:
    return f"key:{digest(key)}"


async def links(reader: Reader, note_id: str) -> list[Link]:
    return await reader.read(
        "notes.links", lambda rows: [built(Link, row) for row in rows], id=note_id, limit=limits.PAGE
    )


async def place_turns(tx: Transaction, turns: Sequence[StoredNote]) -> list[tuple[str, str]]:
    """Gives each turn its position in its session, and returns the pairs of ids to chain."""
    counts = Counter(turn.session for turn in turns)
    wanted = [{"name": name, "turns": count, "id": new_id()} for name, count in counts.items()]
    rows = await tx.rows("notes.extend_sessions", rows=wanted) if wanted else []
    ends = {row["name"]: (row["position"], row["last_id"]) for row in rows}
    pairs = []
    for turn in turns:
        position, last_id = ends[turn.session]
        turn.position = position + 1
        if last_id:
            pairs.append((last_id, turn.id))
        ends[turn.session] = turn.position, turn.id
    return pairs


async def chain(tx: Transaction, pairs: Sequence[tuple[str, str]]) -> None:
    if pairs:
        await tx.rows("notes.chain", pairs=pairs)


async def add_hits(tx: Transaction, hits: Mapping[str, int]) -> None:
    await tx.write_all("notes.add_hits", [{"id": note_id, "hits": count} for note_id, count in hits.items()])


async def update(tx: Transaction, changed: Iterable[StoredNote], only_generated: bool = False) -> None:
    """Saves new attributes of notes whose content, speaker and time are as they were."""
    rows = []
    for note in changed:
        properties = _indexed(tx.namespace, note, index_parts(note, limit=1)[0])
        del properties["content"]
        if only_generated:
            properties = {name: value for name, value in properties.items() if name in _REGENERATED}
        rows.append({"properties": properties, "vector": None})
    await tx.write_all("notes.update", rows)


async def reindex(tx: Transaction, entries: Sequence[IndexedNote]) -> None:
    rows = [
        {
            "id": entry.note.id,
            "properties": {
                name: value
                for name, value in _row(tx.namespace, entry)["properties"].items()
                if name in _DERIVED
            },
            "parts": {
                str(part.start): {"terms": part.terms, "traits": part.traits} for part in entry.parts[1:]
            },
        }
        for entry in entries
    ]
    await tx.write_all("notes.reindex", rows)


async def in_light_groups(reader: Reader, ids: Sequence[str]) -> list[list[str]]:
    """The ids of those that exist, in groups that are small enough to read at once."""
    rows = await reader.rows("notes.sizes", ids=list(ids))
    groups = within_budget(rows, lambda row: row["size"] or 0, CHARACTERS_PER_READ)
    return [[row["id"] for row in group] for group in groups]


async def replace_text(tx: Transaction, entry: IndexedNote) -> None:
    await tx.write_all("notes.update", [_row(tx.namespace, entry)])
    await _add_parts(tx, [entry])


async def page(
    reader: Reader, selection: Selection, after: tuple[datetime, int, str] | None, limit: int
) -> list[StoredNote]:
    return await reader.read(
        "notes.page",
        notes_in,
        budget=limits.PAGE_CHARACTERS,
        since=in_utc(selection.since),
        until=in_utc(min(selection.until, after[0]) if after else selection.until),
        current_at=in_utc(selection.current_at),
        after=after and {"time": in_utc(after[0]), "sequence": after[1], "id": after[2]},
        conditions=selection.conditions(reader.namespace),
        exclude_session=selection.filters.exclude_session,
        limit=limit,
    )


async def matching(reader: Reader, selection: Selection) -> list[str]:
    """Whether they are superseded or not."""
    scoped = lucene.within(reader.namespace, selection)
    rows = await reader.rows(
        "notes.matching", scope=scoped, since=in_utc(selection.since), until=in_utc(selection.until)
    )
    return [row["id"] for row in rows]


async def in_session(reader: Reader, session: str, limit: int) -> list[str]:
    return [row["id"] for row in await reader.rows("notes.in_session", session=session, limit=limit)]


async def repeat_candidates(
    tx: Transaction, entries: Sequence[IndexedNote], least_cosine: float
) -> dict[str, dict[str, str]]:
    """For each new note's id, the content by id of the current notes that it may repeat."""
    probes = [
        {
            "id": entry.note.id,
            "layer": entry.note.layer,
            "bands": lucene.any_of("signatures", entry.signatures),
            "vector": packed(entry.vectors[0]),
            "longest": 3 * len(entry.note.content) + 100,
        }
        for entry in entries
    ]
    bounds = {"by_signature": 8, "by_cosine": 4, "least_score": (1 + least_cosine) / 2}
    rows = await tx.rows("notes.repeat_candidates", rows=probes, **bounds) if probes else []
    return {row["id"]: dict(row["candidates"]) for row in rows}


async def link_superseded(
    tx: Transaction, newer_and_older: Sequence[tuple[str, str]]
) -> set[tuple[str, str]]:
    """Returns the pairs that were linked: not those with an unknown id, nor those that would form a ring."""
    rows = await tx.rows("notes.link_superseded", pairs=newer_and_older) if newer_and_older else []
    return {(row["pair"][0], row["pair"][1]) for row in rows}


async def unlink_superseded(tx: Transaction, newer_ids: list[str]) -> set[str]:
    """Returns the notes that these had superseded."""
    return {row["id"] for row in await tx.rows("notes.unlink_superseded", ids=newer_ids)}


async def settle_superseded(tx: Transaction, ids: set[str], touched: Touched) -> None:
    """Brings notes up to date after the links that supersede them have changed."""
    if ids:
        await tx.rows("notes.settle_superseded", ids=sorted(ids), forever=FOREVER)
        await touch_stated_by(tx, ids, touched)
