"""Fits the default embedder's model of what queries are after, and writes it into the package."""

import asyncio

from notegrove.config.settings import Settings
from notegrove.providers.embedder import DEFAULT_EMBEDDER
from notegrove.providers.intent.storing import SHIPPED, learn
from notegrove.providers.local_embedder import LocalEmbedder

if __name__ == "__main__":
    asyncio.run(learn(LocalEmbedder(DEFAULT_EMBEDDER, Settings().cache_dir), SHIPPED, share=1))
