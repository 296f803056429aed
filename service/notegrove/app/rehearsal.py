"""Makes Neo4j's start cache, by running everyday work on a throwaway store. A program, run once for each machine."""

import asyncio
import logging
import os
import shutil
import subprocess
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from filelock import FileLock

from notegrove.app.neo4j import with_login
from notegrove.app.process import prepare_process
from notegrove.app.wiring import make_worker, open_engine
from notegrove.config.settings import Settings
from notegrove.contract.curation import NoteEdit, NoteListing
from notegrove.contract.errors import ModelRefused
from notegrove.contract.graph import GraphQuery
from notegrove.contract.notes import NewNote, NewRelation
from notegrove.contract.search import ContextRequest
from notegrove.domain.access import ADMIN
from notegrove.language.text import terms
from notegrove.local import java
from notegrove.local.login import neo4j_home
from notegrove.local.server import LocalNeo4j
from notegrove.memory.memory import Memory
from notegrove.providers.embedder import DEFAULT_EMBEDDER, Vector, required, unit_vector
from notegrove.providers.intent.examples import load_examples
from notegrove.recall.hits import flush_hits

log = logging.getLogger(MODULE := "notegrove.app.rehearsal")

# A service that runs only for a moment has no use for it, and a first start has models to convert.
WAIT_SECONDS = 120
TURNS, ROUNDS, SEARCHES_PER_ROUND = 400, 40, 12
RECORD_SECONDS = 1800


async def rehearse_later(neo4j: LocalNeo4j, cache_dir: Path) -> None:
    # Windows can only kill Java, which then writes no record.
    if sys.platform == "win32" or neo4j.start_cache.path.exists():
        return
    await asyncio.sleep(WAIT_SECONDS)
    log.info(
        "Preparing a quicker start for Neo4j, at low priority. This happens once and takes some minutes."
    )
    command = [sys.executable, "-P", "-m", MODULE, str(cache_dir)]
    child = await asyncio.create_subprocess_exec(*command, stdin=subprocess.DEVNULL)
    try:
        await child.wait()
    finally:
        if child.returncode is None:
            child.terminate()
            await child.wait()


def make_start_cache(cache_dir: Path) -> None:
    """Unless it is there. Neo4j's jars are fetched if they are not."""
    folder = cache_dir.resolve() / "rehearsal"
    home, record = neo4j_home(folder), folder / "record"
    server = LocalNeo4j(folder, cache_dir, maven_mirror=Settings().maven_mirror, aside=True, record=record)
    cache_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if server.start_cache.path.exists():
            return
        java.end_leftovers(home)
        shutil.rmtree(folder, ignore_errors=True)
        try:
            own = Settings.model_construct(
                data_dir=folder, cache_dir=cache_dir, read_facts=False, reranker_model="none"
            )
            asyncio.run(_work(with_login(own, server.launch()), server))
            server.stop(RECORD_SECONDS)
            server.start_cache.make_from(record, home)
        except Exception:
            server.start_cache.path.touch()
            log.exception(
                "Neo4j goes without a start cache. To try again, delete %s", server.start_cache.path
            )
        finally:
            server.stop(0)
            shutil.rmtree(folder, ignore_errors=True)


class _ByWords:
    """Java needs only vectors that lie near each other now and then, and a model would take memory or cost money."""

    # So that queries are read for what they are after, as they are with that model.
    model = DEFAULT_EMBEDDER

    async def embed_query(self, text: str) -> Vector:
        seeds = (zlib.crc32(term.encode()) for term in ["", *terms(text)])
        return required(
            unit_vector(np.sum([np.random.default_rng(seed).normal(size=384) for seed in seeds], 0))
        )

    async def embed(self, texts: Sequence[str], as_queries: bool = False) -> list[Vector | ModelRefused]:
        return [await self.embed_query(text) for text in texts]

    async def close(self) -> None:
        pass


async def _work(settings: Settings, server: LocalNeo4j) -> None:
    examples = load_examples(0.1)
    said, asked = (
        cycle(sorted(examples.notes())),
        cycle(sorted(examples.queries(), key=lambda text: text[::-1])),
    )
    async with open_engine(settings, server, _ByWords()) as engine, make_worker(engine, settings).running():
        memory = Memory(engine, ADMIN, "rehearsal")
        turns = [NewNote(content=next(said), session=str(at // 20)) for at in range(TURNS)]
        await memory.add_many(turns)
        while any(dict((await memory.status()).jobs).values()):
            await asyncio.sleep(0.5)
        for turn in range(ROUNDS):
            for query in islice(asked, SEARCHES_PER_ROUND):
                await memory.context(ContextRequest(query=query))
            home = NewRelation(source=f"Person {turn % 5}", type="lives_in", target=f"Town {turn}")
            await memory.add_many([NewNote(content=next(said), session="chat")])
            [written] = (await memory.add_many([NewNote(content=next(said), relations=[home])])).results
            await memory.graph(GraphQuery(entity=home.source, depth=2))
            await memory.list_notes(NoteListing(limit=20))
            await flush_hits(engine)
            if written.id and turn % 2:
                await memory.edit(written.id, NoteEdit(content=next(said)))
                await memory.forget(written.id)


if __name__ == "__main__":
    os.nice(19)
    prepare_process("text", "WARNING")
    with suppress(KeyboardInterrupt):
        make_start_cache(Path(sys.argv[1]))
