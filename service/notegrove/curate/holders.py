"""Finds all that holds an entity's names, and cleans the notes that hold one only in passing."""

import asyncio
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from notegrove.contract.curation import Receipt
from notegrove.contract.ids import is_opaque
from notegrove.domain.holding import any_holds, generated_texts, supplied_texts
from notegrove.domain.records import StoredEntity, StoredNote
from notegrove.graph import erasure, notes, revisions
from notegrove.graph.database import Reader, Transaction
from notegrove.ingest.retraction import Retraction
from notegrove.language.kin import kin_of
from notegrove.runtime.engine import Engine

NOTES_PER_READ = 500


@dataclass
class Holders:
    names: list[str]
    mentioning: set[str]
    logged_ids: list[str]
    notes: set[str]
    """A user put the name there, so they are erased."""
    in_passing: set[str] = field(default_factory=set)
    """It stands only in their history or their generated attributes."""


async def find_holders(reader: Reader, family: Mapping[str, StoredEntity], named: StoredEntity) -> Holders:
    # That a reader took "Mark" or "sister" for this person is no reason to erase every note with that word.
    names = [
        e.name for e in family.values() if not (e.generated and e.same_as and (e != named or kin_of(e.name)))
    ]
    suspects = await erasure.suspects(reader, names)
    # An alias such as "Ana's brother" is on no note but the one that gave it.
    longer = await asyncio.to_thread(
        lambda: [key for key, name in suspects.entities.items() if any_holds([name], names)]
    )
    mentioning = await erasure.mentioning(reader, family)
    logged = [text for text in suspects.logged_ids if not is_opaque(text) and any_holds([text], names)]
    holders = Holders(names, mentioning, logged, mentioning | await erasure.mentioning(reader, longer))
    ids = [note_id for note_id in suspects.notes if note_id not in holders.notes]
    for start in range(0, len(ids), NOTES_PER_READ):
        for some in await notes.in_light_groups(reader, ids[start : start + NOTES_PER_READ]):
            for note in (await notes.get_many(reader, some)).values():
                earlier = await revisions.of_note(reader, note) if suspects.notes[note.id] else []
                await asyncio.to_thread(_judge, note, [revision.note for revision in earlier], holders)
    return holders


def _judge(note: StoredNote, earlier: Iterable[StoredNote], holders: Holders) -> None:
    names = holders.names
    if any_holds(supplied_texts(note), names):
        holders.notes.add(note.id)
    elif any_holds(generated_texts(note), names) or any(
        any_holds([*supplied_texts(then), *generated_texts(then)], names) for then in earlier
    ):
        holders.in_passing.add(note.id)


async def clean_note(engine: Engine, note_id: str, names: Collection[str], tx: Transaction) -> Receipt:
    note = (await notes.get_many(tx, [note_id])).get(note_id)
    if note is None:
        return Receipt()
    earlier = [revision.note for revision in await revisions.of_note(tx, note)]
    gone = [then.version for then in earlier if any_holds(supplied_texts(then), names)]
    blanked = [then.version for then in earlier if any_holds(generated_texts(then), names)]
    contents = {older.version: older.content for newer, older in pairwise(earlier) if newer.version in gone}
    await erasure.clean_revisions(tx, note_id, gone, blanked, contents)
    retraction = Retraction(engine, tx)
    if any_holds(generated_texts(note), names):
        await retraction.generated([note])
    return await retraction.finish() + Receipt(revisions=len(gone))
