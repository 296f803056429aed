"""Moves the store to another embedder while it is in use.

The other slot is filled, the store flips to it, and what was written meanwhile is caught up. A missing
vector is the only mark of work to do, so a run that is cut short goes on where it stopped.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from notegrove.contract.errors import ModelRefused, NotFound
from notegrove.domain.indexing import spoken
from notegrove.domain.records import StoredNote
from notegrove.graph import embedders, notes, store, vectors
from notegrove.graph.database import Database, Reader, Transaction
from notegrove.graph.embedders import Embedders
from notegrove.ingest.attributes import attribute_text
from notegrove.language.text import parts
from notegrove.providers.embedder import Vector
from notegrove.runtime.engine import VectorSpace

# Every process looks this often for a flip, and its work in hand then gets some time in the old slot.
WATCH_SECONDS = 1.0
GRACE_SECONDS = 5.0
NOTES_PER_READ = 50
VECTORS_PER_COMMIT = 200

Texts = dict[tuple[str, int], str]
"""What to embed, by note and start."""


@dataclass
class Tally:
    on_notes: Callable[[int], None]
    """Told how many notes have been looked at in this pass."""
    vectors: int = 0
    refused: set[str] = field(default_factory=set)
    """The ids of notes that the model would not take."""


async def move_to(database: Database, space: VectorSpace, tally: Tally, skip_refused: bool) -> None:
    """`space` is the store's next embedder, or its current one if the flip is already behind us."""
    database = database.storing(space.record.slot, space.record.id)
    state = await embedders.read(database)
    if state.next == space.record:
        await vectors.create_indexes(database, space.record)
        await _fill(database, space, tally)
        if tally.vectors:
            # The first pass may have taken hours, and this leaves only moments to catch up with.
            await _fill(database, space, tally)
        if tally.refused and not skip_refused:
            raise ModelRefused(
                f"{space.record.model} refused {len(tally.refused):,} notes, such as {min(tally.refused)}, so the "
                "store keeps its embedder. With --skip-refused, those notes are then found by their words alone."
            )
        state = await embedders.change(database, state, current=state.next, next=None, previous=state.current)
    if state.previous and state.previous.id:
        await asyncio.sleep(WATCH_SECONDS + GRACE_SECONDS)
        state = await embedders.change(database, state, previous=replace(state.previous, id=None))
    await _fill(database, space, tally)
    await _clear_previous(database, state)


async def abandon_next(database: Database) -> None:
    """Removes what an unfinished move has made."""
    state = await embedders.read(database)
    if state.next:
        state = await embedders.change(database, state, next=None, previous=replace(state.next, id=None))
        await _clear_previous(database, state)


async def _fill(database: Database, space: VectorSpace, tally: Tally) -> None:
    slot, seen = space.record.slot, 0
    tally.refused.clear()
    async for namespace in store.every_namespace(database):
        reader, write = database.reader(namespace), partial(database.write, namespace, create=False)
        with suppress(NotFound):  # it was erased meanwhile
            # A write that holds the lock may have begun before the old slot was closed.
            await write(_nothing)
            async for ids in vectors.note_ids(reader, NOTES_PER_READ):
                waiting = iter((await _missing(reader, slot, ids)).items())
                while texts := dict(islice(waiting, VECTORS_PER_COMMIT)):
                    results = dict(zip(texts, await space.embed(list(texts.values())), strict=True))
                    made = {unit: one for unit, one in results.items() if not isinstance(one, ModelRefused)}
                    tally.refused |= {note_id for note_id, _ in results.keys() - made.keys()}
                    tally.vectors += await write(partial(_save, slot, texts, made))
                tally.on_notes(seen := seen + len(ids))
            async for keys in vectors.entity_keys(reader, VECTORS_PER_COMMIT):
                if by_key := await space.embed_names(await vectors.missing_in_entities(reader, slot, keys)):
                    await write(partial(vectors.set_in_entities, by_key=by_key))
                    tally.vectors += len(by_key)


async def _nothing(tx: Transaction) -> None:
    pass


async def _missing(reader: Reader, slot: str, ids: list[str]) -> Texts:
    spans = await vectors.missing_in_notes(reader, slot, ids)
    return {
        (note.id, start): text
        for note in (await notes.get_many(reader, spans)).values()
        for start, end in spans[note.id].items()
        if (text := _text(note, start, end))
    }


def _text(note: StoredNote, start: int, end: int | None) -> str | None:
    if start == vectors.ATTRIBUTES:
        return attribute_text(note.generated)
    return spoken(note.speaker, note.content[start : end or parts(note.content, 1)[0][1]])


async def _save(slot: str, embedded: Texts, made: dict[tuple[str, int], Vector], tx: Transaction) -> int:
    """A note that was edited while it was embedded is left to the next pass."""
    current = await _missing(tx, slot, sorted({note_id for note_id, _ in made}))
    unchanged = {unit: vector for unit, vector in made.items() if current.get(unit) == embedded[unit]}
    await vectors.set_in_notes(tx, unchanged)
    return len(unchanged)


async def _clear_previous(database: Database, state: Embedders) -> None:
    if state.previous is None:
        return
    slot = state.previous.slot
    await vectors.drop_indexes(database, slot)
    async for namespace in store.every_namespace(database):
        reader, write = database.reader(namespace), partial(database.write, namespace, create=False)
        with suppress(NotFound):
            async for ids in vectors.note_ids(reader, VECTORS_PER_COMMIT):
                await write(partial(vectors.clear_notes, slot=slot, ids=ids))
            async for keys in vectors.entity_keys(reader, VECTORS_PER_COMMIT):
                await write(partial(vectors.clear_entities, slot=slot, keys=keys))
    await embedders.change(database, state, previous=None)
