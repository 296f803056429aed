"""`neo4j://` on one server, which is its own reader."""

import asyncio

import neo4j
import pytest

from notegrove.contract.times import system_clock
from notegrove.graph.database import Database


def test_a_read_is_sent_as_one_and_waits_for_what_another_process_wrote(spare_neo4j):
    uri, auth = spare_neo4j.uri.replace("bolt:", "neo4j:"), (spare_neo4j.user, spare_neo4j.password)

    async def scenario():
        database = Database(uri, *auth, "neo4j", system_clock)
        try:
            with (
                neo4j.GraphDatabase.driver(uri, auth=auth) as other,
                other.session(database="neo4j") as session,
            ):
                for _ in range(2):
                    session.run("CREATE (:Mark)").consume()
                    await database.catch_up()
                    async with database._sessions.on_a_reader() as reading:
                        assert (
                            await reading.last_bookmarks()
                        ).raw_values == session.last_bookmarks().raw_values
                session.run("MATCH (n:Mark) DELETE n").consume()
            with pytest.raises(neo4j.exceptions.ClientError, match="read access mode"):
                await database.reader("n").rows("store.lock_namespace", now=system_clock())
        finally:
            await database.aclose()

    asyncio.run(scenario())
