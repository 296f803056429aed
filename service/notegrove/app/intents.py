"""Gives the engine the model of what queries are after, for the embedder that it uses just now."""

import logging
from pathlib import Path

from notegrove.config.settings import Settings
from notegrove.contract.errors import ModelRefused
from notegrove.graph.embedders import EmbedderRecord
from notegrove.providers.intent.storing import learn, load, model_file
from notegrove.runtime.engine import Engine

log = logging.getLogger(__name__)

# The examples wait this long, so that they do not compete with a start, and between two tries.
LEARN_SECONDS = 60


def intent_file(record: EmbedderRecord, settings: Settings) -> Path:
    is_plain = not (record.shortened or any(record.prefixes))
    variant = "" if is_plain else repr((record.dimensions, *record.prefixes))
    return model_file(record.model, variant, settings.cache_dir)


async def learn_intents(engine: Engine, settings: Settings) -> None:
    space = engine.space
    if space.intents or not settings.learn_intents:
        return
    path = intent_file(space.record, settings)
    if not path.exists():
        log.info("Embedding examples of queries with %s. This happens once.", space.record.model)
        try:
            await learn(space.embedder, path)
        except ModelRefused as refusal:
            log.warning("Search goes on without knowing what queries are after: %s", refusal)
    space.intents = load(path)
