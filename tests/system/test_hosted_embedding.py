import pytest

from harness import Memory, Service, cypher, emptied, scripted_models, wait_for
from scripted import OUTAGES, embeddings, error

PREFIXES = {"embedding_query_prefix": "query: ", "embedding_document_prefix": "passage: "}


@pytest.fixture(scope="module")
def served(spare_neo4j, embedder, tmp_path_factory):
    """Beside another program's index, which has failed."""
    login = emptied(spare_neo4j)
    cypher(login, "CREATE (:Foreign {text: $text})", text="x" * 20_000)
    cypher(login, "CREATE INDEX foreign FOR (n:Foreign) ON (n.text)")
    wait_for(lambda: cypher(login, "SHOW INDEXES YIELD state WHERE state = 'FAILED'"))
    settings = scripted_models(embedder) | PREFIXES | {"embedding_attempts": 1, "mask_secrets": False}
    try:
        with Service(tmp_path_factory.mktemp("hosted") / "data", login, **settings) as service:
            yield service
    finally:
        cypher(login, "DROP INDEX foreign")


@pytest.fixture
def memory(served, embedder):
    embedder.script = embeddings
    return Memory(served)


@pytest.mark.parametrize("status", [400, 500])
def test_each_note_ends_stored_or_refused_and_search_outlives_the_model(memory, embedder, status):
    embedder.script = lambda request: (
        error(status) if "poison" in str(request["input"]) else embeddings(request)
    )
    results = memory.write("green tea", "poison", "black coffee")
    assert [result["status"] for result in results] == ["stored", "refused", "stored"]
    assert results[1]["error"]["code"] == "model_refused"
    assert memory.ids("coffee")[0] == results[2]["id"]

    embedder.script = lambda request: embeddings(request, dimensions=32)
    assert "32 dimensions" in memory.write("smaller")[0]["error"]["message"]

    embedder.script = lambda request: error(503)
    reply = memory.post("/v1/search", query="tea")
    assert (reply["hits"][0]["content"], reply["degraded"]) == ("green tea", ["embedding"])
    assert (
        memory.post("/v1/notes", expect=503, notes=[{"content": "x"}])["error"]["code"] == "model_unavailable"
    )


@pytest.mark.parametrize(("reply", "reason"), OUTAGES[:3])
def test_an_empty_account_leaves_captured_turns_with_the_plugin(memory, embedder, reply, reason):
    embedder.script = lambda request: reply
    body = {"session_id": "s", "messages": [{"role": "user", "content": "Hello"}]}
    response = memory.service.http.post("/v1/openclaw/capture", json=body)
    assert (response.status_code, reason in response.text) == (503, True)
    assert reason in str(memory.get("/v1/diagnostics"))
    assert reason not in memory.service.output()


def test_prefixes_are_sent_and_the_store_holds_a_process_to_them(memory, embedder, tmp_path):
    memory.add("green tea")
    memory.search("which tea")
    sent = [text for request in embedder.requests for text in request["input"]]
    assert {"passage: green tea", "query: which tea"} <= set(sent)
    assert (
        "prefixes" in Service(tmp_path / "data", memory.service.login, **scripted_models(embedder)).refusal()
    )


def test_masking_can_be_switched_off(memory):
    text = "Use ghp_" + "a1B2c3" * 6
    [result] = memory.post("/v1/notes", notes=[{"content": text}], mask_secrets=True)["results"]
    assert memory.note(result["id"])["content"] == text


def test_a_start_says_where_its_settings_come_from(served):
    assert "Settings come from the environment alone" in served.output()


def test_many_facts_are_committed_a_part_at_a_time(memory):
    notes = [
        {
            "content": f"Batch {n}",
            "relations": [{"source": f"a{at}", "type": "blocks", "target": f"b{n}"} for at in range(600)],
        }
        for n in range(2)
    ]
    memory.add(*notes)
    # A transaction gives all its claims one time.
    assert len(memory.cypher("MATCH (c:Claim {namespace: $namespace}) RETURN DISTINCT c.recorded_at")) == 2
