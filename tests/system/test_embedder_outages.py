import pytest

from harness import Memory, Service, scripted_models
from scripted import embeddings, error


@pytest.mark.parametrize("status", [400, 500])
def test_each_note_ends_stored_or_refused_and_search_outlives_the_model(
    empty_neo4j, endpoint, tmp_path, status
):
    settings = scripted_models(endpoint) | {"embedding_attempts": 1}
    with Service(tmp_path / "data", empty_neo4j, **settings) as service:
        memory = Memory(service)
        endpoint.script = lambda request: (
            error(status) if "poison" in request["input"] else embeddings(request)
        )
        results = memory.write("green tea", "poison", "black coffee")
        assert [result["status"] for result in results] == ["stored", "refused", "stored"]
        assert results[1]["error"]["code"] == "model_refused"
        assert memory.ids("coffee")[0] == results[2]["id"]

        endpoint.script = lambda request: embeddings(request, dimensions=32)
        assert "32 dimensions" in memory.write("smaller")[0]["error"]["message"]

        endpoint.script = lambda request: error(503)
        reply = memory.post("/v1/search", query="tea")
        assert ([hit["content"] for hit in reply["hits"]], reply["degraded"]) == (
            ["green tea"],
            ["embedding"],
        )
        assert (
            memory.post("/v1/notes", expect=503, notes=[{"content": "x"}])["error"]["code"]
            == "model_unavailable"
        )
