"""The life of a process: start the engine, listen or work, and stop in order."""

import asyncio
import gc
import logging
import signal
import socket
from collections.abc import Coroutine, Iterator
from contextlib import nullcontext, suppress
from types import FrameType

import uvicorn
from uvicorn.loops.auto import auto_loop_factory

from notegrove.api.http import create_app
from notegrove.app.demo import DEMO_NAMESPACE, load_demo
from notegrove.app.listening import explaining_port_failures
from notegrove.app.mcp_route import serving_mcp
from notegrove.app.neo4j import running_neo4j
from notegrove.app.preloading import preload
from notegrove.app.process import prepare_process
from notegrove.app.rehearsal import rehearse_later
from notegrove.app.timers import in_the_background, running_timers
from notegrove.app.wiring import make_timers, make_worker, open_engine
from notegrove.config.settings import Settings
from notegrove.contract.base import DEFAULT_NAMESPACE
from notegrove.curate.reindexing import reindex
from notegrove.curate.time_rules import apply_time_rules
from notegrove.domain.access import ADMIN
from notegrove.local.pid_file import announcing
from notegrove.local.server import LocalNeo4j
from notegrove.recall.hits import flush_hits
from notegrove.recall.search import warm_up
from notegrove.runtime.engine import Engine
from notegrove.runtime.tenant import Tenant

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 60


def listen(settings: Settings, neo4j: LocalNeo4j | None, listener: socket.socket, demo: bool) -> None:
    _run_loop(_run(settings, neo4j, listener, demo))


def work(settings: Settings) -> None:
    """`notegrove worker`: jobs only, on the configured Neo4j or on the one that `serve` runs."""

    async def run(settings: Settings) -> None:
        async with open_engine(settings) as engine, make_worker(engine, settings).running():
            log.info("The worker is ready, on %s", settings.neo4j_uri)
            await asyncio.Event().wait()

    prepare_process(settings.log_format, settings.log_level)
    with suppress(KeyboardInterrupt):
        _run_loop(run(running_neo4j(settings)))


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn's own raises the signal again at its end, which would cut our shutdown short."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True


def _run_loop(main: Coroutine[None, None, None]) -> None:
    # uvloop, where it exists.
    with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
        runner.run(main)


async def _run(settings: Settings, neo4j: LocalNeo4j | None, listener: socket.socket, demo: bool) -> None:
    # A host that withholds the environment leads to another file and store than a terminal does.
    log.info(
        "Settings come from %s",
        f"{settings.file} and the environment" if settings.file else "the environment alone",
    )
    log.info(
        "Starting Neo4j in %s" if neo4j else "Connecting to %s",
        settings.data_dir if neo4j else settings.neo4j_uri,
    )
    async with open_engine(settings, neo4j) as engine:
        await reindex(engine.database)
        await apply_time_rules(engine)
        if demo:
            await load_demo(engine)
        config = uvicorn.Config(
            app := create_app(engine, settings),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
            timeout_keep_alive=75,
        )
        # What is loaded by now stays, so the collector need not look at it again.
        gc.freeze()
        with explaining_port_failures(settings):
            listener.listen(config.backlog)
        log.info("notegrove is ready at http://%s:%s", *listener.getsockname()[:2])
        log.info("Open that address to explore the memory. MCP hosts connect to /mcp.")
        if demo:
            log.info('Try: notegrove search "what blocks the launch?" --namespace %s', DEMO_NAMESPACE)
        async with (
            serving_mcp(app),
            running_timers(make_timers(engine, neo4j)),
            make_worker(engine, settings).running() if settings.workers else nullcontext(),
            in_the_background(_preparations(engine, settings, neo4j)),
        ):
            try:
                with announcing(settings.data_dir):
                    await _Server(config).serve([listener])
            finally:
                await flush_hits(engine)


def _preparations(
    engine: Engine, settings: Settings, neo4j: LocalNeo4j | None
) -> Iterator[Coroutine[None, None, None]]:
    """What makes later requests quicker, and which none needs to wait for."""

    async def warm_neo4j() -> None:
        await warm_up(Tenant(engine, DEFAULT_NAMESPACE, ADMIN.actor))
        if neo4j:
            await preload(engine)

    yield warm_neo4j()
    if engine.reranker:
        yield engine.reranker.prepare()
    if neo4j and settings.neo4j_start_cache:
        yield rehearse_later(neo4j, settings.cache_dir)
