"""Work on a whole store that goes to Neo4j directly: `notegrove reembed` and `notegrove compact`."""

import asyncio
import shutil
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, replace

from notegrove.app.connecting import connect
from notegrove.app.models import make_embedder
from notegrove.app.neo4j import any_neo4j, existing_login, launched
from notegrove.app.spaces import measure, recorded_embedder, with_embedder
from notegrove.config.settings import Settings
from notegrove.contract.errors import InvalidRequest
from notegrove.curate.reembedding import Tally, abandon_next, move_to
from notegrove.domain.scale import NO_PREFIXES, Prefixes
from notegrove.graph import embedders, store
from notegrove.graph.copying import copy_database
from notegrove.graph.database import Database
from notegrove.graph.embedders import EmbedderRecord
from notegrove.local import java
from notegrove.local.disk import check_room, megabytes_in
from notegrove.local.homes import UPGRADE_COPIES, replace_home
from notegrove.local.lock import lock_data_dir
from notegrove.local.login import neo4j_home
from notegrove.runtime.engine import VectorSpace

OnProgress = Callable[[int, int], None]
"""Told what is done, and of how much."""

_DRAFT = "compacting"


@dataclass(frozen=True)
class Target:
    model: str
    base_url: str | None
    dimensions: int | None
    prefixes: Prefixes = NO_PREFIXES

    def is_met_by(self, record: EmbedderRecord | None) -> bool:
        return (
            record is not None
            and (record.model, record.prefixes) == (self.model, self.prefixes)
            and self.dimensions == (record.dimensions if record.shortened else None)
        )


def reembed(
    settings: Settings, target: Target | None, skip_refused: bool, on_progress: OnProgress
) -> tuple[EmbedderRecord, Tally]:
    """With no target, it finishes the move that was begun."""
    if target and "?" in (target.base_url or ""):
        raise InvalidRequest("The address may hold no `?`. For Azure, use the form that ends in /openai/v1/.")
    if target and any(target.prefixes) and not target.base_url:
        raise InvalidRequest("Prefixes are for a hosted embedder, so name its --base-url.")
    if target and "@" in (target.base_url or ""):
        raise InvalidRequest(
            "The address is stored, so it may hold no login. Set NOTEGROVE_NEXT_EMBEDDING_API_KEY."
        )

    async def run(database: Database) -> tuple[EmbedderRecord, Tally]:
        async with aclosing(database):
            await store.migrate(database)
            total = (await store.totals(database))["notes"]
            tally = Tally(lambda done: on_progress(done, total))
            state = await embedders.read(database)
            if state.current is None:
                raise InvalidRequest(
                    "This store has no embedder yet. It takes the one in the service's settings."
                )
            if state.previous:
                await _move(database, settings, state.current, tally, skip_refused)
            elif target is None and state.next is None:
                raise InvalidRequest(f"The store uses {state.current.model}. Name the model to move to.")
            record = await _begin(database, settings, target) if target else state.next
            if record:
                await _move(database, settings, record, tally, skip_refused, target)
            return record or state.current, tally

    with any_neo4j(settings) as running:
        return asyncio.run(run(connect(running)))


async def _begin(database: Database, settings: Settings, target: Target) -> EmbedderRecord:
    """Naming the store's current model takes a move back, and makes any vectors that are missing."""
    state = await embedders.read(database)
    assert state.current
    if state.next and target.is_met_by(state.next) and state.next.base_url == target.base_url:
        return state.next
    if target.is_met_by(state.current):
        await abandon_next(database)
        return state.current
    chosen = with_embedder(settings, target.model, target.base_url, target.dimensions, target.prefixes)
    embedder = await asyncio.to_thread(make_embedder, chosen)
    try:
        record = await measure(embedder, chosen, "b" if state.current.slot == "a" else "a", target.base_url)
    finally:
        await embedder.close()
    await abandon_next(database)
    record = replace(record, replaces=tuple(dict.fromkeys([*state.current.replaces, state.current.model])))
    await embedders.change(database, replace(state, next=None), next=record)
    return record


async def _move(
    database: Database,
    settings: Settings,
    record: EmbedderRecord,
    tally: Tally,
    skip_refused: bool,
    target: Target | None = None,
) -> None:
    # The store's first embedder has its address in the settings alone.
    configured = settings.embedding_base_url if settings.embedding_model == record.model else None
    base_url = (target and target.base_url) or record.base_url or (None if record.replaces else configured)
    embedder = await recorded_embedder(settings, replace(record, base_url=base_url))
    try:
        await move_to(database, VectorSpace(embedder, record), tally, skip_refused)
    finally:
        await embedder.close()


def compact(settings: Settings, on_progress: OnProgress) -> tuple[float, float]:
    """Returns the store's megabytes before and after. The old one goes only when the new one is checked."""
    if settings.neo4j_uri:
        raise InvalidRequest(
            "compact rebuilds only the built-in Neo4j. With your own, export all, import that into an empty "
            "database, and drop the old one."
        )
    data_dir, draft = settings.data_dir, settings.data_dir / _DRAFT
    with lock_data_dir(data_dir):
        existing_login(data_dir)
        java.end_leftovers(neo4j_home(draft))
        shutil.rmtree(draft, ignore_errors=True)
        before = megabytes_in(neo4j_home(data_dir))
        check_room(data_dir, before + settings.min_free_megabytes)
        draft.mkdir(mode=0o700)
        try:
            with (
                launched(settings, data_dir, aside=True) as (old, old_server),
                launched(settings, draft, old.neo4j_password, aside=True) as (new, new_server),
            ):
                old_server.wait_until_ready()
                new_server.wait_until_ready()
                asyncio.run(_copy(connect(old), connect(new), on_progress))
            replace_home(data_dir, neo4j_home(draft))
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        # They hold all that was erased since they were made.
        if (data_dir / UPGRADE_COPIES).exists():
            shutil.rmtree(data_dir / UPGRADE_COPIES)
        return before, megabytes_in(neo4j_home(data_dir))


async def _copy(source: Database, target: Database, on_progress: OnProgress) -> None:
    async with aclosing(source), aclosing(target):
        await store.migrate(source)
        totals, done = await store.totals(source), 0

        def on_copied(count: int) -> None:
            nonlocal done
            on_progress(done := done + count, totals["nodes"] + totals["relationships"])

        await copy_database(source, target, on_copied)
