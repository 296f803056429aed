"""The job that describes, links and evolves a batch of notes with no model."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from notegrove.contract.errors import ModelUnavailable
from notegrove.contract.notes import NewEntity
from notegrove.domain.records import KEYLESS, StoredNote
from notegrove.evolve.describe import describe_keyless
from notegrove.evolve.evolve import LINKED_NOTES, evolve_keyless
from notegrove.evolve.link import NEAR, NEAR_NOTES, Topics, link_keyless, neighbours
from notegrove.graph import enrichment, entities, jobs, notes
from notegrove.graph.database import Transaction
from notegrove.graph.jobs import Held
from notegrove.graph.revisions import Change
from notegrove.ingest.attributes import regenerate, save_generated
from notegrove.ingest.statements import Statement, StatementWriter
from notegrove.language.keywords import Gist, read_gist
from notegrove.language.text import name_key
from notegrove.providers.embedder import Vector
from notegrove.runtime.tenant import Tenant


@dataclass(frozen=True)
class _Survey:
    """The slow part, done before the lock is taken. An edit meanwhile takes the job's lease away."""

    gists: dict[str, Gist]
    cosines: dict[str, dict[str, float]]
    name_vectors: dict[str, Vector]
    new: set[str]
    """The notes that were never enriched, and so have no links to replace."""


async def enrich(tenant: Tenant, held: list[Held]) -> None:
    by_id = {job.subject: job for job in held}
    groups = await notes.in_light_groups(tenant.reader, list(by_id)) if len(held) > 1 else []
    for ids in groups[:-1]:
        await _enrich_together(tenant, [by_id.pop(note_id) for note_id in ids])
    # The last group, and the jobs whose notes are gone.
    await _enrich_together(tenant, list(by_id.values()))


async def _enrich_together(tenant: Tenant, held: list[Held]) -> None:
    survey = await _survey(tenant, [job.subject for job in held])

    async def work(tx: Transaction) -> None:
        ids = [job.subject for job in await jobs.finish(tx, held) if job.subject in survey.gists]
        before = await enrichment.turns_before(tx, ids)
        around = [
            other for note_id in ids for other in (*before[note_id][-1:], *survey.cosines.get(note_id, ()))
        ]
        current = await notes.get_many(tx, [*ids, *around])
        topics = Topics()
        for note_id in ids:
            topics.of(current[note_id], survey.gists[note_id].keywords)
        changes = await _describe(tenant, tx, ids, before, current, survey)
        current |= {change.after.id: change.after for change in changes}
        if tenant.engine.link_notes:
            linked_to = await _link(tenant, tx, ids, current, topics, survey)
            if tenant.engine.evolve_notes:
                changes += await _evolve(tx, linked_to, current, topics)
        await save_generated(tx, changes)
        if tenant.engine.chat:
            await jobs.gather(tx, ids, tenant.engine.window.notes, tenant.engine.window.wait)

    await tenant.write(work, create=False)


async def _survey(tenant: Tenant, ids: list[str]) -> _Survey:
    reader, space = tenant.reader, tenant.space
    least_cosine, sought = space.record.scale.cosine(NEAR), ids if tenant.engine.link_notes else []
    # Neo4j looks for neighbours while this process reads.
    cosines, (found, gists, vectors) = await asyncio.gather(
        enrichment.near_notes(reader, space.record.slot, sought, NEAR_NOTES, least_cosine), _read(tenant, ids)
    )
    new = {note.id for note in found.values() if note.version == 1 and note.generated.by is None}
    return _Survey(gists, cosines, vectors, new)


async def _read(
    tenant: Tenant, ids: list[str]
) -> tuple[dict[str, StoredNote], dict[str, Gist], dict[str, Vector]]:
    found = await notes.get_many(tenant.reader, ids)
    gists = await asyncio.to_thread(lambda: {note.id: read_gist(note.content) for note in found.values()})
    names = [name for gist in gists.values() for name in gist.names]
    known = await entities.get_many(tenant.reader, map(name_key, names))
    try:
        vectors = await tenant.space.embed_names(name for name in names if name_key(name) not in known)
    except ModelUnavailable:
        vectors = {}  # such a name is only left out of suggestions
    return found, gists, vectors


async def _describe(
    tenant: Tenant,
    tx: Transaction,
    ids: Sequence[str],
    before: Mapping[str, list[str]],
    current: Mapping[str, StoredNote],
    survey: _Survey,
) -> list[Change]:
    gists = {note_id: survey.gists[note_id] for note_id in ids if current[note_id].generated.by is None}
    known = await entities.get_many(
        tx, (name_key(name) for gist in gists.values() for name in (*gist.names, *gist.maybe_names))
    )
    # A lower-case word is a name only if a user has said so.
    supplied = {key for key, entity in known.items() if not entity.generated}
    capitalised = known.keys() | {name_key(name) for gist in gists.values() for name in gist.names}
    writer = StatementWriter(tx, tenant.schema, known)
    changes = []
    for note_id, gist in gists.items():
        note = current[note_id]
        previous = current[before[note_id][-1]] if before[note_id] else None
        keys = supplied | {
            key for name in gist.maybe_names if not name.islower() and (key := name_key(name)) in capitalised
        }
        generated = describe_keyless(note, gist, previous, keys)
        writer.enter(
            note.id,
            note.time,
            Statement([NewEntity(name=m.name) for m in generated.entities], generated=True),
        )
        changes.append(regenerate(note, generated, "describe"))
    await writer.save(survey.name_vectors)
    return changes


async def _link(
    tenant: Tenant,
    tx: Transaction,
    ids: Sequence[str],
    current: Mapping[str, StoredNote],
    topics: Topics,
    survey: _Survey,
) -> set[str]:
    """Returns the notes that gained a link from a later note."""
    links = []
    for note_id in ids:
        near = neighbours(
            current[note_id], survey.cosines.get(note_id, {}), current, tenant.space.record.scale
        )
        links += link_keyless(current[note_id], near, topics, tenant.schema)
    await enrichment.replace_links(tx, set(ids) - survey.new, links)
    return {link.newer_and_older[1] for link in links}


async def _evolve(
    tx: Transaction, ids: set[str], current: dict[str, StoredNote], topics: Topics
) -> list[Change]:
    # What a model wrote is left to a model.
    linked = await enrichment.linked(
        tx, [note_id for note_id in ids if current[note_id].generated.by == KEYLESS], LINKED_NOTES
    )
    current |= await notes.get_many(
        tx, {other for others in linked.values() for other in others} - current.keys()
    )
    return [
        regenerate(current[note_id], evolved, "evolve", others)
        for note_id, others in linked.items()
        if (evolved := evolve_keyless(current[note_id], [current[other] for other in others], topics))
    ]
