"""Gives the engine the model of what queries are after, for the embedder that it uses just now."""

import logging
from collections import Counter
from pathlib import Path

from notegrove.config.settings import Settings
from notegrove.contract.errors import ModelRefused
from notegrove.graph.embedders import EmbedderRecord
from notegrove.providers.intent.storing import learn, load, model_file
from notegrove.runtime.engine import Engine

log = logging.getLogger(__name__)

# The examples wait this long, so that they do not compete with a start, and between two tries.
LEARN_SECONDS = 60
# After an outage. Each try may cost money, so more wait for the next start.
TRIES = 3


def intent_file(record: EmbedderRecord, settings: Settings) -> Path:
    is_plain = not (record.shortened or any(record.prefixes))
    variant = "" if is_plain else repr((record.dimensions, *record.prefixes))
    return model_file(record.model, variant, settings.cache_dir)


class IntentLearner:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self._engine, self._settings = engine, settings
        self._tries: Counter[Path] = Counter()

    async def learn(self) -> None:
        space = self._engine.space
        path = intent_file(space.record, self._settings)
        if space.intents or not self._settings.learn_intents:
            return
        if not path.exists() and self._tries[path] < TRIES:
            self._tries[path] += 1
            log.info("Embedding examples of queries with %s. This happens once.", space.record.model)
            try:
                await learn(space.embedder, path)
            except (ModelRefused, OSError) as failure:
                self._tries[path] = TRIES
                log.warning("Search goes on without knowing what queries are after: %s", failure)
        space.intents = load(path)
