"""Claims jobs and runs the handlers that it is given."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from notegrove.contract.errors import ModelUnavailable, NotFound, Unavailable
from notegrove.graph import jobs
from notegrove.graph.database import Transaction
from notegrove.graph.jobs import Held, Lane
from notegrove.providers.reader import ModelMissing
from notegrove.runtime import metrics
from notegrove.runtime.engine import Engine
from notegrove.runtime.tenant import Tenant

log = logging.getLogger(__name__)

Handler = Callable[[Tenant, list[Held]], Awaitable[None]]
"""Does the jobs of one kind in one namespace, and finishes them in the transaction that saves their results."""

# How many jobs a worker takes at once: as a rule, and while searches go on.
BATCHES = {Lane.QUICK: (500, 20), Lane.EMBED: (1, 1), Lane.READ: (16, 16), Lane.BACKLOG: (64, 16)}
POLL_SECONDS = 1.0
# After being woken, a worker waits this long, so that writes in quick succession share a batch.
GATHER_SECONDS = 0.1
# While requests queue or an import is being stored, a lane does one batch in this time.
LONGEST_DEFERRAL_SECONDS = 20
MOST_ATTEMPTS = 5
# Crashes use up attempts too, but they are rarely the job's fault.
MOST_CLAIMS = 20
LONGEST_DELAY_SECONDS = 60
# At a stop, jobs in hand get this long to finish. The others are handed back.
FINISH_SECONDS = 10


class Worker:
    def __init__(
        self, engine: Engine, handlers: Mapping[str, Handler], lease_seconds: float, model_calls: int
    ) -> None:
        self._engine = engine
        self._handlers = handlers
        self._lease = timedelta(seconds=lease_seconds)
        self._lanes = [Lane.QUICK, Lane.EMBED] + [Lane.MODEL] * model_calls + [Lane.READ, Lane.BACKLOG]
        self._stopping = False
        self._last_served = dict.fromkeys(Lane, "")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self._serve(lane)) for lane in self._lanes]
        preparing = asyncio.create_task(self._prepare_reader())
        try:
            yield
        finally:
            preparing.cancel()
            self._stopping = True
            self._engine.doorbell.ring()
            await asyncio.wait(tasks, timeout=FINISH_SECONDS)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _prepare_reader(self) -> None:
        """Tries until the model is there, and then revives the jobs that failed for want of it."""
        while reader := self._engine.fact_reader:
            with suppress(ModelMissing, Unavailable):
                await reader.prepare()
                await jobs.revive_reading(self._engine.database, self._engine.clock())
                return
            await asyncio.sleep(LONGEST_DELAY_SECONDS)

    async def _serve(self, lane: Lane) -> None:
        with self._engine.doorbell.listening() as rung:
            while not self._stopping:
                await self._lull(lane)
                rung.clear()
                try:
                    async with self._engine.traffic.giving_way():
                        if await self._work_once(lane):
                            continue
                except Unavailable:
                    pass  # leases run out, and the jobs are taken up again when Neo4j is back
                except Exception:
                    log.exception("A worker failed outside any job")
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS):
                        await rung.wait()
                    await asyncio.sleep(GATHER_SECONDS)

    async def _lull(self, lane: Lane) -> None:
        """An import is stored before its jobs begin, so that all of it can be found sooner."""
        deadline = time.monotonic() + LONGEST_DEFERRAL_SECONDS
        traffic, waits_for_imports = self._engine.traffic, lane in (Lane.QUICK, Lane.BACKLOG)
        while not self._stopping and time.monotonic() < deadline:
            if not (traffic.turns.is_crowded or (waits_for_imports and traffic.is_importing)):
                return
            await asyncio.sleep(GATHER_SECONDS)

    async def _work_once(self, lane: Lane) -> bool:
        """Does one batch of the next namespace in turn. False if nothing is due."""
        engine = self._engine
        namespace = await jobs.next_namespace(engine.database, lane, self._last_served[lane], engine.clock())
        if namespace is None:
            return False
        self._last_served[lane] = namespace
        limit, early = (
            (engine.window.notes, engine.window.wait)
            if lane is Lane.MODEL
            else (BATCHES[lane][engine.traffic.busy], timedelta())
        )
        with suppress(NotFound):  # the namespace was erased meanwhile
            held = await engine.database.write(
                namespace, lambda tx: jobs.claim(tx, lane, limit, self._lease, early), create=False
            )
            async with self._holding(namespace, held):
                for group in _groups(held):
                    await self._run(namespace, group)
            if held:
                engine.doorbell.ring()
        return True

    async def _run(self, namespace: str, held: list[Held]) -> None:
        first = held[0]
        if first.attempts > MOST_CLAIMS:
            await self._write(namespace, lambda tx: jobs.fail(tx, held, None, "its workers kept dying"))
            return
        try:
            await self._handlers[first.kind](Tenant(self._engine.snapshot(), namespace, "worker"), held)
            metrics.JOBS.labels(first.kind, "done").inc(len(held))
        except ModelUnavailable as outage:
            metrics.JOBS.labels(first.kind, "put_off").inc(len(held))
            delay, reason = (
                max(_backoff(first.postponed), timedelta(seconds=outage.retry_after_seconds or 0)),
                outage.brief,
            )
            await self._write(namespace, lambda tx: jobs.put_off(tx, held, delay, reason))
            # The next job would meet the same outage.
            await asyncio.sleep(min(outage.retry_after_seconds or POLL_SECONDS, self._lease.total_seconds()))
        except ModelMissing as missing:
            reason = str(missing)
            await self._write(namespace, lambda tx: jobs.fail(tx, held, None, reason))
        except (Unavailable, NotFound):
            raise
        except Exception as error:
            metrics.JOBS.labels(first.kind, "failed").inc(len(held))
            # A job's id holds its note's, which a user may have chosen.
            log.exception("A job of the kind %s failed", first.kind)
            # An exception's message may quote a note, so only its kind is kept.
            reason = f"{type(error).__name__}; the service's log has the details"
            retry_in = _backoff(first.attempts - 1) if first.attempts < MOST_ATTEMPTS else None
            await self._write(namespace, lambda tx: jobs.fail(tx, held, retry_in, reason))

    @asynccontextmanager
    async def _holding(self, namespace: str, held: list[Held]) -> AsyncIterator[None]:
        """Renews the leases, and hands the jobs back if the worker is stopped."""

        async def renew() -> None:
            while True:
                await asyncio.sleep(self._lease.total_seconds() / 3)
                with suppress(Unavailable):
                    await self._write(namespace, lambda tx: jobs.extend(tx, held, self._lease))

        renewing = asyncio.create_task(renew())
        try:
            yield
        except asyncio.CancelledError:
            with suppress(Unavailable):
                await self._write(namespace, lambda tx: jobs.put_off(tx, held, timedelta(), None))
            raise
        finally:
            renewing.cancel()

    async def _write(self, namespace: str, work: Callable[[Transaction], Awaitable[None]]) -> None:
        with suppress(NotFound):
            await self._engine.database.write(namespace, work, create=False)


def _groups(held: list[Held]) -> list[list[Held]]:
    """By kind. A job that has gone wrong twice runs alone, so that it takes no others down."""
    groups = defaultdict(list)
    for job in held:
        groups[job.kind if job.attempts <= 2 else job.id].append(job)
    return list(groups.values())


def _backoff(earlier_tries: int) -> timedelta:
    return timedelta(seconds=min(LONGEST_DELAY_SECONDS, 2 ** min(earlier_tries, 10)))
