"""Writes one note's resolved facts, with the merges that they need and the notes that they owe names to."""

from collections.abc import Mapping
from dataclasses import replace

from notegrove.contract.notes import NewEntity, NewRelation
from notegrove.domain.claims import Evidence
from notegrove.domain.proposals import SAME_AS
from notegrove.domain.records import StoredNote
from notegrove.domain.speakers import USER
from notegrove.evolve.facts.cast import Cast
from notegrove.evolve.facts.resolving import Fact
from notegrove.graph import enrichment, facts, reading
from notegrove.graph.database import Transaction
from notegrove.graph.facts import Touched
from notegrove.ingest.aliases import merge_read
from notegrove.ingest.statements import Statement, StatementWriter
from notegrove.language.text import holds_name, name_key
from notegrove.providers.embedder import Vector
from notegrove.runtime.tenant import Tenant


async def save(
    tenant: Tenant, tx: Transaction, cast: Cast, found: list[Fact], vectors: Mapping[str, Vector], reader: str
) -> None:
    schema, note = tenant.schema, cast.note
    types = {end.name: end.type for fact in found for end in (fact.source, fact.target)}
    merges = [
        merge for merge in cast.merges.values() if merge.stated or types.keys() & {merge.alias, merge.into}
    ]
    types |= {name: merge.type for merge in merges if merge.stated for name in (merge.alias, merge.into)}
    borrowed = [
        name for name in types if name != (note.speaker or USER) and not holds_name(note.content, name)
    ]
    lenders = await reading.named_in(tx, [*map(name_key, borrowed)])
    evidence = {
        at: Evidence(
            fact.quote, reader, fact.confidence, fact.stance, fact.since, _sources(fact, note, lenders)
        )
        for at, fact in enumerate(found)
    }
    statement = Statement(
        [NewEntity(name=name, type=kind and schema.entities.find(kind)) for name, kind in types.items()],
        [NewRelation(source=fact.source.name, type=fact.relation, target=fact.target.name) for fact in found],
        generated=True,
        evidence=evidence,
    )
    writer = await StatementWriter.open(tx, schema, [statement])
    writer.enter(note.id, note.time, statement)
    if note.repeated_at:
        undated = {at: replace(each, since=None) for at, each in evidence.items()}
        writer.enter(note.id, note.repeated_at, replace(statement, evidence=undated))
    await writer.save(vectors)
    touched = Touched(schema)
    for merge in merges:
        await merge_read(
            tx, name_key(merge.alias), name_key(merge.into), note.id if merge.stated else None, touched
        )
    await facts.rebuild(tx, touched)
    sources = {*lenders.values(), *(source for each in evidence.values() for source in each.sources)}
    sources |= {
        end.note_id
        for p in cast.proposals
        if p.relation == SAME_AS
        for end in (p.source, p.target)
        if end and end.note_id
    }
    await enrichment.record_lineage(tx, ((note.id, source) for source in sources - {note.id}))


def _sources(fact: Fact, note: StoredNote, lenders: Mapping[str, str]) -> tuple[str, ...]:
    """A name that stands in the note itself owes nothing to another."""
    borrowed = (
        end
        for end in (fact.source, fact.target)
        if end.name != note.speaker and not holds_name(fact.quote, end.name)
    )
    sources = {
        source for end in borrowed for source in (*end.sources, lenders.get(name_key(end.name), note.id))
    }
    return tuple(sorted(sources - {note.id}))
