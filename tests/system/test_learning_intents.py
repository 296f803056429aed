"""Another embedder than the default gets its model of queries from the examples."""

import asyncio

from harness import scripted_models
from notegrove.app.intents import IntentLearner
from notegrove.app.wiring import open_engine
from notegrove.config.settings import Settings
from notegrove.contract.notes import NewNote
from notegrove.contract.search import ContextRequest
from notegrove.domain.access import ADMIN
from notegrove.memory.memory import Memory
from notegrove.providers.intent import storing
from notegrove.providers.intent.examples import load_examples


def test_a_hosted_embedder_learns_once_what_needs_no_memory(empty_neo4j, endpoint, tmp_path, monkeypatch):
    monkeypatch.setattr(storing, "load_examples", lambda share: load_examples(share / 2))
    login = {"neo4j_uri": empty_neo4j.uri, "neo4j_password": empty_neo4j.password}
    chosen = scripted_models(endpoint) | {"learn_intents": True}
    settings = Settings(data_dir=tmp_path, cache_dir=tmp_path / "cache", **login, **chosen)

    async def recalls_thanks(engine):
        return bool((await Memory(engine, ADMIN, "ana").context(ContextRequest(query="ok thanks"))).text)

    async def scenario():
        async with open_engine(settings) as engine:
            await Memory(engine, ADMIN, "ana").add_many([NewNote(content="ok thanks")])
            assert await recalls_thanks(engine)
            await IntentLearner(engine, settings).learn()
            assert not await recalls_thanks(engine)
        async with open_engine(settings) as engine:
            assert not await recalls_thanks(engine)

    asyncio.run(scenario())
