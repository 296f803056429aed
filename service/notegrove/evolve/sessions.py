"""When messages become events and events become rules: on request, as jobs, and by the clock."""

import time
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from notegrove.contract.errors import ModelUnavailable, NotFound
from notegrove.contract.times import HORIZON
from notegrove.evolve.extract import extract_step
from notegrove.evolve.reflect import reflect_step
from notegrove.graph import jobs, reflection, store
from notegrove.graph.database import Transaction
from notegrove.graph.jobs import Held, Kind
from notegrove.runtime.engine import Engine

# A caller waits this long for reflection. Jobs do the rest.
PATIENCE_SECONDS = 45
NAMESPACES_PER_ROUND = 100
# A namespace has one reflection job, whose subject is no note.
ALL_EVENTS = "*"


async def end_session(engine: Engine, namespace: str, session: str) -> int:
    """Returns how many sessions were queued for extraction: one, or none if there is nothing new."""
    with suppress(NotFound):
        return await engine.database.write(
            namespace, partial(_queue_extraction, HORIZON, session), create=False
        )
    return 0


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


async def reflect_now(engine: Engine, namespace: str) -> tuple[int, bool]:
    """Extracts from open sessions first. Returns how many rules were new, and whether all was done."""
    reader, deadline, rules = engine.database.reader(namespace), time.monotonic() + PATIENCE_SECONDS, 0
    with suppress(ModelUnavailable):
        while time.monotonic() < deadline:
            if sessions := await reflection.unread_sessions(reader, 1):
                await extract_step(engine, namespace, sessions[0])
            elif (stored := await reflect_step(engine, namespace)) is not None:
                rules += stored
            else:
                return rules, True

    async def leave_to_jobs(tx: Transaction) -> None:
        await _queue_extraction(HORIZON, None, tx)
        await jobs.enqueue(tx, Kind.REFLECT, [ALL_EVENTS], timedelta(seconds=1))

    await engine.database.write(namespace, leave_to_jobs, create=False)
    return rules, False


async def reflect_everywhere(engine: Engine) -> None:
    async for namespace in store.every_namespace(engine.database):
        if (await reflection.new_events(engine.database.reader(namespace), 1))[1]:
            with suppress(NotFound):
                await engine.database.write(
                    namespace, lambda tx: jobs.enqueue(tx, Kind.REFLECT, [ALL_EVENTS]), create=False
                )


async def extract_job(engine: Engine, namespace: str, held: list[Held]) -> None:
    sessions = await reflection.unread_sessions(engine.database.reader(namespace), 1, held[0].subject)
    if sessions:
        await extract_step(engine, namespace, sessions[0])
    await _finish(engine, namespace, held, again=bool(sessions))


async def reflect_job(engine: Engine, namespace: str, held: list[Held]) -> None:
    await _finish(engine, namespace, held, again=await reflect_step(engine, namespace) is not None)


async def _finish(engine: Engine, namespace: str, held: list[Held], again: bool) -> None:
    """A step commits with its cursor, so running one twice does no harm."""

    async def work(tx: Transaction) -> None:
        for job in await jobs.finish(tx, held):
            await jobs.enqueue(tx, Kind(job.kind), [job.subject] * again)

    await engine.database.write(namespace, work, create=False)
