"""Wiring: from settings to a ready engine."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial
from importlib.util import find_spec

import numpy as np

from notegrove.config import Settings
from notegrove.core.errors import ModelRefused, ModelUnavailable, StartupError
from notegrove.core.habits import Habits
from notegrove.core.scale import PROBES, measure_scale
from notegrove.core.times import Clock, system_clock
from notegrove.curate.sync import sync_folders
from notegrove.engine import Engine, VectorSpace
from notegrove.evolve import keyless_job, layers, model_jobs
from notegrove.formats.schema_file import load_schema
from notegrove.graph import store
from notegrove.graph.database import Database
from notegrove.graph.jobs import Kind
from notegrove.graph.store import EmbedderRecord
from notegrove.local.lock import lock_data_dir
from notegrove.local.login import Login, read_login
from notegrove.local.server import LocalNeo4j
from notegrove.providers.chat import Chat
from notegrove.providers.embedder import DEFAULT_EMBEDDER, Embedder, required
from notegrove.providers.reranker import DEFAULT_RERANKER, Reranker
from notegrove.recall.hits import FLUSH_SECONDS, flush_hits
from notegrove.timers import Timer
from notegrove.worker import Handler, Worker

MOST_DIMENSIONS = 4096
SYNC_SECONDS = 60


@contextmanager
def own_neo4j(settings: Settings) -> Iterator[tuple[Settings, LocalNeo4j | None]]:
    """Launches Neo4j unless the settings name one, and gives settings that lead to it."""
    if settings.neo4j_uri:
        yield settings, None
        return
    with lock_data_dir(settings.data_dir):
        server = LocalNeo4j(
            settings.data_dir,
            settings.cache_dir,
            maven_mirror=settings.maven_mirror,
            heap=settings.neo4j_heap,
            page_cache=settings.neo4j_page_cache,
            java_options=settings.neo4j_java_options.split(),
        )
        try:
            yield _with_login(settings, server.launch()), server
        finally:
            server.stop()


def running_neo4j(settings: Settings) -> Settings:
    """Settings that lead to the configured Neo4j, or to the one that a service runs in the data directory."""
    if settings.neo4j_uri:
        return settings
    if login := read_login(settings.data_dir):
        return _with_login(settings, login)
    raise StartupError(
        f"No Neo4j has run in {settings.data_dir}. Start `notegrove serve`, or set NOTEGROVE_NEO4J_URI."
    )


def _with_login(settings: Settings, login: Login) -> Settings:
    address = {"neo4j_uri": login.uri, "neo4j_user": login.user, "neo4j_password": login.password}
    return settings.model_copy(update={**address, "neo4j_database": "neo4j"})


@asynccontextmanager
async def open_engine(
    settings: Settings, starting: LocalNeo4j | None = None, clock: Clock = system_clock
) -> AsyncIterator[Engine]:
    schema = load_schema(settings.schema_file)
    async with AsyncExitStack() as stack:
        database = Database(
            settings.neo4j_uri or "",
            settings.neo4j_user,
            settings.neo4j_password or "",
            settings.neo4j_database,
            clock,
        )
        stack.push_async_callback(database.close)
        # Our own Neo4j takes a while, so the models load meanwhile. Another's is checked first, to fail fast.
        if not starting:
            await store.migrate(database)
        embedder = await asyncio.to_thread(make_embedder, settings)
        reranker = await asyncio.to_thread(make_reranker, settings)
        chat = make_chat(settings)
        stack.push_async_callback(embedder.close)
        for model in (reranker, chat):
            if model:
                stack.push_async_callback(model.close)
        if starting:
            await asyncio.to_thread(starting.wait_until_ready)
            await store.migrate(database)
        yield Engine(
            database,
            schema,
            await _vector_space(database, embedder, settings),
            settings.decay,
            clock,
            chat=chat,
            reranker=reranker,
            rerank_seconds=settings.reranker_deadline_seconds,
            link_notes=settings.link_notes,
            evolve_notes=settings.evolve_notes,
            habits=Habits(
                settings.session_idle_minutes,
                settings.auto_sync,
                tuple(settings.sync_folders),
                settings.auto_reflect,
                settings.auto_reflect_interval_minutes,
                settings.rules_dir or settings.data_dir / "rules",
                settings.read_fusion,
            ),
        )


def make_worker(engine: Engine, settings: Settings) -> Worker:
    handlers: dict[str, Handler] = {
        Kind.ENRICH: keyless_job.enrich,
        Kind.EMBED: model_jobs.embed,
        Kind.DESCRIBE: model_jobs.describe,
        Kind.LINK: model_jobs.link,
        Kind.EVOLVE: model_jobs.evolve,
        Kind.EXTRACT: layers.extract_job,
        Kind.REFLECT: layers.reflect_job,
    }
    return Worker(engine, handlers, settings.job_lease_seconds, settings.llm_concurrency)


def make_timers(engine: Engine) -> list[Timer]:
    habits = engine.habits
    timers: list[Timer] = [
        (FLUSH_SECONDS, partial(flush_hits, engine)),
        (min(30.0, 30 * habits.session_idle_minutes), partial(layers.end_idle_sessions, engine)),
    ]
    if habits.auto_sync and habits.sync_folders:
        timers.append((SYNC_SECONDS, partial(sync_folders, engine, "auto_sync")))
    if habits.auto_reflect:
        timers.append((60 * habits.auto_reflect_interval_minutes, partial(layers.reflect_everywhere, engine)))
    return timers


def make_chat(settings: Settings) -> Chat | None:
    if not (settings.llm_base_url and settings.llm_model):
        return None
    from notegrove.providers.endpoint import Endpoint
    from notegrove.providers.hosted_chat import HostedChat

    return HostedChat(
        Endpoint(
            "LLM",
            settings.llm_base_url,
            settings.llm_model,
            settings.llm_api_key,
            settings.llm_timeout_seconds,
            attempts=2,
        )
    )


def make_reranker(settings: Settings) -> Reranker | None:
    model = settings.reranker_model or DEFAULT_RERANKER
    if settings.reranker_base_url:
        from notegrove.providers.endpoint import Endpoint
        from notegrove.providers.hosted_reranker import HostedReranker

        return HostedReranker(
            Endpoint(
                "RERANKER",
                settings.reranker_base_url,
                model,
                settings.reranker_api_key,
                settings.reranker_deadline_seconds,
                attempts=2,
            )
        )
    if model.lower() == "none" or not find_spec("onnxruntime"):
        return None
    from notegrove.providers.local_reranker import LocalReranker

    return LocalReranker(model, settings.cache_dir)


def make_embedder(settings: Settings) -> Embedder:
    # Each adapter takes a second or so to import, and only one is needed.
    model = settings.embedding_model or DEFAULT_EMBEDDER
    if not settings.embedding_base_url:
        if not find_spec("onnxruntime"):
            raise StartupError(
                "Local models do not run on this platform. "
                "Set NOTEGROVE_EMBEDDING_BASE_URL and NOTEGROVE_EMBEDDING_MODEL to use a hosted one."
            )
        from notegrove.providers.local_embedder import LocalEmbedder

        return LocalEmbedder(model, settings.cache_dir)
    from notegrove.providers.endpoint import Endpoint
    from notegrove.providers.hosted_embedder import HostedEmbedder

    endpoint = Endpoint(
        "EMBEDDING",
        settings.embedding_base_url,
        model,
        settings.embedding_api_key,
        settings.embedding_timeout_seconds,
        settings.embedding_attempts,
    )
    return HostedEmbedder(endpoint, settings.embedding_dimensions)


async def _vector_space(database: Database, embedder: Embedder, settings: Settings) -> VectorSpace:
    record = await store.embedder(database) or await store.adopt_embedder(database, await _measure(embedder))
    dimensions = settings.embedding_dimensions or record.dimensions
    if embedder.model == record.model:
        # A hosted model that is away just now is no reason not to start.
        with suppress(ModelUnavailable, ModelRefused):
            dimensions = len(await embedder.embed_query("dimensions"))
    if (embedder.model, dimensions) != (record.model, record.dimensions):
        if await store.forget_embedder_if_empty(database, record):
            return await _vector_space(database, embedder, settings)
        configured = embedder.model if embedder.model != record.model else f"{dimensions} dimensions"
        raise StartupError(
            f"This store's vectors come from {record.model} ({record.dimensions} dimensions), and the settings "
            f"give {configured}. Vectors of two models cannot be compared. Set NOTEGROVE_EMBEDDING_MODEL back."
        )
    await store.create_vector_indexes(database, record)
    return VectorSpace(embedder, record)


async def _measure(embedder: Embedder) -> EmbedderRecord:
    try:
        statements = np.stack(
            [required(vector) for vector in await embedder.embed([text for _, text in PROBES])]
        )
        questions = np.stack([await embedder.embed_query(question) for question, _ in PROBES])
    except (ModelUnavailable, ModelRefused) as error:
        raise StartupError(f"A new store needs its embedder, and {error}") from error
    dimensions = statements.shape[1]
    if dimensions > MOST_DIMENSIONS:
        raise StartupError(
            f"{embedder.model} gives {dimensions} dimensions, and Neo4j indexes at most {MOST_DIMENSIONS}. "
            "Set NOTEGROVE_EMBEDDING_DIMENSIONS."
        )
    return EmbedderRecord(
        "a", embedder.model, embedder.hosted, dimensions, measure_scale(questions, statements)
    )
