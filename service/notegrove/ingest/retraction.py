"""Takes back what notes put into the graph, for an edit or an erasure."""

from collections.abc import Iterable, Sequence

from notegrove.contract.curation import Receipt
from notegrove.contract.notes import Relation
from notegrove.domain.records import Generated, StoredNote
from notegrove.graph import enrichment, entities, erasure, facts, jobs, notes, reading, reflection
from notegrove.graph.database import Transaction
from notegrove.graph.facts import Touched
from notegrove.graph.jobs import Kind
from notegrove.ingest.aliases import tidy, unmerge_read
from notegrove.ingest.attributes import queue_reading
from notegrove.runtime.engine import Engine

SUPPLIED, GENERATED, BOTH = [False], [True], [False, True]


class Retraction:
    """Gathers the loose ends of its steps, and `finish` ties them up once."""

    def __init__(self, engine: Engine, tx: Transaction, touched: Touched | None = None) -> None:
        self._engine = engine
        self._tx = tx
        self.touched = touched or Touched(engine.schema)
        self._unmentioned: set[str] = set()
        self._receipt = Receipt()

    async def described(self, note_ids: list[str]) -> None:
        """Removes the mentions that describing the notes made."""
        self._unmentioned |= await entities.unmention(self._tx, note_ids, GENERATED)

    async def read(
        self,
        read: Sequence[StoredNote],
        edited: bool = False,
        gone: Sequence[str] = (),
        remaining: Sequence[str] = (),
    ) -> None:
        """Removes the facts and merges that were read from the notes, but not what a user has decided on."""
        if ids := [note.id for note in read]:
            await facts.touch_stated_by(self._tx, ids, self.touched)
            await unmerge_read(self._tx, ids, self.touched)
            kept = ["rejected"] if edited else ["rejected", "accepted"]
            self._unmentioned |= await reading.forget(self._tx, read, kept, list(gone), list(remaining))

    async def relations(self, note_id: str, relations: Iterable[Relation], keys: set[str] | None) -> None:
        """Removes some of a note's supplied claims, and its supplied mentions of these entities or of all."""
        await facts.retract_relations(self._tx, note_id, relations, self.touched)
        self._unmentioned |= await entities.unmention(self._tx, [note_id], SUPPLIED, keys)

    async def made_from(self, note_ids: list[str], edited: StoredNote | None = None) -> None:
        """Removes what other notes' attributes, facts, revisions and links owe to these, and queues that work again."""
        resting = sorted(await reading.resting_on(self._tx, note_ids))
        others = list((await notes.get_many(self._tx, resting)).values())
        remaining = [edited.content, edited.speaker or ""] if edited else []
        await self.read(others, gone=[*note_ids, *resting], remaining=remaining)
        await queue_reading(self._engine, self._tx, others, bulk=len(others) > 1)
        await jobs.enqueue(self._tx, Kind.DESCRIBE, resting if self._engine.chat else ())
        shaped = await enrichment.drop_lineage(self._tx, note_ids) - set(note_ids)
        await self.generated(list((await notes.get_many(self._tx, shaped)).values()))

    async def generated(self, shaped: Sequence[StoredNote]) -> None:
        """Removes the attributes that were generated for these notes, and queues that work again."""
        if ids := [note.id for note in shaped]:
            blank = [
                note.model_copy(update={"generated": Generated(), "version": note.version + 1})
                for note in shaped
            ]
            await notes.update(self._tx, blank)
            await enrichment.replace_attribute_vectors(self._tx, dict.fromkeys(ids))
            await self.described(ids)
            await jobs.enqueue(self._tx, Kind.ENRICH, ids)

    async def erase(self, note_ids: list[str]) -> list[str]:
        """Erases the notes and those derived from them, and returns the ids of all."""
        return await self._erase(await erasure.with_derived(self._tx, note_ids))

    async def _erase(self, ids: list[str], changed: Sequence[str] = ()) -> list[str]:
        if ids:
            await reflection.before_erasing(self._tx, ids, [*ids, *changed])
            await self.made_from(ids)
            await unmerge_read(self._tx, ids, self.touched)
            self._receipt.claims += await facts.retract(self._tx, ids, self.touched)
            self._unmentioned |= await entities.unmention(self._tx, ids, BOTH)
            await jobs.cancel(self._tx, ids)
            revived = await notes.unlink_superseded(self._tx, ids)
            self._receipt += await erasure.delete_notes(self._tx, ids)
            await notes.settle_superseded(self._tx, revived, self.touched)
        return ids

    async def derived_from(self, note_id: str) -> None:
        """Erases the events and rules that were made from a note whose text has changed, to be made again."""
        await self._erase(await erasure.made_from(self._tx, note_id), changed=[note_id])

    async def finish(self) -> Receipt:
        if self._unmentioned:
            self._receipt.entities += await tidy(self._tx, self._unmentioned, self.touched)
        await facts.rebuild(self._tx, self.touched)
        return self._receipt
