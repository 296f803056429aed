"""The write path: prepare outside the lock, then commit some hundred notes at a time under it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from notegrove.core.errors import ModelUnavailable, Unavailable
from notegrove.core.models.notes import NewNote, Problem, WriteResult
from notegrove.engine import Engine
from notegrove.graph import audit, notes
from notegrove.graph.database import Transaction
from notegrove.graph.notes import IndexedNote
from notegrove.ingest.drafts import Batch, Draft, prepare
from notegrove.ingest.statements import Entered, StatementWriter

NOTES_PER_COMMIT = 100
CHARACTERS_PER_COMMIT = 500_000


async def write_notes(
    engine: Engine, namespace: str, sent: Sequence[NewNote], actor: str
) -> list[WriteResult]:
    """A result for each note, in order. If an outage cuts the request short, the rest is refused."""
    results: list[WriteResult] = []
    try:
        for group in _groups(sent, engine.clock()):
            batch = await prepare(group, engine.schema, engine.space)
            results += await engine.database.write(namespace, partial(commit, engine, batch, actor))
    except (Unavailable, ModelUnavailable) as outage:
        if not results:
            raise
        refusal = WriteResult(id=None, status="refused", error=Problem(code=outage.code, message=str(outage)))
        results += [refusal] * (len(sent) - len(results))
    return results


def _groups(sent: Sequence[NewNote], now: datetime) -> Iterator[list[tuple[NewNote, datetime]]]:
    group: list[tuple[NewNote, datetime]] = []
    characters = 0
    for position, note in enumerate(sent):
        # Notes that state no time still happen in the order sent.
        group.append((note, now + timedelta(microseconds=position)))
        characters += len(note.content)
        if len(group) == NOTES_PER_COMMIT or characters >= CHARACTERS_PER_COMMIT:
            yield group
            group, characters = [], 0
    if group:
        yield group


async def commit(engine: Engine, batch: Batch, actor: str, tx: Transaction) -> list[WriteResult]:
    wanted = [draft for draft in batch.drafts if not draft.refusal]
    by_key = await notes.ids_by_key(tx, [draft.sent.key for draft in wanted if draft.sent.key])
    taken = set(await notes.get_many(tx, [draft.sent.id for draft in wanted if draft.sent.id]))
    statements = await StatementWriter.open(tx, engine.schema, [draft.statement for draft in wanted])
    results: list[WriteResult] = []
    fresh: list[IndexedNote] = []
    for draft in batch.drafts:
        if draft.refusal:
            results.append(WriteResult(id=None, status="refused", error=draft.refusal))
        elif earlier := (draft.note.id if draft.note.id in taken else by_key.get(draft.note.key or "")):
            results.append(WriteResult(id=earlier, status="duplicate"))
        else:
            entered = statements.enter(draft.note.id, draft.note.time, draft.statement)
            fresh.append(_settled(draft, entered, tx))
            taken.add(draft.note.id)
            if draft.note.key:
                by_key[draft.note.key] = draft.note.id
            results.append(
                WriteResult(
                    id=draft.note.id,
                    status="stored",
                    rejected_relations=entered.rejected,
                    warnings=draft.warnings + entered.warnings,
                )
            )
    turns = [entry.note for entry in fresh if entry.note.layer == "message" and entry.note.session]
    pairs = await notes.place_turns(tx, turns)
    await notes.create(tx, fresh)
    await notes.chain(tx, pairs)
    await statements.save(batch.name_vectors)
    await audit.record(tx, actor, [("note.stored", [entry.note.id]) for entry in fresh])
    return results


def _settled(draft: Draft, entered: Entered, tx: Transaction) -> IndexedNote:
    changes = {
        "sequence": tx.next_sequence(),
        "entities": list(entered.mentions.values()),
        "relations": list(entered.relations.values()),
    }
    return replace(draft.indexed, note=draft.note.model_copy(update=changes))
