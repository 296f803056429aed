"""The life of a process: take the port, start the engine, listen or work, and stop in order."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from collections.abc import Coroutine, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from types import FrameType

import uvicorn
from uvicorn.loops.auto import auto_loop_factory

from notegrove.api.http import create_app
from notegrove.app.neo4j import own_neo4j, running_neo4j
from notegrove.app.process import prepare_process
from notegrove.app.timers import running_timers
from notegrove.app.wiring import make_timers, make_worker, open_engine
from notegrove.bundled import bundled
from notegrove.config.schema_file import load_schema
from notegrove.config.settings import Settings
from notegrove.contract.addresses import is_loopback
from notegrove.contract.base import DEFAULT_NAMESPACE
from notegrove.contract.errors import StartupError
from notegrove.contract.search import SearchRequest
from notegrove.curate.reindexing import reindex
from notegrove.curate.time_rules import apply_time_rules
from notegrove.domain.access import ADMIN
from notegrove.formats.jsonl import Entry, read_notes
from notegrove.graph import store
from notegrove.local.pid_file import announcing
from notegrove.local.server import LocalNeo4j
from notegrove.mcp.http import serving_mcp
from notegrove.memory.memory import Memory
from notegrove.recall.hits import flush_hits
from notegrove.runtime.engine import Engine

log = logging.getLogger(__name__)

DEMO_NAMESPACE = "demo"
SHUTDOWN_SECONDS = 60


def serve(settings: Settings, demo: bool = False) -> None:
    prepare_process(settings.log_format, settings.log_level)
    if not settings.api_key and (settings.allowed_hosts or not is_loopback(settings.host)):
        raise StartupError(
            f"Listening as {(settings.allowed_hosts or [settings.host])[0]} opens the memory to other machines. "
            "Set NOTEGROVE_API_KEY."
        )
    load_schema(settings.schema_file)  # a broken one should not cost a start of Neo4j
    with (
        suppress(KeyboardInterrupt),
        own_neo4j(settings) as (settings, neo4j),
        closing(_bind(settings)) as listener,
        # With no directory to lock, two services can both get this far, so such a one waits until it listens.
        announcing(settings.data_dir) if neo4j else nullcontext(),
    ):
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


def _bind(settings: Settings) -> socket.socket:
    """Takes the port before the slow part of the start, and does not listen on it yet."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    # Naming the protocol is what makes asyncio switch Nagle's delay off for the connections.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if sys.platform != "win32":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    with _explaining_port_failures(settings):
        listener.bind((settings.host, settings.port))
    return listener


@contextmanager
def _explaining_port_failures(settings: Settings) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StartupError(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. Choose another --port or --host."
        ) from error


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
            await _load_demo(engine)
        # Neo4j takes seconds to plan the search query, and no user should wait for that.
        await Memory(engine, ADMIN, DEFAULT_NAMESPACE).search(
            SearchRequest(query="warm up", track_hits=False)
        )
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
        with _explaining_port_failures(settings):
            listener.listen(config.backlog)
        log.info("notegrove is ready at http://%s:%s", *listener.getsockname()[:2])
        log.info("Open that address to explore the memory. MCP hosts connect to /mcp.")
        if demo:
            log.info('Try: notegrove search "what blocks the launch?" --namespace %s', DEMO_NAMESPACE)
        async with (
            serving_mcp(app),
            running_timers(make_timers(engine, neo4j)),
            make_worker(engine, settings).running() if settings.workers else nullcontext(),
        ):
            try:
                with announcing(settings.data_dir):
                    await _Server(config).serve([listener])
            finally:
                await flush_hits(engine)


async def _load_demo(engine: Engine) -> None:
    """Only once, so that demo notes that were erased stay erased."""
    if not (await store.read(engine.database)).get("demo_loaded"):
        entries = (entry for path in sorted(bundled("seeds").glob("*.jsonl")) for entry in read_notes(path))
        demo = Memory(engine, replace(ADMIN, actor="demo"), DEMO_NAMESPACE)
        await demo.add_many([entry.note for entry in entries if isinstance(entry, Entry)])
        await store.update(engine.database, demo_loaded=True)
