"""The store is read once behind each start, so that the first searches need no disk."""

import asyncio
import logging

from harness import Service, cypher, scripted_models, wait_for
from notegrove.app import preloading
from notegrove.app.wiring import open_engine
from notegrove.config.settings import Settings
from notegrove.graph import store


def test_all_is_read_once_whatever_gaps_erasing_has_left(
    empty_neo4j, endpoint, tmp_path, monkeypatch, caplog
):
    login = {"neo4j_uri": empty_neo4j.uri, "neo4j_password": empty_neo4j.password}
    monkeypatch.setattr(preloading, "NODES_AT_ONCE", 97)
    caplog.set_level(logging.INFO, preloading.log.name)
    cypher(empty_neo4j, "UNWIND range(1, 500) AS at CREATE (:Note {at: at})-[:NEXT]->(:Note)")
    cypher(empty_neo4j, "MATCH (n:Note) WHERE 100 < n.at < 400 DETACH DELETE n")

    async def scenario():
        async with open_engine(Settings(data_dir=tmp_path, **login, **scripted_models(endpoint))) as engine:
            await preloading.preload(engine)
            return await store.totals(engine.database)

    totals = asyncio.run(scenario())
    assert f"has read its {totals['nodes']} nodes and 201 relationships" in caplog.text


def test_a_service_reads_its_own_store(tmp_path, endpoint, start_cache):
    with Service(tmp_path, **scripted_models(endpoint)) as service:
        wait_for(lambda: "Neo4j has read its" in service.output(), what="the store to be read")
