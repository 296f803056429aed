"""The write path: prepare outside the lock, then commit some hundred notes at a time under it."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from datetime import datetime, timedelta
from functools import partial

from notegrove.contract.errors import ModelUnavailable, Unavailable
from notegrove.contract.notes import NewNote, Problem, WriteResult
from notegrove.ingest.commit import commit
from notegrove.ingest.drafts import Batch, prepare
from notegrove.ingest.rules_file import refresh_rules_file
from notegrove.runtime.tenant import Tenant
from notegrove.runtime.traffic import Traffic

NOTES_PER_COMMIT = 100
# Packing a batch for Neo4j holds up the event loop, and with it every search.
NOTES_WHILE_SEARCHING = 25
CHARACTERS_PER_COMMIT = 500_000


async def write_notes(tenant: Tenant, sent: Sequence[NewNote]) -> list[WriteResult]:
    """A result for each note, in order. If an outage cuts the request short, the rest is refused."""
    results: list[WriteResult] = []
    try:
        async with aclosing(_prepared(tenant, sent)) as batches:
            async for batch in batches:
                results += await tenant.write(partial(commit, tenant.engine, batch, tenant.actor))
                tenant.engine.doorbell.ring()
        if any(note.layer == "rule" or note.supersedes for note in sent):
            await refresh_rules_file(tenant)
    except (Unavailable, ModelUnavailable) as outage:
        if not results:
            raise
        refusal = WriteResult(id=None, status="refused", error=Problem(code=outage.code, message=str(outage)))
        results += [refusal] * (len(sent) - len(results))
    return results


async def _prepared(tenant: Tenant, sent: Sequence[NewNote]) -> AsyncGenerator[Batch]:
    """The next group is embedded while the caller commits this one, unless searches need that core."""
    groups = _groups(sent, tenant.engine.clock(), tenant.engine.traffic)

    def start() -> asyncio.Task[Batch] | None:
        group = next(groups, None)
        return asyncio.create_task(prepare(tenant, group)) if group else None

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
    group: list[tuple[NewNote, datetime]] = []
    characters = 0
    for position, note in enumerate(sent):
        # Notes that state no time still happen in the order sent.
        group.append((note, now + timedelta(microseconds=position)))
        characters += len(note.content)
        if (
            len(group) >= (NOTES_WHILE_SEARCHING if traffic.busy else NOTES_PER_COMMIT)
            or characters >= CHARACTERS_PER_COMMIT
        ):
            yield group
            group, characters = [], 0
    if group:
        yield group
