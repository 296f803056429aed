"""Fusion, a hosted reranker, the timers and diagnostics, with scripted endpoints."""

import json
import threading

import pytest

from harness import Memory, Service, emptied, wait_for
from scripted import Reply, ScriptedEndpoint, error
from toolbox import ENGLISH_SESSION, data, layer, talk

TEAS = [
    "Ana drinks green tea.",
    "Ana drinks her tea without sugar.",
    "Ana buys tea in Porto.",
    "Ana likes tea at four.",
]


def says(**by_field):
    """Answers the prompts whose reply has one of these fields, and nonsense to the others."""

    def script(request):
        if "documents" in request:
            scores = [0.99 if "Porto" in text else 0.01 for text in request["documents"]]
            return Reply(
                {
                    "results": [{"index": at, "relevance_score": score} for at, score in enumerate(scores)][
                        ::-1
                    ]
                }
            )
        fields = request["response_format"]["json_schema"]["schema"]["properties"]
        reply = next((reply for field, reply in by_field.items() if field in fields), {})
        return Reply({"choices": [{"message": {"content": json.dumps(reply)}, "finish_reason": "stop"}]})

    return script


@pytest.fixture(scope="module")
def models():
    with ScriptedEndpoint(says()) as endpoint:
        yield endpoint


@pytest.fixture(scope="module")
def equipped(spare_neo4j, models, tmp_path_factory):
    emptied(spare_neo4j)
    folder = tmp_path_factory.mktemp("equipped")
    settings = {
        f"{kind}_{name}": value
        for kind in ("llm", "reranker")
        for name, value in (("base_url", models.url), ("model", "m"))
    }
    timers = {"session_idle_minutes": 0.01, "auto_reflect": True, "auto_reflect_interval_minutes": 0.01}
    with Service(
        folder / "data",
        spare_neo4j,
        reranker_timeout_seconds=1,
        sync_folders=json.dumps([str(folder / "absent")]),
        **settings,
        **timers,
    ) as service:
        yield service


@pytest.fixture
def memory(equipped, models):
    models.script = says()
    return Memory(equipped)


def test_fusion_sees_more_than_top_k_and_its_evidence_is_checked(memory, models):
    ids = memory.add(*TEAS)
    models.script = says(answer={"answer": "Green, unsweetened.", "evidence": [4, 99, 0], "confidence": 7})
    [fused] = data(memory, "search_memory", query="Ana's tea", top_k=1)
    assert (fused["text"], fused["source"], fused["quality_score"]) == (
        "Green, unsweetened.",
        "llm_fusion",
        1,
    )
    assert len(fused["fused_evidence_ids"]) == 1
    assert set(fused["fused_evidence_ids"]) < set(ids)
    led = data(memory, "search_memory", query="Ana's tea", fusion_mode="candidates")
    assert [hit["source"] for hit in led] == ["llm_fusion", "sessions_archive", "sessions_archive"]

    models.script = says(answer={"answer": "Invented.", "evidence": [99]})
    plain = data(memory, "search_memory", query="Ana's tea")
    assert all("degraded:fusion" in hit["reason_tags"] and hit["id"] in ids for hit in plain)
    assert [hit["score"] for hit in plain] == sorted((hit["score"] for hit in plain), reverse=True)


def test_a_hosted_reranker_is_blended_in_and_has_a_deadline(memory, models):
    ids = memory.add(*TEAS)
    hits = memory.search("Ana's tea", mode="deep", explain=True)
    assert [hit["id"] for hit in hits if hit["explain"]["signals"]["reranker"] > 0] == [ids[2]]
    assert all(hit["explain"]["signals"]["freshness"] for hit in hits)
    released = threading.Event()
    models.script = lambda request: released.wait() and says()(request)
    try:
        reply = memory.post("/v1/search", query="Ana's tea", mode="deep")
    finally:
        released.set()
    assert (len(reply["hits"]), reply["degraded"]) == (4, ["rerank"])


def test_an_idle_session_becomes_an_event_and_a_rule_by_itself(memory, models):
    summary, rule = (
        "A deploy timeout was mended by a pool of 50.",
        "When a deploy hits a timeout, raise the pool to 50.",
    )
    models.script = says(events={"events": [{"summary": summary, "event_type": "fix"}]}, rule={"rule": rule})
    talk(memory, "s", ENGLISH_SESSION)
    assert [note["content"] for note in wait_for(lambda: layer(memory, "rule"))] == [rule]
    assert [(note["content"], note["type"]) for note in layer(memory, "event")] == [(summary, "fix")]


def test_diagnostics_name_each_failure_and_its_remedy(equipped, memory, models):
    models.script = lambda request: error(401)
    equipped.cypher("DROP INDEX claim_conflict")
    report = data(memory, "diagnostics")
    failed = {check["name"]: check["message"] for check in report["checks"] if not check["passed"]}
    assert (report["status"], set(failed)) == ("failing", {"Indexes", "Reranker", "LLM", "Sources"})
    assert "claim_conflict" in failed["Indexes"]
    assert len(report["recommendations"]) == 4
    assert "tea" not in equipped.output()


def test_a_rule_with_an_invented_number_gives_way_to_the_keyless_one(memory, models):
    models.script = says(rule={"rule": "When the pool is full, raise it from 20 to 50."})
    memory.add({"content": "Raised the pool to 50.", "type": "fix"})
    [rule] = wait_for(lambda: layer(memory, "rule"))
    assert rule["content"] == "If it happens again, this worked: Raised the pool to 50."
