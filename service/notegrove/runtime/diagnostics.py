"""Tries each thing that the service depends on, and says what to do about those that fail."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from datetime import timedelta

from pydantic import BaseModel

from notegrove.contract.diagnostics import Check, Diagnostics
from notegrove.contract.errors import NotegroveError
from notegrove.contract.notes import Usage
from notegrove.graph import jobs, store
from notegrove.providers.chat import Prompt
from notegrove.providers.reader import ModelMissing
from notegrove.runtime.tenant import Tenant

SECONDS_PER_CHECK = 45
# With no job running, one that has been due this long shows that no worker is there.
OVERDUE = timedelta(minutes=2)
JOBS_INSPECTED = 200


class _Failed(NotegroveError):
    pass


class _Ready(BaseModel):
    ready: bool


async def diagnose(tenant: Tenant) -> Diagnostics:
    results = await asyncio.gather(*(_run(name, check, tenant) for name, (check, _) in _CHECKS.items()))
    advice = [_CHECKS[result.name][1] for result in results if not result.passed]
    return Diagnostics(status="failing" if advice else "ok", checks=results, recommendations=advice)


async def _run(name: str, check: Callable[[Tenant], Awaitable[str]], tenant: Tenant) -> Check:
    try:
        async with asyncio.timeout(SECONDS_PER_CHECK):
            return Check(name=name, passed=True, message=await check(tenant))
    except NotegroveError as error:
        return Check(name=name, passed=False, message=str(error))
    except TimeoutError:
        return Check(name=name, passed=False, message=f"no answer within {SECONDS_PER_CHECK} seconds")


async def _database(tenant: Tenant) -> str:
    record = await store.read(tenant.engine.database)
    return f"Neo4j {record.get('neo4j_version')} answers; the store has format {record.get('format')}"


async def _indexes(tenant: Tenant) -> str:
    if broken := await store.unusable_indexes(tenant.engine.database, tenant.space.record.slot):
        raise _Failed(f"missing or not online: {', '.join(broken)}")
    return "all are online"


async def _embedder(tenant: Tenant) -> str:
    return f"{tenant.space.record.model} gives {len(await tenant.space.embed_query('a test'))} dimensions"


async def _reranker(tenant: Tenant) -> str:
    if tenant.engine.reranker is None:
        return "none is configured, so deep mode is the same as fast"
    if tenant.engine.reranker.is_being_fetched:
        return f"{tenant.engine.reranker.model} is being fetched; until then deep searches go without it"
    await tenant.engine.reranker.score("a test", ["one text", "another"])
    return f"{tenant.engine.reranker.model} answers"


async def _fact_reader(tenant: Tenant) -> str:
    reader = tenant.engine.fact_reader
    try:
        return f"{reader.model} {reader.state}" if reader else "it is off"
    except ModelMissing as missing:
        raise _Failed(str(missing)) from None


async def _llm(tenant: Tenant) -> str:
    if tenant.engine.chat is None:
        return "none is configured, so every step takes its keyless form"
    if not await tenant.demand(
        Prompt('Reply with the JSON object {"ready": true}.', "Ready?", _Ready, 20), Usage()
    ):
        raise _Failed(f"{tenant.engine.chat.model} does not answer in JSON")
    return f"{tenant.engine.chat.model} answers"


async def _queue(tenant: Tenant) -> str:
    reader = tenant.reader
    counts = (await store.status(reader)).jobs
    if counts.failed:
        raise _Failed(f"{counts.failed} jobs have failed")
    waiting = await jobs.page(reader, "pending", "", JOBS_INSPECTED)
    if cause := next((job.error for job in waiting if job.error), None):
        raise _Failed(f"jobs have been put off: {cause}")
    if not counts.running and any(
        job.run_at and job.run_at < tenant.engine.clock() - OVERDUE for job in waiting
    ):
        raise _Failed(f"{counts.pending} jobs wait, and no worker has taken one")
    return f"{counts.pending} jobs wait and {counts.running} run"


async def _sources(tenant: Tenant) -> str:
    folders = tenant.engine.policies.sync_folders
    if unreadable := [str(folder) for folder in folders if not os.access(folder, os.R_OK)]:
        raise _Failed(f"cannot read {', '.join(unreadable)}")
    return f"{len(folders)} folders to sync can be read" if folders else "no folder is configured for sync"


_CHECKS = {
    "Database": (_database, "Check that Neo4j runs, and the NOTEGROVE_NEO4J_* settings."),
    "Indexes": (
        _indexes,
        "Drop any index that has failed, and restart the service, which creates the missing ones.",
    ),
    "Embedder": (
        _embedder,
        "Check the NOTEGROVE_EMBEDDING_* settings. Until then, search goes by words alone.",
    ),
    "Reranker": (_reranker, "Check the NOTEGROVE_RERANKER_* settings, or the network at the next start."),
    "Fact reader": (
        _fact_reader,
        "Check the network, or name a folder in NOTEGROVE_READER_BASE_MODEL. Its notes are read once it is there.",
    ),
    "LLM": (_llm, "Check the NOTEGROVE_LLM_* settings. Its jobs wait, and nothing is lost."),
    "Queue": (
        _queue,
        "GET /v1/jobs shows the causes and POST /v1/jobs/retry runs the jobs again. Is a worker running?",
    ),
    "Sources": (_sources, "Correct `sync_folders`, or let the service's user read them."),
}
