"""Keeps a process's embedder the same as the store's, at its start and when the store moves to another."""

import asyncio
import logging
from contextlib import suppress

import numpy as np

from notegrove.app.intents import intent_file
from notegrove.app.models import make_embedder
from notegrove.config.settings import Settings
from notegrove.contract import limits
from notegrove.contract.errors import Conflict, ModelRefused, ModelUnavailable, StartupError
from notegrove.contract.ids import new_id
from notegrove.domain.scale import PROBES, Prefixes, measure_scale
from notegrove.graph import embedders, store, vectors
from notegrove.graph.database import Database
from notegrove.graph.embedders import EmbedderRecord
from notegrove.providers.embedder import Embedder, required
from notegrove.providers.intent.storing import load
from notegrove.runtime.engine import Engine, VectorSpace

log = logging.getLogger(__name__)


async def open_space(database: Database, embedder: Embedder, settings: Settings) -> VectorSpace:
    """`embedder` is the one that the settings name. It is closed if the store has moved on from it."""
    state = await embedders.read(database)
    record = state.current
    if record is None:
        # Of two services that start together on an empty store, the first chooses.
        with suppress(Conflict):
            # The address stays in the settings alone, so that it can change.
            await embedders.change(database, state, current=await measure(embedder, settings, "a", None))
        return await open_space(database, embedder, settings)
    dimensions = settings.embedding_dimensions or record.dimensions
    if embedder.model == record.model:
        # A hosted model that is away just now is no reason not to start.
        with suppress(ModelUnavailable, ModelRefused):
            dimensions = len(await embedder.embed_query("dimensions"))
    # A move may have changed only the size, which an endpoint that is away cannot tell us.
    resized = embedder.model in record.replaces and record.shortened != bool(settings.embedding_dimensions)
    same_model = not resized and (embedder.model, dimensions) == (record.model, record.dimensions)
    if not same_model or settings.prefixes != record.prefixes:
        if embedder.model in record.replaces:
            log.warning("The store has moved to %s, which is used. Name it in the settings.", record.model)
            await embedder.close()
            embedder = await recorded_embedder(settings, record)
        elif not (state.next or state.previous or (await store.totals(database))["notes"]):
            await vectors.drop_indexes(database, record.slot)
            await embedders.change(database, state, current=None)
            return await open_space(database, embedder, settings)
        elif same_model:
            raise StartupError(
                f"This store's vectors were made with the prefixes {tuple(record.prefixes)}, and the settings give "
                f"{tuple(settings.prefixes)}. Set them back, or make the vectors anew with "
                f"`notegrove reembed {record.model} --base-url URL`, which takes the prefixes from the settings."
            )
        else:
            configured = embedder.model if embedder.model != record.model else f"{dimensions} dimensions"
            raise StartupError(
                f"This store's vectors come from {record.model} ({record.dimensions} dimensions), and the "
                f"settings give {configured}. Vectors of two models cannot be compared. Set "
                "NOTEGROVE_EMBEDDING_MODEL back, or move the store to the new model with `notegrove reembed`."
            )
    await vectors.create_indexes(database, record)
    return VectorSpace(embedder, record, load(intent_file(record, settings)))


async def measure(embedder: Embedder, settings: Settings, slot: str, base_url: str | None) -> EmbedderRecord:
    try:
        statements = np.stack([required(one) for one in await embedder.embed([text for _, text in PROBES])])
        questions = np.stack([await embedder.embed_query(question) for question, _ in PROBES])
    except (ModelUnavailable, ModelRefused) as error:
        raise StartupError(f"The embedder must answer before a store can take it, and {error}") from error
    dimensions = statements.shape[1]
    if dimensions > limits.DIMENSIONS:
        raise StartupError(
            f"{embedder.model} gives {dimensions} dimensions, and Neo4j indexes at most {limits.DIMENSIONS}. "
            "Set NOTEGROVE_EMBEDDING_DIMENSIONS."
        )
    if settings.embedding_dimensions not in (None, dimensions):
        raise StartupError(
            f"{embedder.model} gives {dimensions} dimensions, and cannot be asked for {settings.embedding_dimensions}."
        )
    scale = measure_scale(questions, statements)
    shortened = settings.embedding_dimensions is not None
    return EmbedderRecord(
        slot, new_id(), embedder.model, base_url, dimensions, shortened, scale, prefixes=settings.prefixes
    )


def with_embedder(
    settings: Settings, model: str, base_url: str | None, dimensions: int | None, prefixes: Prefixes
) -> Settings:
    """A key is sent only to the endpoint that it was set for."""
    same_endpoint = base_url == settings.embedding_base_url
    key = settings.next_embedding_api_key or (settings.embedding_api_key if same_endpoint else None)
    chosen = {"model": model, "base_url": base_url, "dimensions": dimensions, "api_key": key}
    chosen |= {"query_prefix": prefixes.query, "document_prefix": prefixes.document}
    return settings.model_copy(update={f"embedding_{name}": value for name, value in chosen.items()})


async def recorded_embedder(settings: Settings, record: EmbedderRecord) -> Embedder:
    dimensions = record.dimensions if record.shortened else None
    return await asyncio.to_thread(
        make_embedder, with_embedder(settings, record.model, record.base_url, dimensions, record.prefixes)
    )


class Follower:
    """Loads the store's next embedder while its slot is being filled, so that the flip finds it ready."""

    def __init__(self, engine: Engine, settings: Settings) -> None:
        self._engine = engine
        self._settings = settings
        self._next: VectorSpace | None = None
        self._unloadable: EmbedderRecord | None = None

    async def follow(self) -> None:
        engine = self._engine
        state = await embedders.read(engine.database)
        in_use = engine.space.record
        wanted = state.next if state.current == in_use else state.current
        if wanted is None or wanted == self._unloadable:
            self._next = None
            return
        if self._next is None or self._next.record != wanted:
            try:
                embedder = await recorded_embedder(self._settings, wanted)
                self._next = VectorSpace(embedder, wanted, load(intent_file(wanted, self._settings)))
            except StartupError as error:
                log.error("The store's new embedder cannot be loaded. Mend this and restart: %s", error)
                self._unloadable = wanted
                return
        if wanted == state.current:
            # The old embedder is let go and not closed, because work in hand may still use it.
            engine.move_to(self._next)
            log.info("The store has moved to %s, and so has this process.", wanted.model)
