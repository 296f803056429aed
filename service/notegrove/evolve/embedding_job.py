"""The job that gives the rest of a long note its vectors."""

from notegrove.contract.errors import ModelRefused
from notegrove.domain.indexing import spoken
from notegrove.graph import enrichment, jobs, notes
from notegrove.graph.database import Transaction
from notegrove.graph.jobs import Held, Kind
from notegrove.graph.vectors import set_in_notes
from notegrove.runtime.tenant import Tenant

PARTS_PER_COMMIT = 128


async def embed(tenant: Tenant, held: list[Held]) -> None:
    """Some parts at a time, so that others get their turn."""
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
