"""Each query is a round trip, and those under the lock hold up every other writer. A new one needs a reason."""

import asyncio

import pytest

from harness import scripted_models
from notegrove.app.wiring import make_worker, open_engine
from notegrove.config.settings import Settings
from notegrove.contract.notes import NewNote
from notegrove.contract.search import ContextRequest, SearchRequest
from notegrove.domain.access import ADMIN
from notegrove.graph import database
from notegrove.memory.memory import Memory

POLLING = {"store.read", "store.ping", "jobs.next_namespace", "expiry.first"}
SEARCH = ["search.by_words", "search.by_meaning", "search.follow"]


@pytest.fixture
def counted(empty_neo4j, endpoint, tmp_path, monkeypatch):
    """Runs a scenario on an engine in this process, and gives it a function that takes the queries so far."""
    names, query_text = [], database.query_text
    monkeypatch.setattr(
        database, "query_text", lambda name, *slot: names.append(name) or query_text(name, *slot)
    )
    login = {"neo4j_uri": empty_neo4j.uri, "neo4j_password": empty_neo4j.password}
    settings = Settings(data_dir=tmp_path, **login, **scripted_models(endpoint))

    def take():
        taken, names[:] = [name for name in names if name not in POLLING], []
        return taken

    async def run(scenario):
        async with open_engine(settings) as engine:

            async def do_jobs():
                async with make_worker(engine, settings).running():
                    while "jobs.finish" not in names:
                        await asyncio.sleep(0.02)

            await scenario(Memory(engine, ADMIN, "counted"), do_jobs, take)

    return lambda scenario: asyncio.run(asyncio.wait_for(run(scenario), 300))


def test_one_message_costs_seven_queries_and_its_job_eleven(counted):
    async def scenario(memory, do_jobs, take):
        await memory.add_many([NewNote(content="Good morning", session="chat")])
        await do_jobs()
        take()
        await memory.add_many([NewNote(id="mine", content="The ferry leaves early", session="chat")])
        assert take() == [
            *("store.lock_namespace", "notes.taken", "notes.extend_sessions", "notes.create", "notes.chain"),
            *("jobs.enqueue", "audit.record"),
        ]
        await do_jobs()
        assert len(job := take()) == 11, job

    counted(scenario)


def test_small_writes_that_arrive_together_share_one_embedding_call_and_one_commit(counted, endpoint):
    async def scenario(memory, do_jobs, take):
        await memory.status()
        endpoint.requests.clear()
        said = [[f"Crate {at} is here.", f"Crate {at} is gone."] for at in range(8)]
        replies = await asyncio.gather(
            *(memory.add_many([NewNote(content=text, session="chat") for text in pair]) for pair in said)
        )
        assert take().count("store.lock_namespace") == len(endpoint.requests) == 1
        assert [
            [(await memory.get(result.id)).content for result in reply.results] for reply in replies
        ] == said

    counted(scenario)


def test_the_jobs_of_an_import_begin_once_all_of_it_is_stored(counted):
    async def scenario(memory, do_jobs, take):
        notes = [NewNote(content=f"Crate {at} is on the quay", session="chat") for at in range(300)]
        await asyncio.gather(memory.add_many(notes), do_jobs())
        names = take()
        assert names[: names.index("jobs.claim")].count("notes.create") == 3

    counted(scenario)


def test_a_batch_of_jobs_commits_at_once_unless_its_notes_are_too_large_together(counted, monkeypatch):
    async def scenario(memory, do_jobs, take):
        async def commits(word):
            await memory.add_many([NewNote(content=f"{word} {at:03}", session="chat") for at in range(300)])
            take()
            await do_jobs()
            assert not any((await memory.status()).jobs.model_dump().values())
            return take().count("jobs.finish")

        assert await commits("Crate") == 1
        monkeypatch.setattr("notegrove.graph.notes.CHARACTERS_PER_READ", 100 * len("Chest 000"))
        assert await commits("Chest") == 3

    counted(scenario)


def test_a_batch_that_is_sent_again_is_not_embedded_again(counted, endpoint):
    async def scenario(memory, do_jobs, take):
        notes = [NewNote(content=f"Crate {at} is on the quay", key=str(at)) for at in range(20)]
        first = await memory.add_many(notes)
        endpoint.requests.clear()
        again = await memory.add_many(notes)
        assert [(r.id, r.status) for r in again.results] == [(r.id, "duplicate") for r in first.results]
        assert endpoint.requests == []

    counted(scenario)


def test_a_search_is_three_queries_and_only_large_hits_cost_more(counted):
    async def scenario(memory, do_jobs, take):
        await memory.add_many([NewNote(content="The ferry is late", metadata={"pier": 4})])
        take()
        [hit] = (await memory.search(SearchRequest(query="ferry"))).hits
        assert (hit.metadata, take()) == ({"pier": 4}, SEARCH)
        await memory.context(ContextRequest(query="ferry"))
        assert take() == [*SEARCH, "search.facts_around"]

        long, large = "😀 Waves roll by. " * 200 + "The 𠮷 kiosk sells kites.", {"log": "x" * 100_000}
        await memory.add_many([NewNote(content=long), NewNote(content="Kites fly", metadata=large)])
        take()
        hits = {hit.content: hit for hit in (await memory.search(SearchRequest(query="kiosk kites"))).hits}
        assert take() == [*SEARCH, "notes.sizes", "notes.get"]
        assert long.endswith(hits[long].excerpt) and hits[long].excerpt.endswith("kites.")
        assert hits["Kites fly"].metadata == large

    counted(scenario)
