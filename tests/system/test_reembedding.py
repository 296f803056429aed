"""A store in use moves to a larger embedder, and then to another of that size."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from harness import Memory, fact
from notegrove.app.upkeep import Target, reembed
from notegrove.config.settings import Settings
from notegrove.contract.errors import ModelRefused, ModelUnavailable
from scripted import embeddings, error

SIZES = {"small": 384, "large": 768, "other": 768}
LONG = "Crates hold spare gaskets. " * 120 + "The zither is in the attic."


def models(request):
    """Each model's vectors are meaningless to the others."""
    salted = [f"{text} {request['model']}" for text in request["input"]]
    reply = embeddings({"input": salted}, SIZES[request["model"]])
    for item in reply.body["data"]:
        item["embedding"] = np.roll(
            item["embedding"], len(request["model"]) + ord(request["model"][0])
        ).tolist()
    return reply


@pytest.fixture(scope="module")
def embedder(embedder):
    embedder.script = models
    return embedder


@pytest.fixture
def move(team, embedder):
    login = team[0].login
    settings = Settings(neo4j_uri=login.uri, neo4j_password=login.password, embedding_attempts=1)
    yield lambda model, skip_refused=False: reembed(
        settings, model and Target(model, embedder.url, None), skip_refused, lambda done, total: None
    )[1]
    embedder.script = models


def vectors(service):
    """The sizes of the vectors in each slot. None stands for a node that has none there."""
    [row] = service.cypher(
        "MATCH (n:Note|Passage|Entity) "
        "RETURN collect(DISTINCT [size(n.embedding_a), size(n.embedding_b)]) AS sizes"
    )
    return {tuple(pair) for pair in row["sizes"]}


def found_by_meaning(memory, query):
    reply = memory.post("/v1/search", query=query, explain=True, track_hits=False)
    assert reply["degraded"] == []
    return "meaning" in reply["hits"][0]["explain"]["found_by"] and reply["hits"][0]["content"]


def test_a_move_is_resumed_while_both_services_search_and_write(team, embedder, move):
    first, second = team
    early, late = Memory(first, "a"), Memory(second, "z")
    edited, *_ = early.add("The ferry leaves at nine.", LONG, fact("Ann", "lives_in", "Oslo"))
    late.add("The kettle is broken.")
    early.settle()

    def failing_late(request):
        return error(503) if request["model"] == "large" and "kettle" in str(request) else models(request)

    embedder.script = failing_late
    with pytest.raises(ModelUnavailable):
        move("large")
    assert vectors(first) == {(384, 768), (384, None)}
    assert found_by_meaning(late, "kettle") == "The kettle is broken."
    early.patch(f"/v1/notes/{edited}", content="The ferry leaves at noon.")

    embedder.script, asked_before, finished = models, len(embedder.requests), threading.Event()

    def use(memory):
        written = 0
        while not finished.wait(0.3):
            memory.add(f"Parcel {written} has come.")
            written += 1
            assert found_by_meaning(memory, "kettle" if memory is late else "ferry")
        return written

    with ThreadPoolExecutor() as pool:
        users = [pool.submit(use, memory) for memory in (early, late)]
        try:
            assert "large, with 768 dimensions" in first.command("reembed")
        finally:
            finished.set()
        assert all(user.result() for user in users)
    assert "gaskets" not in str(embedder.requests[asked_before:])
    early.settle()
    late.settle()
    assert vectors(first) == {(None, 768)}
    assert {row["name"] for row in first.cypher("SHOW VECTOR INDEXES")} == {
        "note_vector_b",
        "entity_vector_b",
    }
    [row] = early.cypher(
        "MATCH (n:Note {namespace: $namespace, id: $id}) RETURN n.embedding_b AS vector", id=edited
    )
    wanted = models({"model": "large", "input": ["The ferry leaves at noon."]}).body["data"][0]["embedding"]
    assert np.dot(row["vector"], wanted / np.linalg.norm(wanted)) > 0.999
    assert found_by_meaning(early, "spare gaskets") == LONG

    # Its settings still name the old model.
    second.stop()
    second.start()
    assert "moved to large" in second.output()
    assert found_by_meaning(late, "kettle") == "The kettle is broken."


def test_a_refused_note_holds_the_move_up_until_it_is_taken_back_or_forced(team, embedder, move):
    first, second = team
    memory = Memory(first, "z")
    embedder.script = lambda request: (
        error(400) if request["model"] == "other" and "kettle is" in str(request) else models(request)
    )
    with pytest.raises(ModelRefused, match="--skip-refused"):
        move("other")
    assert (768, 768) in vectors(first)
    move("large")
    assert vectors(first) == {(None, 768)}

    # A process that is frozen through the whole move must not write into the slot that is gone.
    frozen = psutil.Process(second.process.pid)
    frozen.suspend()
    try:
        assert len(move("other", skip_refused=True).refused) == 1
    finally:
        frozen.resume()
    assert second.http.post("/v1/notes", json={"notes": [{"content": "Awake."}]}).status_code in (200, 503)
    assert vectors(first) == {(768, None), (None, None)}
    # It has no vector now, and is still found by its words.
    assert "The kettle is broken." in [hit["content"] for hit in memory.search("kettle broken", top_k=50)]
    assert found_by_meaning(Memory(first, "a"), "ferry") == "The ferry leaves at noon."
