"""The part of a write that runs under the namespace's lock."""

from dataclasses import replace

from notegrove.contract import fields
from notegrove.contract.notes import Mention, WriteResult
from notegrove.domain.records import StoredNote, ends_of
from notegrove.graph import audit, notes, reading, revisions
from notegrove.graph.database import Transaction
from notegrove.graph.notes import IndexedNote, Taken
from notegrove.graph.revisions import Change
from notegrove.ingest.attributes import queue_follow_up
from notegrove.ingest.drafts import Batch, Draft, taken_by
from notegrove.ingest.repeats import RepeatFinder
from notegrove.ingest.statements import Entered, StatementWriter
from notegrove.language.text import distinct, name_key
from notegrove.runtime.engine import Engine


async def commit(
    engine: Engine, batch: Batch, actor: str, tx: Transaction, bulk: bool = False
) -> list[WriteResult]:
    wanted = [draft for draft in batch.drafts if draft.wanted]
    pending = _Commit(
        tx,
        await taken_by(tx, wanted),
        await RepeatFinder.open(tx, wanted, engine.space.record.scale),
        await StatementWriter.open(tx, engine.schema, [draft.statement for draft in wanted]),
    )
    results = [pending.decide(draft) for draft in batch.drafts]
    await pending.save(engine, batch, actor, bulk)
    return results


class _Commit:
    """Decides each note in turn, in memory, and then writes them all with a few queries."""

    def __init__(
        self,
        tx: Transaction,
        taken: Taken,
        repeats: RepeatFinder,
        statements: StatementWriter,
    ) -> None:
        self._tx = tx
        self._taken = taken
        self._repeats = repeats
        self._statements = statements
        self._further_keys: dict[str, str] = {}
        self._fresh: dict[str, IndexedNote] = {}
        self._repeated: dict[str, Change] = {}
        self._supersessions: dict[tuple[str, str], WriteResult] = {}
        self._claims: list[tuple[Entered, WriteResult]] = []
        self._log: list[tuple[str, list[str]]] = []

    def decide(self, draft: Draft) -> WriteResult:
        new = draft.note
        if draft.refusal:
            return WriteResult(id=None, status="refused", error=draft.refusal)
        if earlier := draft.stored_as or self._taken.holder(new.id, new.key):
            return WriteResult(id=earlier, status="duplicate")

        superseded = {older for _, older in self._supersessions}
        original = self._repeats.original_of(draft, superseded)
        note_id = (original or new).id
        entered = self._statements.enter(note_id, new.time, draft.statement)
        if original:
            _strengthen(held := self._editable(original), draft, entered)
            if new.key and new.key != held.key:
                self._further_keys[new.key] = note_id
        else:
            self._store(draft, entered)
        result = WriteResult(
            id=note_id,
            status="duplicate" if original else "stored",
            rejected_relations=entered.rejected,
            warnings=draft.warnings + entered.warnings,
            masked_secrets=draft.masked_secrets,
        )
        if new.key:
            self._taken.ids_by_key[new.key] = note_id
        self._supersessions |= {(note_id, older): result for older in draft.sent.supersedes}
        self._claims.append((entered, result))
        self._log.append(("note.repeated" if original else "note.stored", [note_id]))
        return result

    async def save(self, engine: Engine, batch: Batch, actor: str, bulk: bool) -> None:
        tx, fresh = self._tx, list(self._fresh.values())
        turns = [entry.note for entry in fresh if entry.note.layer == "message" and entry.note.session]
        pairs = await notes.place_turns(tx, turns)
        await notes.create(tx, fresh)
        await notes.chain(tx, pairs)
        await queue_follow_up(engine, tx, fresh, bulk)
        await self._save_repeated(actor)
        # What is said again holds again.
        again = {
            note_id: at
            for note_id, change in self._repeated.items()
            if (at := change.after.repeated_at) and at != change.before.repeated_at
        }
        await reading.say_again(tx, again, self._statements.touched)
        await notes.keep_further_keys(tx, self._further_keys)
        await self._save_supersessions()
        waiting = await self._statements.save(batch.name_vectors)
        for entered, result in self._claims:
            result.conflicts = [claim_id for claim_id in entered.relations if claim_id in waiting]
        await audit.record(tx, actor, self._log)

    def _store(self, draft: Draft, entered: Entered) -> None:
        settled = {
            "sequence": self._tx.next_sequence(),
            "entities": list(entered.mentions.values()),
            "relations": list(entered.relations.values()),
            "listed": sorted(ends_of(entered.relations.values()) & draft.statement.listed()),
        }
        # A copy, because the transaction may run again with the same drafts.
        entry = replace(draft.indexed, note=draft.note.model_copy(update=settled))
        self._fresh[entry.note.id] = entry
        self._taken.ids.add(entry.note.id)
        self._repeats.remember(entry)

    def _editable(self, original: StoredNote) -> StoredNote:
        if original.id in self._fresh:
            self._repeated[original.id] = Change(original, original, "repeat", "")
        return self._repeated.setdefault(
            original.id, Change(original, original.model_copy(), "repeat", "")
        ).after

    async def _save_repeated(self, actor: str) -> None:
        widened = [
            replace(change, actor=actor)
            for change in self._repeated.values()
            if any(getattr(change.before, name) != getattr(change.after, name) for name in _ADDED_BY_A_REPEAT)
        ]
        await revisions.add(self._tx, widened)
        for change in widened:
            change.after.version = change.after.edited_version = change.before.version + 1
        await notes.update(self._tx, [change.after for change in self._repeated.values()])

    async def _save_supersessions(self) -> None:
        linked = await notes.link_superseded(self._tx, list(self._supersessions))
        for (newer, older), result in self._supersessions.items():
            if (newer, older) in linked:
                self._log.append(("note.superseded", [older, newer]))
            else:
                result.warnings.append(f"it does not supersede {older!r}, which is not an earlier note here")
        await notes.settle_superseded(self._tx, {older for _, older in linked}, self._statements.touched)


_ADDED_BY_A_REPEAT = (*fields.JOINED, "entities", "relations")


def _strengthen(original: StoredNote, draft: Draft, entered: Entered) -> None:
    """Nothing that a repeat brings is lost: its attributes join the original's."""
    new = draft.note
    original.hits += 1 + new.hits
    original.last_hit_at = new.recorded_at
    if not draft.sent.time:
        original.repeated_at = new.time
    original.key = original.key or new.key
    for name in fields.JOINED:
        held, added = getattr(original, name), getattr(new, name)
        setattr(original, name, distinct(held + added) if isinstance(held, list) else held or added)
    mentions: dict[str, Mention] = {name_key(mention.name): mention for mention in original.entities}
    ends = ends_of([*original.relations, *entered.relations.values()])
    original.listed = sorted(ends & (original.own_entities | draft.statement.listed()))
    original.entities = original.entities + [
        mention for key, mention in entered.mentions.items() if key not in mentions
    ]
    stated = {tuple(relation) for relation in original.relations}
    original.relations = original.relations + [
        r for r in entered.relations.values() if tuple(r) not in stated
    ]
