"""Restores the records of an export. Vectors and index terms are made anew, and no LLM is asked."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from notegrove.contract.backup import (
    AuditRecord,
    EntityRecord,
    FactRecord,
    MentionRecord,
    NamespaceRecord,
    NoteRecord,
    Record,
    RevisionRecord,
)
from notegrove.contract.errors import InvalidRequest, ModelRefused
from notegrove.contract.ids import new_id
from notegrove.contract.notes import Problem, WriteResult
from notegrove.domain.budgets import within_budget
from notegrove.domain.records import StoredEntity, StoredNote
from notegrove.domain.schema import Schema
from notegrove.graph import audit, enrichment, entities, facts, jobs, notes, restore
from notegrove.graph.database import Reader, Transaction
from notegrove.graph.entities import NewMention
from notegrove.graph.export import RESTORED
from notegrove.graph.facts import Touched
from notegrove.graph.jobs import Kind, Lane, NewJob
from notegrove.graph.notes import IndexedNote
from notegrove.ingest.attributes import attribute_vectors
from notegrove.ingest.drafts import analyse, embed_parts
from notegrove.ingest.rules_file import refresh_rules_file
from notegrove.ingest.write import CHARACTERS_PER_COMMIT, ITEMS_PER_COMMIT
from notegrove.language.text import name_key
from notegrove.providers.embedder import Vector
from notegrove.runtime.tenant import Tenant

One = TypeVar("One")

RECORDS_PER_COMMIT = 200


@dataclass
class _Prepared:
    records: Sequence[Record]
    indexed: dict[str, IndexedNote]
    """By id: the notes that the namespace lacked."""
    refusals: dict[str, ModelRefused]
    attribute_vectors: dict[str, Vector | None]
    name_vectors: dict[str, Vector]


async def restore_records(tenant: Tenant, records: Sequence[Record]) -> list[WriteResult]:
    """A result for each note among the records, in order."""
    _check_types(records, tenant.schema)
    results: list[WriteResult] = []
    traffic = tenant.engine.traffic
    for some in within_budget(records, _weight, 1):
        async with traffic.heavy_write(), traffic.giving_way():
            prepared = await _prepare(tenant, some)
            results += await tenant.write(partial(_commit, tenant.schema, prepared, tenant.actor))
        tenant.engine.doorbell.ring()
    if any(note.layer == "rule" for note in _only(NoteRecord, records)):
        await refresh_rules_file(tenant)
    return results


def _weight(record: Record) -> float:
    if not isinstance(record, NoteRecord):
        return 1 / RECORDS_PER_COMMIT
    items = len(record.mentions) + len(record.claims) + len(record.links) // 10
    return max(1 / RECORDS_PER_COMMIT, len(record.content) / CHARACTERS_PER_COMMIT, items / ITEMS_PER_COMMIT)


def _only(model: type[One], records: Sequence[Record]) -> list[One]:
    return [record for record in records if isinstance(record, model)]


def _names(records: Sequence[Record]) -> Iterator[MentionRecord]:
    yield from _only(EntityRecord, records)
    for note in _only(NoteRecord, records):
        yield from note.mentions


def _check_types(records: Sequence[Record], schema: Schema) -> None:
    """Labels and relationship types come from the schema, never from a file."""
    found = _only(NoteRecord, records)
    unknown = {
        "entityTypes": {named.type for named in _names(records) if named.type} - set(schema.entities.names),
        "relationTypes": {c.type for note in found for c in note.claims} - set(schema.relations.names),
        "linkTypes": {link.type for note in found for link in note.links}
        - {*schema.links.names, *restore.BUILT_IN_LINKS},
    }
    for section, names in unknown.items():
        if names:
            raise InvalidRequest(
                f"the export uses {', '.join(map(repr, sorted(names)[:20]))}, which this service's schema lacks. "
                f"Add that to {section} in the schema file, restart the service and import again."
            )


async def _prepare(tenant: Tenant, records: Sequence[Record]) -> _Prepared:
    """Embeds only what is missing, so that an import that is run again soon gets to where it stopped."""
    reader, space = tenant.reader, tenant.space
    sent = _only(NoteRecord, records)
    present = await _present(reader, sent)
    missing = [record for record in reversed(sent) if record.id not in present]
    indexed = await asyncio.to_thread(
        lambda: {
            r.id: analyse(
                tenant.namespace, StoredNote.model_validate(r.model_dump()), tenant.engine.traffic.breathe
            )
            for r in missing
        }
    )
    refusals = zip(indexed, await embed_parts(list(indexed.values()), space), strict=True)
    names = {name_key(named.name): named.name for named in _names(records)}
    known = await entities.get_many(reader, names)
    return _Prepared(
        records,
        indexed,
        {note_id: refusal for note_id, refusal in refusals if refusal},
        await attribute_vectors({note_id: entry.note.generated for note_id, entry in indexed.items()}, space),
        await space.embed_names(name for key, name in names.items() if key not in known),
    )


async def _present(reader: Reader, sent: Sequence[NoteRecord]) -> dict[str, WriteResult]:
    """By the record's id: the result for each note whose id or key the namespace has."""
    by_key = (await notes.taken(reader, (), (record.key for record in sent))).ids_by_key
    held = await notes.get_many(reader, [*(record.id for record in sent), *by_key.values()])
    present = {}
    for record in sent:
        if note := held.get(record.id) or held.get(by_key.get(record.key or "", "")):
            differs = note.content != record.content
            warnings = [f"the namespace has other content as the note {note.id}, and keeps it"] * differs
            present[record.id] = WriteResult(id=note.id, status="duplicate", warnings=warnings)
    return present


async def _commit(schema: Schema, prepared: _Prepared, actor: str, tx: Transaction) -> list[WriteResult]:
    records = prepared.records
    for opening in _only(NamespaceRecord, records):
        await restore.namespace(tx, opening)
    # An export that ran beside writes holds numbers above the one that it opened with.
    numbers = [entry.sequence for entry in _only(AuditRecord, records)]
    for note in _only(NoteRecord, records):
        numbers += [note.sequence, *(max(claim.sequence, claim.accepted) for claim in note.claims)]
    tx.sequence = max([1, tx.sequence, *numbers])

    results, fresh = await _decide(tx, prepared)
    await _add_entities(tx, [*_only(EntityRecord, records), *fresh], prepared)
    if fresh:
        await _add_notes(tx, fresh, prepared, schema)
        await audit.record(tx, actor, [(RESTORED, [record.id for record in fresh])])
    await restore.history(tx, _only(RevisionRecord, records))
    await _rebuild(tx, _only(FactRecord, records), schema)
    await restore.cursors_and_log(tx, records)
    return results


async def _decide(tx: Transaction, prepared: _Prepared) -> tuple[list[WriteResult], list[NoteRecord]]:
    sent = _only(NoteRecord, prepared.records)
    present = await _present(tx, sent)
    results, fresh = [], []
    entered: dict[tuple[str, str | None], str] = {}
    orphans = await _orphans(tx, sent)
    for record in sent:
        if earlier := entered.get(("id", record.id)) or entered.get(("key", record.key)):
            result = WriteResult(id=earlier, status="duplicate")
        elif refusal := prepared.refusals.get(record.id):
            result = WriteResult(
                id=None, status="refused", error=Problem(code=refusal.code, message=str(refusal))
            )
        elif record.id in present or record.id not in prepared.indexed:
            # One that was there a moment ago, and has just been erased, stays erased.
            result = present.get(record.id) or WriteResult(id=record.id, status="duplicate")
        elif record.id in orphans:
            warning = "it is left out, because a note that it was made from has expired or is missing"
            result = WriteResult(id=record.id, status="duplicate", warnings=[warning])
        else:
            result = WriteResult(id=record.id, status="stored")
            fresh.append(record)
            entered |= {("id", record.id): record.id} | (
                {("key", record.key): record.id} if record.key else {}
            )
        results.append(result)
    return results, fresh


async def _orphans(tx: Transaction, sent: Sequence[NoteRecord]) -> set[str]:
    """An export has turns before the events and rules that were made from them, so one may expire in between."""
    sources = {
        record.id: {
            link.id for link in record.links if (link.type, link.direction) == ("derived_from", "outgoing")
        }
        for record in sent
        if record.made_by
    }
    wanted = set().union(*sources.values()).difference(record.id for record in sent)
    missing = wanted - (await notes.taken(tx, wanted, ())).ids
    orphans = {note_id for note_id, own in sources.items() if own & missing}
    return orphans | {note_id for note_id, own in sources.items() if own & orphans}


async def _add_entities(tx: Transaction, records: Sequence[Record], prepared: _Prepared) -> None:
    """A name that came up while the export ran has a mention and no record of its own."""
    roots = [record.same_as for record in _only(EntityRecord, records) if record.same_as]
    known = await entities.get_many(tx, [*roots, *(name_key(named.name) for named in _names(records))])
    added = []
    for named in _names(records):
        if (key := name_key(named.name)) in known:
            continue
        entity = StoredEntity(new_id(), key, named.name, named.type, named.generated)
        if isinstance(named, EntityRecord):
            entity.id, entity.kept_apart = named.id, named.kept_apart
            if root := known.get(named.same_as or ""):
                entity.merged_into, entity.same_as = named.merged_into or root.key, root.root
                entity.merged_by = named.merged_by
        known[key] = entity
        added.append(entity)
    await entities.save(tx, added, prepared.name_vectors)


async def _add_notes(tx: Transaction, fresh: list[NoteRecord], prepared: _Prepared, schema: Schema) -> None:
    # Copies, because the transaction may run again.
    entries = [replace(entry := prepared.indexed[r.id], note=entry.note.model_copy()) for r in fresh]
    await restore.place_turns(tx, [e.note for e in entries if e.note.layer == "message" and e.note.session])
    await notes.create(tx, entries)
    vectors = {record.id: prepared.attribute_vectors[record.id] for record in fresh}
    await enrichment.replace_attribute_vectors(tx, vectors)
    await entities.mention(
        tx,
        (NewMention(r.id, name_key(m.name), m.name, m.type, m.generated) for r in fresh for m in r.mentions),
    )
    await restore.attach(tx, fresh, touched := Touched(schema))
    await facts.touch_stated_by(tx, [record.id for record in fresh if record.claims], touched)
    # The claims keep their marks until the records of the facts, which come when every claim is there. Those
    # were read later than the notes, so they may not name all the edges that these claims make.
    await facts.rebuild(tx, touched, mark=False)
    # Version 1 had a job for each of the LLM's steps.
    waiting = [
        NewJob(Kind.ENRICH if kind == "enrich" else Kind.DESCRIBE, r.id) for r in fresh for kind in r.jobs
    ]
    await jobs.enqueue_all(tx, waiting + [NewJob(Kind.READ, r.id, Lane.BACKLOG) for r in fresh if r.unread])
    await jobs.enqueue(tx, Kind.EMBED, [e.note.id for e in entries if len(e.vectors) < len(e.parts)])


async def _rebuild(tx: Transaction, records: list[FactRecord], schema: Schema) -> None:
    ends = [(name_key(record.source), record.type, name_key(record.target)) for record in records]
    known = await entities.get_many(tx, (key for source, _, target in ends for key in (source, target)))
    touched = Touched(schema)
    for source, relation, target in ends:
        if source in known and target in known:
            touched.fact(known[source].root, relation, known[target].root)
    await facts.rebuild(tx, touched)
