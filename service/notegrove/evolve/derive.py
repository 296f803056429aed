"""Stores the events and rules that the service makes, through the ordinary write path."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from notegrove.contract.notes import NewNote
from notegrove.domain.records import StoredNote
from notegrove.graph import notes, reflection
from notegrove.graph.database import Transaction
from notegrove.ingest.commit import commit
from notegrove.ingest.drafts import prepare
from notegrove.runtime.tenant import Tenant


@dataclass(frozen=True)
class Derived:
    note: NewNote
    sources: Sequence[StoredNote]
    """All that it was made from. It takes the time of the last."""
    by: str


async def store_derived(
    tenant: Tenant, made: Sequence[Derived], advance: Callable[[Transaction], Awaitable[bool]]
) -> int:
    """Commits with the move of a cursor, unless that or a source has changed. Returns how many were new."""
    # No time is stated, so that the same thing from another day merges with its original.
    sent = [(each.note, max(source.time for source in each.sources)) for each in made]
    batch = await prepare(tenant, sent)
    for draft, each in zip(batch.drafts, made, strict=True):
        draft.note.made_by, draft.note.recorded_at = each.by, tenant.engine.clock()
    sources = {source.id: source for each in made for source in each.sources}

    async def work(tx: Transaction) -> int:
        current = await notes.get_many(tx, sources)
        unchanged = all(
            key in current and current[key].stamp == source.stamp for key, source in sources.items()
        )
        if not unchanged or not await advance(tx) or not made:
            return 0
        results = await commit(tenant.engine, batch, made[0].by, tx)
        pairs = zip(results, made, strict=True)
        await reflection.cite(
            tx, [(result.id, source.id) for result, each in pairs if result.id for source in each.sources]
        )
        return sum(result.status == "stored" for result in results)

    stored = await tenant.write(work, create=False)
    tenant.engine.doorbell.ring()
    return stored
