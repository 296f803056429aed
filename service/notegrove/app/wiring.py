"""From settings to a ready engine, its worker and its timers."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial

from threadpoolctl import threadpool_limits

from notegrove.app.connecting import connect
from notegrove.app.intents import LEARN_SECONDS, IntentLearner
from notegrove.app.models import make_chat, make_embedder, make_fact_reader, make_reranker
from notegrove.app.spaces import Follower, open_space
from notegrove.app.timers import Timer, running_timers
from notegrove.app.worker import Handler, Worker
from notegrove.config.schema_file import load_schema
from notegrove.config.settings import Settings
from notegrove.contract.errors import Unavailable
from notegrove.contract.times import system_clock
from notegrove.curate.expiring import sweep
from notegrove.curate.reembedding import WATCH_SECONDS
from notegrove.domain.access import ADMIN
from notegrove.domain.policies import Policies
from notegrove.evolve import embedding_job, keyless_job, sessions
from notegrove.evolve.facts.job import read_facts
from notegrove.evolve.window.job import ask_about_window
from notegrove.graph import store
from notegrove.graph.jobs import Kind
from notegrove.local.server import LocalNeo4j
from notegrove.memory.admin import Admin
from notegrove.providers.embedder import Embedder
from notegrove.recall.hits import FLUSH_SECONDS, flush_hits
from notegrove.runtime.engine import Engine, LlmWindow
from notegrove.runtime.expiries import LOOK_SECONDS

SYNC_SECONDS = 60
PING_SECONDS = 5


@asynccontextmanager
async def open_engine(
    settings: Settings, starting: LocalNeo4j | None = None, embedder: Embedder | None = None
) -> AsyncIterator[Engine]:
    # After each of a search's small products, NumPy's other threads would spin on the cores that Neo4j needs.
    threadpool_limits(1, "blas")
    schema = load_schema(settings.schema_file)
    async with AsyncExitStack() as stack:
        database = connect(settings)
        stack.push_async_callback(database.aclose)
        # Our own Neo4j takes a while, so the models load meanwhile. Another's is checked first, to fail fast.
        if not starting:
            await store.migrate(database)
        embedder = embedder or await asyncio.to_thread(make_embedder, settings)
        reranker = await asyncio.to_thread(make_reranker, settings)
        chat, fact_reader = make_chat(settings), make_fact_reader(settings)
        for model in (reranker, chat, fact_reader):
            if model:
                stack.push_async_callback(model.close)
        if starting:
            await asyncio.to_thread(starting.wait_until_ready)
            await store.migrate(database)
        engine = Engine(
            database,
            schema,
            await open_space(database, embedder, settings),
            settings.decay,
            system_clock,
            chat=chat,
            reranker=reranker,
            rerank_seconds=settings.reranker_timeout_seconds,
            fact_reader=fact_reader,
            window=LlmWindow(settings.llm_window_notes, timedelta(seconds=settings.llm_window_seconds)),
            link_notes=settings.link_notes,
            evolve_notes=settings.evolve_notes,
            policies=Policies(
                settings.session_idle_minutes,
                settings.auto_sync,
                tuple(settings.sync_folders),
                settings.auto_reflect,
                settings.auto_reflect_interval_minutes,
                settings.rules_dir or settings.data_dir / "rules",
                settings.read_fusion,
                settings.mask_secrets,
            ),
        )
        stack.push_async_callback(lambda: engine.space.embedder.close())
        timers: list[Timer] = [
            (WATCH_SECONDS, Follower(engine, settings).follow),
            (LEARN_SECONDS, IntentLearner(engine, settings).learn),
        ]
        async with running_timers(timers):
            yield engine


def make_worker(engine: Engine, settings: Settings) -> Worker:
    handlers: dict[str, Handler] = {
        Kind.ENRICH: keyless_job.enrich,
        Kind.EMBED: embedding_job.embed,
        Kind.READ: read_facts,
        Kind.DESCRIBE: ask_about_window,
        Kind.EXTRACT: sessions.extract_job,
        Kind.REFLECT: sessions.reflect_job,
    }
    return Worker(engine, handlers, settings.job_lease_seconds, settings.llm_concurrency)


def make_timers(engine: Engine, neo4j: LocalNeo4j | None) -> list[Timer]:
    policies = engine.policies
    timers: list[Timer] = [
        (FLUSH_SECONDS, partial(flush_hits, engine)),
        (LOOK_SECONDS, partial(sweep, engine)),
        (min(30.0, 30 * policies.session_idle_minutes), partial(sessions.end_idle_sessions, engine)),
    ]
    if policies.auto_sync and policies.sync_folders:
        timers.append((SYNC_SECONDS, Admin(engine, replace(ADMIN, actor="auto_sync")).sync))
    if policies.auto_reflect:
        timers.append(
            (60 * policies.auto_reflect_interval_minutes, partial(sessions.reflect_everywhere, engine))
        )
    if neo4j:
        timers.append((PING_SECONDS, partial(_check_on, neo4j, engine)))
    return timers


async def _check_on(neo4j: LocalNeo4j, engine: Engine) -> None:
    try:
        await store.ping(engine.database)
    except Unavailable:
        neo4j.note_silence()
    else:
        neo4j.note_answer()
