"""One that is much of a large store is searched by words without its name, which must change nothing but the time."""

import asyncio

from harness import scripted_models
from notegrove.app.wiring import open_engine
from notegrove.config.settings import Settings
from notegrove.contract.notes import NewNote
from notegrove.contract.search import Filters
from notegrove.domain.access import ADMIN
from notegrove.domain.selection import Selection
from notegrove.graph import search
from notegrove.language.reading import read_query
from notegrove.memory.memory import Memory


def turns(word, count, least_padding):
    """Each is longer than the one before, so that no two match alike."""
    return [
        NewNote(
            content=word + " pad" * (least_padding + at), session=f"chat-{at % 2}", speaker="CB"[at % 3 > 0]
        )
        for at in range(count)
    ]


def test_the_same_notes_match_even_if_another_namespace_has_all_the_best(
    empty_neo4j, endpoint, tmp_path, monkeypatch
):
    login = {"neo4j_uri": empty_neo4j.uri, "neo4j_password": empty_neo4j.password}

    async def scenario():
        async with open_engine(Settings(data_dir=tmp_path, **login, **scripted_models(endpoint))) as engine:

            async def matches(word, **filters):
                selection = Selection.of(Filters(**filters), None, now := engine.clock(), engine.schema)
                lookup = search.Lookup(
                    engine.database.reader("large"), engine.space.record, selection, 10, True
                )
                return (await lookup.by_words(read_query(word, now.date()))).by_words

            async def all_matches():
                filters = ({}, {"exclude_session": "chat-0"}, {"speaker": "B"})
                return [await matches(word, **each) for word in ("ferry", "kiosk") for each in filters]

            await Memory(engine, ADMIN, "large").add_many(turns("ferry", 70, 2) + turns("kiosk", 70, 2))
            await Memory(engine, ADMIN, "other").add_many(130 * turns("ferry", 1, 0) + turns("kiosk", 9, 0))
            expected = await all_matches()
            monkeypatch.setattr(search, "LARGE_STORE", 0)
            assert await all_matches() == expected and {len(each) for each in expected} == {30}

    asyncio.run(scenario())
