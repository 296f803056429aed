"""The jobs that need a model. Each reads, asks, and commits only if what it read is unchanged."""

from collections.abc import Awaitable, Callable, Sequence

from notegrove.contract.errors import ModelRefused
from notegrove.domain.indexing import spoken
from notegrove.domain.records import Generated, StoredNote
from notegrove.evolve.describe import accept_description, description_prompt
from notegrove.evolve.evolve import LINKED_NOTES, accept_evolution, evolution_prompt, later_ones
from notegrove.evolve.link import NEAR, NEAR_NOTES, NEIGHBOURS_SHOWN, accept_links, link_prompt, neighbours
from notegrove.graph import audit, enrichment, jobs, notes
from notegrove.graph.database import Transaction
from notegrove.graph.jobs import Held, Kind
from notegrove.graph.vectors import set_in_notes
from notegrove.ingest.attributes import attribute_vector, regenerate, save_generated
from notegrove.ingest.retraction import GENERATED, Retraction
from notegrove.ingest.statements import StatementWriter
from notegrove.runtime.tenant import Tenant

PARTS_PER_COMMIT = 128


async def describe(tenant: Tenant, held: list[Held]) -> None:
    [job], reader, model = held, tenant.reader, tenant.engine.model_for_jobs()
    earlier_ids = (await enrichment.turns_before(reader, [job.subject])).get(job.subject, [])
    read = await notes.get_many(reader, [job.subject, *earlier_ids])
    note, before = read.get(job.subject), [read[other] for other in earlier_ids if other in read]
    proposed = note and await tenant.ask(description_prompt(note, before, tenant.schema))
    accepted = note and proposed and accept_description(proposed, note, before, model)
    vector = await attribute_vector(accepted[0], tenant.space) if accepted else None
    name_vectors = await tenant.space.embed_names(accepted[1].names() if accepted else ())

    async def save(tx: Transaction, current: StoredNote) -> None:
        if accepted:
            generated, statement = accepted
            retraction = Retraction(tenant.engine, tx)
            await retraction.statements([current.id], GENERATED)
            writer = await StatementWriter.open(tx, tenant.schema, [statement])
            mentions = list(writer.enter(current.id, current.time, statement).mentions.values())
            await writer.save(name_vectors)
            await retraction.finish()
            change = regenerate(
                current, generated.model_copy(update={"entities": mentions}), "describe", earlier_ids
            )
            await save_generated(tx, [change], {current.id: vector})
        if tenant.engine.link_notes:
            await jobs.enqueue(tx, Kind.LINK, [current.id])

    await commit_if_unchanged(tenant, job, note, before, save)


async def link(tenant: Tenant, held: list[Held]) -> None:
    [job], reader, model = held, tenant.reader, tenant.engine.model_for_jobs()
    record = tenant.space.record
    found = await enrichment.near_notes(
        reader, record.slot, [job.subject], 2 * NEAR_NOTES, record.scale.cosine(NEAR)
    )
    cosines = found.get(job.subject, {})
    read = await notes.get_many(reader, [job.subject, *cosines])
    note, near, links = read.get(job.subject), [], None
    if note:
        # A later note does its own linking, so each pair is asked about once.
        near = [n for n in neighbours(note, cosines, read, record.scale) if n.note.sequence < note.sequence][
            :NEIGHBOURS_SHOWN
        ]
        proposed = await tenant.ask(link_prompt(note, near, tenant.schema)) if near else None
        links = accept_links(proposed, note, near, tenant.schema, model) if proposed else None

    async def save(tx: Transaction, current: StoredNote) -> None:
        if links is not None:
            await enrichment.replace_links(tx, [current.id], links)
            await audit.record(tx, model, [("note.linked", [current.id, *(new.other.id for new in links)])])
            if tenant.engine.evolve_notes:
                await jobs.enqueue(tx, Kind.EVOLVE, [new.newer_and_older[1] for new in links])

    await commit_if_unchanged(tenant, job, note, [neighbour.note for neighbour in near], save)


async def evolve(tenant: Tenant, held: list[Held]) -> None:
    [job], reader, model = held, tenant.reader, tenant.engine.model_for_jobs()
    linked_ids = (await enrichment.linked(reader, [job.subject], 4 * LINKED_NOTES)).get(job.subject, [])
    read = await notes.get_many(reader, [job.subject, *linked_ids])
    note = read.get(job.subject)
    linked = later_ones(note, (read[other] for other in linked_ids if other in read)) if note else []
    linked_ids = [other.id for other in linked]
    evolved: Generated | None = None
    if note and linked and (proposed := await tenant.ask(evolution_prompt(note, linked))):
        evolved = accept_evolution(proposed, note, linked, model)
    vector = await attribute_vector(evolved, tenant.space) if evolved else None

    async def save(tx: Transaction, current: StoredNote) -> None:
        if evolved:
            await save_generated(
                tx, [regenerate(current, evolved, "evolve", linked_ids)], {current.id: vector}
            )

    await commit_if_unchanged(tenant, job, note, linked, save)


async def commit_if_unchanged(
    tenant: Tenant,
    job: Held,
    note: StoredNote | None,
    sources: Sequence[StoredNote],
    save: Callable[[Transaction, StoredNote], Awaitable[None]],
) -> None:
    """If the note or a source has changed since it was read, the job is queued again instead."""

    async def work(tx: Transaction) -> None:
        if not await jobs.finish(tx, [job]) or note is None:
            return
        current = await notes.get_many(tx, [note.id, *(source.id for source in sources)])
        unchanged = all(
            read.id in current and current[read.id].stamp == read.stamp for read in (note, *sources)
        )
        if (
            unchanged
            and current[note.id].version == note.version
            and current[note.id].generated == note.generated
        ):
            await save(tx, current[note.id])
        elif note.id in current:
            await jobs.enqueue(tx, Kind(job.kind), [note.id])

    await tenant.write(work, create=False)


async def embed(tenant: Tenant, held: list[Held]) -> None:
    """Gives the rest of a long note its vectors, some parts at a time, so that others get their turn."""
    [job], reader, space = held, tenant.reader, tenant.space
    note = (await notes.get_many(reader, [job.subject])).get(job.subject)
    spans = await enrichment.parts_without_vectors(reader, space.record.slot, job.subject, PARTS_PER_COMMIT)
    results = await space.embed(
        [spoken(note.speaker, note.content[start:end]) for start, end in spans] if note else []
    )
    vectors = {
        (job.subject, span[0]): result
        for span, result in zip(spans, results, strict=False)
        if not isinstance(result, ModelRefused)
    }

    async def work(tx: Transaction) -> None:
        # An edit of the text takes the lease away.
        if await jobs.finish(tx, held):
            await set_in_notes(tx, vectors)
            if vectors and len(spans) == PARTS_PER_COMMIT:
                await jobs.enqueue(tx, Kind.EMBED, [job.subject])

    await tenant.write(work, create=False)
