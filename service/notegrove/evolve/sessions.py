"""When messages become events and events become rules: on request, as jobs, and by the clock."""

import time
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from notegrove.contract.errors import ModelUnavailable, NotFound
from notegrove.contract.sessions import Reflected, SessionEnded
from notegrove.contract.times import HORIZON
from notegrove.evolve.extract import extract_step
from notegrove.evolve.reflect import reflect_step
from notegrove.graph import jobs, reflection, store
from notegrove.graph.database import Transaction
from notegrove.graph.jobs import Held, Kind
from notegrove.runtime.engine import Engine
from notegrove.runtime.tenant import Tenant

# A caller waits this long for reflection. Jobs do the rest.
PATIENCE_SECONDS = 45
NAMESPACES_PER_ROUND = 100
# A namespace has one reflection job, whose subject is no note.
ALL_EVENTS = "*"


async def end_session(tenant: Tenant, session: str) -> SessionEnded:
    with suppress(NotFound):
        queued = await tenant.write(partial(_queue_extraction, HORIZON, session), create=False)
        return SessionEnded(queued=bool(queued))
    return SessionEnded(queued=False)


async def end_idle_sessions(engine: Engine) -> None:
    before = engine.clock() - timedelta(minutes=engine.policies.session_idle_minutes)
    for namespace in await reflection.namespaces_with_idle_sessions(
        engine.database, before, NAMESPACES_PER_ROUND
    ):
        with suppress(NotFound):
            await engine.database.write(namespace, partial(_queue_extraction, before, None), create=False)


async def _queue_extraction(before: datetime, session: str | None, tx: Transaction) -> int:
    ids = await reflection.close_sessions(tx, before, session)
    await jobs.enqueue(tx, Kind.EXTRACT, ids)
    return len(ids)


async def reflect_now(tenant: Tenant) -> Reflected:
    """Extracts from open sessions first."""
    reader, deadline, rules = tenant.reader, time.monotonic() + PATIENCE_SECONDS, 0
    with suppress(ModelUnavailable):
        while time.monotonic() < deadline:
            if sessions := await reflection.unread_sessions(reader, 1):
                await extract_step(tenant, sessions[0])
            elif (stored := await reflect_step(tenant)) is not None:
                rules += stored
            else:
                return Reflected(rules=rules, finished=True)

    async def leave_to_jobs(tx: Transaction) -> None:
        await _queue_extraction(HORIZON, None, tx)
        await jobs.enqueue(tx, Kind.REFLECT, [ALL_EVENTS], timedelta(seconds=1))

    await tenant.write(leave_to_jobs, create=False)
    return Reflected(rules=rules, finished=False)


async def reflect_everywhere(engine: Engine) -> None:
    async for namespace in store.every_namespace(engine.database):
        if (await reflection.new_events(engine.database.reader(namespace), 1))[1]:
            with suppress(NotFound):
                await engine.database.write(
                    namespace, lambda tx: jobs.enqueue(tx, Kind.REFLECT, [ALL_EVENTS]), create=False
                )


async def extract_job(tenant: Tenant, held: list[Held]) -> None:
    sessions = await reflection.unread_sessions(tenant.reader, 1, held[0].subject)
    if sessions:
        await extract_step(tenant, sessions[0])
    await _finish(tenant, held, again=bool(sessions))


async def reflect_job(tenant: Tenant, held: list[Held]) -> None:
    await _finish(tenant, held, again=await reflect_step(tenant) is not None)


async def _finish(tenant: Tenant, held: list[Held], again: bool) -> None:
    """A step commits with its cursor, so running one twice does no harm."""

    async def work(tx: Transaction) -> None:
        for job in await jobs.finish(tx, held):
            await jobs.enqueue(tx, Kind(job.kind), [job.subject] * again)

    await tenant.write(work, create=False)
