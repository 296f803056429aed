"""The write path: prepare outside the lock, then commit some hundred notes at a time under it."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from datetime import datetime, timedelta
from functools import partial
from itertools import accumulate, chain, islice

from notegrove.contract.errors import ModelUnavailable, TooLarge, Unavailable
from notegrove.contract.fields import ATTRIBUTES
from notegrove.contract.notes import NewNote, Problem, WriteResult, count_items
from notegrove.domain.budgets import within_budget
from notegrove.ingest.commit import commit
from notegrove.ingest.drafts import Batch, prepare
from notegrove.ingest.rules_file import refresh_rules_file
from notegrove.runtime.tenant import Tenant
from notegrove.runtime.traffic import Traffic

NOTES_PER_COMMIT = 100
# Packing a batch for Neo4j holds up the event loop, and with it every search.
WEIGHT_WHILE_SEARCHING = 4
CHARACTERS_PER_COMMIT = 500_000
# Entities, aliases and relations. Neo4j holds a whole transaction in its heap, which all tenants share.
ITEMS_PER_COMMIT = 1_000
# A request that weighs less than this share of a commit never waits for its turn, and may share its commit.
LIGHT = 0.1


async def write_notes(
    tenant: Tenant, sent: Sequence[NewNote], mask_secrets: bool = False
) -> list[WriteResult]:
    """A result for each note, in order. If an outage cuts the request short, the rest is refused."""
    masking = mask_secrets and tenant.engine.policies.mask_secrets
    if not sent:
        return []
    if any(total > LIGHT for total in accumulate(map(_weight, sent))):
        with tenant.engine.traffic.importing():
            return await _write(tenant, sent, masking, heavy=True)

    async def shared(requests: list[Sequence[NewNote]]) -> list[list[WriteResult]]:
        results = iter(await _write(tenant, list(chain(*requests)), masking, heavy=False))
        return [list(islice(results, len(request))) for request in requests]

    alike = tenant.namespace, tenant.actor, tenant.space.record.id, masking
    # They fit one commit even while searches go on, so an outage fails all of them or none.
    weight = WEIGHT_WHILE_SEARCHING * sum(map(_weight, sent))
    return await tenant.engine.small_writes.run(alike, sent, weight, shared)


async def _write(tenant: Tenant, sent: Sequence[NewNote], masking: bool, heavy: bool) -> list[WriteResult]:
    results: list[WriteResult] = []
    try:
        async with aclosing(_prepared(tenant, sent, heavy, masking)) as batches:
            async for batch in batches:
                async with tenant.engine.traffic.heavy_write(heavy):
                    results += await tenant.write(
                        partial(commit, tenant.engine, batch, tenant.actor, bulk=heavy)
                    )
                tenant.engine.doorbell.ring()
                if any(draft.note.expires_at for draft in batch.drafts):
                    tenant.engine.expiries.changed()
        if any(note.layer == "rule" or note.supersedes for note in sent):
            await refresh_rules_file(tenant)
    except (Unavailable, ModelUnavailable, TooLarge) as outage:
        if not results:
            raise
        refusal = WriteResult(id=None, status="refused", error=Problem(code=outage.code, message=str(outage)))
        results += [refusal] * (len(sent) - len(results))
    return results


async def _prepared(
    tenant: Tenant, sent: Sequence[NewNote], heavy: bool, masking: bool
) -> AsyncGenerator[Batch]:
    """The next group is embedded while the caller commits this one, unless searches need that core."""
    groups = _groups(sent, tenant.engine.clock(), tenant.engine.traffic)

    async def in_turn(group: list[tuple[NewNote, datetime]]) -> Batch:
        async with tenant.engine.traffic.heavy_write(heavy):
            return await prepare(tenant, group, masking)

    def start() -> asyncio.Task[Batch] | None:
        group = next(groups, None)
        return asyncio.create_task(in_turn(group)) if group else None

    upcoming = start()
    try:
        while upcoming:
            batch = await upcoming
            upcoming = None if tenant.engine.traffic.busy else start()
            yield batch
            upcoming = upcoming or start()
    finally:
        if upcoming:
            upcoming.cancel()


def _groups(
    sent: Sequence[NewNote], now: datetime, traffic: Traffic
) -> Iterator[list[tuple[NewNote, datetime]]]:
    # Notes that state no time still happen in the order sent.
    arrivals = ((note, now + timedelta(microseconds=position)) for position, note in enumerate(sent))
    return within_budget(
        arrivals, lambda pair: _weight(pair[0]) * (WEIGHT_WHILE_SEARCHING if traffic.busy else 1), 1.001
    )


def _weight(note: NewNote) -> float:
    """The share of a commit that it takes."""
    characters = len(note.content) + len(note.model_dump_json(include={*ATTRIBUTES}))
    return max(1 / NOTES_PER_COMMIT, characters / CHARACTERS_PER_COMMIT, count_items(note) / ITEMS_PER_COMMIT)
