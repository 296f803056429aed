import asyncio

import numpy as np

from notegrove.config.settings import Settings
from notegrove.providers.embedder import DEFAULT_EMBEDDER
from notegrove.providers.intent.examples import load_examples
from notegrove.providers.local_embedder import LocalEmbedder


def test_each_text_gets_its_own_vector_on_one_thread_or_two():
    texts = sorted(set(load_examples(0.1).notes()))[::7][:80]

    async def scenario():
        embedder = LocalEmbedder(DEFAULT_EMBEDDER, Settings().cache_dir)
        quiet = await embedder.embed(texts)
        singly = [await embedder.embed_query(text) for text in texts]
        after_queries = await embedder.embed(texts)
        await embedder.close()
        return map(np.array, (quiet, singly, after_queries))

    quiet, singly, after_queries = asyncio.run(scenario())
    assert (quiet @ singly.T).argmax(axis=1).tolist() == list(range(80))
    assert np.array_equal(quiet, after_queries)
