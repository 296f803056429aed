"""The Cortex tools and the layers behind them, with no LLM."""

import json
import subprocess
import sys

import pytest

from harness import Memory, environment, fact, free_port, stored_text
from toolbox import CHINESE_SESSION, ENGLISH_SESSION, call, data, layer, talk


def test_an_event_is_stored_searched_and_deleted(service, memory):
    event_id = data(memory, "store_event", summary="Port is 8443 (zqxport).", outcome="ok")["event_id"]
    memory.add("Lentil soup needs cumin.")
    [hit] = data(memory, "search_memory", query="which port?")
    assert set(hit) == {
        "id",
        "text",
        "source",
        "event_type",
        "quality_score",
        "timestamp",
        "score",
        "reason_tags",
    }
    assert (hit["id"], hit["source"], hit["event_type"]) == (event_id, "sessions_archive", "insight")
    assert {"recent", "decay:1.000"} <= set(hit["reason_tags"])
    assert call(memory, "store_event", summary="port is 8443 (zqxport)")["error"] == "duplicate_simhash"
    assert data(memory, "delete_memory", memory_id=event_id) == {"removed": 1}
    assert call(memory, "delete_memory", memory_id=event_id) == {"success": False, "data": {"removed": 0}}
    assert "zqxport" not in stored_text(service)
    again = data(memory, "store_event", input={"summary": "Port is 8443 (zqxport).", "entities": None})
    data(memory, "delete_memory", memory_id=again["event_id"])


def test_a_correction_in_a_long_summary_is_kept(memory):
    summary = "After the review of the staging cluster and its load balancer we agreed that the gateway " * 3
    for ending in ("uses port 8443.", "uses port 8444.", "does not use port 8443."):
        assert data(memory, "store_event", summary=summary + ending)


@pytest.mark.parametrize(
    ("name", "arguments", "error"),
    [
        ("search_memory", {}, "Invalid input provided. Missing 'query' parameter."),
        ("store_event", {"summary": " "}, "empty_summary"),
        ("store_event", {"summary": "x", "colour": 1}, "Invalid input provided. colour: unknown field"),
        ("resolve_graph_conflict", {"conflict_id": "x", "action": "accept"}, "conflict_not_found"),
    ],
)
def test_a_refusal_has_cortexs_shape(memory, name, arguments, error):
    assert call(memory, name, **arguments) == {"success": False, "error": error}


def test_an_empty_memory_answers_every_reading_tool(memory):
    assert data(memory, "search_memory", query=" ") == data(memory, "get_hot_context") == []
    assert set(data(memory, "get_auto_context")) == {"message", "suggestion"}
    assert data(memory, "reflect_memory")["reflected_count"] == 0
    assert data(memory, "sync_memory")["filesProcessed"] == 0
    assert memory.service.http.post("/v1/tools/dance").status_code == 404


def test_ruled_relations_are_stored_and_dropped_ones_reported(memory):
    stored = data(
        memory,
        "store_event",
        summary="The pool fix ended the timeouts, which Ana owned.",
        event_type="solution",
        entities=[{"name": "Pool fix", "type": "Fix"}, {"id": "Timeouts", "type": "Issue"}, "Grafana"],
        relations=[
            "Pool fix|resolves|Timeouts",
            {"source": "Ana", "type": "owner_of", "target": "Timeouts"},
            "a|b",
            {"source": "x"},
        ],
    )
    assert [entry["relation"] for entry in stored["rejected_relations"]] == ["a|b", {"source": "x"}]
    assert memory.note(stored["event_id"])["type"] == "fix"
    graph = data(memory, "query_graph", entity="Pool fix", dir="outgoing", path_to="Ana", max_depth=9)
    assert (
        graph["edges"]
        == [{"source": "Pool fix", "target": "Timeouts", "type": "resolves"}]
        == graph["path"][:1]
    )
    assert (graph["path"][1]["type"], graph["max_depth"], graph["rel"]) == ("owned_by", 4, "")
    assert graph["relation_type_distribution"] == [{"type": "resolves", "count": 1}]
    assert {"id": "Ana", "type": "entity"} in graph["nodes"]
    assert len(data(memory, "query_graph", entity="Grafana", rel="co_occurrence")["edges"]) == 3


def test_a_conflict_is_listed_and_resolved_once(memory):
    memory.add(*(fact("Ana", "lives_in", city, "2025-01-01") for city in ("Braga", "Porto")))
    [item] = data(memory, "list_graph_conflicts")["items"]
    assert item["existing_relation_keys"] == ["ana|lives_in|braga"]
    assert (
        data(memory, "resolve_graph_conflict", conflict_id=item["conflict_id"], action="accept")["action"]
        == "accept"
    )
    again = call(memory, "resolve_graph_conflict", conflict_id=item["conflict_id"], action="reject")
    assert again["error"] == "conflict_already_accepted"
    assert memory.facts("Ana") == {("Ana", "lives_in", "Porto")}


def test_a_fact_can_return(memory):
    for at, city in enumerate(("Braga", "Porto", "Braga")):
        data(memory, "store_event", summary=f"Move {at}", relations=[f"Ana|lives_in|{city}"])
    assert memory.facts("Ana") == {("Ana", "lives_in", "Braga")}


@pytest.mark.parametrize(
    ("session", "words"),
    [(ENGLISH_SESSION, ("timeout", "pool size to 50")), (CHINESE_SESSION, ("超时", "连接池"))],
)
def test_a_failure_and_its_fix_give_an_event_and_a_rule_that_cites_it(memory, session, words):
    turns = talk(memory, "s", session)
    assert data(memory, "reflect_memory")["reflected_count"] == 1
    [fix], [rule] = layer(memory, "event", type="fix"), layer(memory, "rule")
    assert all(word in fix["content"] and word in rule["content"] for word in words)
    assert rule["content"].isascii() == words[0].isascii()

    def sources(note):
        links = memory.note(note["id"])["links"]
        return {
            link["id"] for link in links if (link["type"], link["direction"]) == ("derived_from", "outgoing")
        }

    assert sources(rule) == {fix["id"]}
    assert turns[0] in sources(fix)
    assert data(memory, "reflect_memory")["reflected_count"] == 0
    talk(memory, "another day", session)
    assert data(memory, "reflect_memory")["reflected_count"] == 0
    assert [event["id"] for event in layer(memory, "event", type="fix")] == [fix["id"]]


def test_a_session_is_read_once_over_its_whole_length(memory):
    chatter = [("assistant", f"Meanwhile, item {at} of the inventory is on shelf {at}.") for at in range(230)]
    talk(memory, "s", [ENGLISH_SESSION[0], *chatter, *ENGLISH_SESSION[1:]])
    assert [memory.post("/v1/sessions/end", session="s")["queued"] for _ in range(2)] == [True, False]
    memory.settle()
    [fix] = layer(memory, "event", type="fix")
    assert "timeout" in fix["content"]
    talk(memory, "s", [("user", "We decided to ship on Mondays.")])
    memory.post("/v1/sessions/end", session="s")
    memory.settle()
    assert [event["type"] for event in layer(memory, "event", type=["fix", "decision"])] == [
        "decision",
        "fix",
    ]


def test_words_that_only_resemble_success_give_no_fix(memory):
    talk(
        memory,
        "s",
        [
            ("user", "The build failed."),
            ("user", "The token is broken, it is not fixed."),
            ("user", "还没解决。"),
        ],
    )
    data(memory, "reflect_memory")
    assert layer(memory, "event", type="fix") == []


def test_rules_are_written_out_edited_and_erased(service, memory):
    path = service.data_dir / "rules" / memory.namespace / "CORTEX_RULES.md"
    for summary in (
        "Always warm the edge cache fully before switching traffic.",
        "Warm the edge cache before switching traffic.",
    ):
        data(memory, "store_event", summary=summary)
    assert data(memory, "reflect_memory")["reflected_count"] == 1
    [rule] = layer(memory, "rule")
    assert path.read_text(encoding="utf-8") == f"# CORTEX_RULES.md\n\n## Reflected Rule\n{rule['content']}\n"
    memory.patch(f"/v1/notes/{rule['id']}", content="Warm it twice.")
    assert path.read_text(encoding="utf-8").endswith("\nWarm it twice.\n")
    data(memory, "delete_memory", memory_id=rule["id"])
    assert not path.exists()
    assert data(memory, "reflect_memory")["reflected_count"] == 0


def test_erasing_a_turn_takes_its_events_and_rules_and_the_rest_is_made_again(service, memory):
    talk(memory, "one", ENGLISH_SESSION)
    [secret, *_] = talk(
        memory,
        "two",
        [*[("user", "The zqxvault import failed.")], *ENGLISH_SESSION[1:], ("user", "I prefer tabs.")],
    )
    assert data(memory, "reflect_memory")["reflected_count"] == 3
    memory.settle()
    assert data(memory, "delete_memory", memory_id=secret)["removed"] > 3
    data(memory, "reflect_memory")
    memory.settle()
    assert "zqxvault" not in stored_text(service) + (
        service.data_dir / "rules" / memory.namespace / "CORTEX_RULES.md"
    ).read_text(encoding="utf-8")
    assert sorted(event["type"] for event in layer(memory, "event")) == ["conversation_summary"] * 2 + [
        "fix",
        "preference",
    ]


def test_hot_context_is_bounded_and_repeats_nothing(memory):
    memory.add({"content": "The disk filled up.", "type": "issue", "time": "2020-01-01"})
    memory.add(
        *({"content": f"Rule {at}. " + "Be brief. " * 300, "layer": "rule"} for at in range(9)),
        *(f"Event {at}" for at in range(9)),
    )
    hot = data(memory, "get_hot_context", limit=6)
    assert [item["source"] for item in hot] == ["CORTEX_RULES.md"] * 2 + ["sessions_archive"] * 4
    assert [item["text"] for item in hot[2:4]] == ["The disk filled up.", "Event 8"]
    assert len({item["id"] for item in hot}) == 6
    assert len(json.dumps(hot)) < 3000


def test_auto_context_follows_the_latest_message_and_counts_no_hits(service, memory):
    [tea] = talk(memory, "earlier", [("user", "I take my tea without sugar.")])
    talk(memory, "now", [("user", "How do I like my tea?"), ("assistant", "Let me look.")])
    found = data(memory, "get_auto_context", include_hot=False)["auto_search"]
    assert (found["query"], [hit["id"] for hit in found["results"]]) == ("How do I like my tea?", [tea])
    assert memory.note(tea)["hits"] == 0
    assert data(Memory(service), "search_memory", query="tea") == []


def test_doctor_passes_on_a_healthy_service_and_fails_without_one(service, memory):
    def doctor(url):
        command = [sys.executable, "-m", "notegrove", "doctor", "-n", memory.namespace]
        return subprocess.run(command, env=environment(url=url), capture_output=True, encoding="utf-8")

    healthy, absent = doctor(service.url), doctor(f"http://127.0.0.1:{free_port()}")
    assert (healthy.returncode, absent.returncode) == (0, 1)
    assert "384 dimensions" in healthy.stdout
    assert "notegrove serve" in absent.stdout


def test_a_rule_follows_its_event_unless_a_user_erased_or_reworded_it(memory):
    texts = ("We use MySQL.", "Standup is at nine.", "Invoices go out on Mondays.", "Backups run nightly.")
    edited, standup, _, superseded = memory.add(*({"content": text, "type": "decision"} for text in texts))
    data(memory, "reflect_memory")
    rules = {text: rule["id"] for rule in layer(memory, "rule") for text in texts if text in rule["content"]}
    memory.patch(f"/v1/notes/{rules[texts[0]]}", content="Prefer MySQL.")
    memory.delete(f"/v1/notes/{rules[texts[2]]}")
    memory.patch(f"/v1/notes/{edited}", time="2020-01-01")
    memory.patch(f"/v1/notes/{standup}", content="Standup is at ten.")
    memory.add({"content": "No more backups.", "supersedes": superseded})
    data(memory, "reflect_memory")
    assert {rule["content"] for rule in layer(memory, "rule")} == {
        "Prefer MySQL.",
        "Keep to this decision: Standup is at ten.",
    }
