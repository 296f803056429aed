"""Backups, duplicates and edits, where they meet."""

import json

import pytest

from harness import fact


def lives(city, **fields):
    return fact("Ana", "lives_in", city) | {"content": f"Ana lives in {city}", **fields}


def rules(memory):
    return memory.get("/v1/notes", layer="rule")["notes"]


def test_an_erased_rule_leaves_the_export_whole_and_stays_dismissed(memory):
    memory.add({"content": "Deploy on Fridays", "type": "decision"})
    memory.post("/v1/reflect")
    memory.delete(f"/v1/notes/{rules(memory)[0]['id']}")
    copy = memory.restored(memory.exported())
    copy.cypher("MATCH (n:Namespace {name: $namespace}) SET n.reflected = 0")
    copy.post("/v1/reflect")
    assert (copy.status()["notes"], rules(copy)) == (1, [])


def test_an_export_straight_after_erasing_a_turn_is_whole(memory):
    first, _ = memory.add(
        *({"content": text, "session": "s"} for text in ("We decided to use Redis", "Fine"))
    )
    memory.post("/v1/sessions/end", session="s")
    memory.settle()
    memory.delete(f"/v1/notes/{first}")
    assert memory.restored(memory.exported()).status()["notes"] == 1


def test_an_export_beside_an_edit_restores_a_graph_that_agrees_with_its_notes(memory):
    [note_id] = memory.add(lives("Oslo"))
    memory.settle()
    before = memory.exported().split("\n")
    memory.patch(f"/v1/notes/{note_id}", content="Ana lives in Rome", relations=lives("Rome")["relations"])
    after = memory.exported().split("\n")

    def first_fact(lines):
        return next(at for at, line in enumerate(lines) if json.loads(line)["kind"] == "fact")

    # What a reader gets if the edit falls between the notes and the facts.
    copy = memory.restored("\n".join(before[: first_fact(before)] + after[first_fact(after) :]))
    assert copy.facts("Ana") == {("Ana", "lives_in", "Oslo")}


def test_the_retry_of_a_duplicate_changes_nothing_even_after_a_restore(memory):
    results = memory.write(lives("Oslo", key="a")) + memory.write(lives("Oslo", key="b"), lives("Rome"))
    for each in (memory, memory.restored(memory.exported())):
        assert [(r["id"], r["status"]) for r in each.write(lives("Oslo", key="b"))] == [
            (results[0]["id"], "duplicate")
        ]
        assert each.facts("Ana") == {("Ana", "lives_in", "Rome")}
    memory.delete(f"/v1/notes/{results[0]['id']}")
    assert memory.add({"content": "Another", "id": results[0]["id"]}, lives("Oslo", key="b"))


def test_new_text_drops_the_facts_that_it_no_longer_names_and_a_revert_brings_them_back(memory):
    [note_id] = memory.add(lives("Oslo", content="Ana livs in Oslo"))
    mended = memory.patch(f"/v1/notes/{note_id}", content="Ana lives in Oslo")
    assert memory.facts("Ana") == {("Ana", "lives_in", "Oslo")}
    assert memory.patch(f"/v1/notes/{note_id}", content="Ana lives in Rome")["relations"] == []
    assert "Oslo" not in memory.context("Where does Ana live?")["text"]
    memory.post(f"/v1/notes/{note_id}/revert", version=mended["version"])
    assert memory.facts("Ana") == {("Ana", "lives_in", "Oslo")}


@pytest.mark.parametrize("kind", ["Person", None])
def test_a_listed_entity_outlives_the_fact_that_also_names_it(memory, kind):
    [note_id] = memory.add(lives("Oslo", content="She moved north", entities=[{"name": "Ana", "type": kind}]))
    for each in (memory.restored(memory.exported()), memory):
        each.patch(f"/v1/notes/{note_id}", relations=[])
        assert [(e["name"], e["type"]) for e in each.get("/v1/entities")["entities"]] == [("Ana", kind)]


def test_a_revert_is_refused_after_an_unseen_edit(memory):
    [note_id] = memory.add("Code 1")
    seen, unseen = (memory.patch(f"/v1/notes/{note_id}", content=f"Code {n}")["version"] for n in (2, 3))
    memory.post(f"/v1/notes/{note_id}/revert", expect=409, version=1, expected_version=seen)
    assert (
        memory.post(f"/v1/notes/{note_id}/revert", version=1, expected_version=unseen)["content"] == "Code 1"
    )


def test_a_revision_that_repeats_grew_past_the_limit_can_be_restored(memory):
    tags = [f"tag {at}" for at in range(1001)]
    [note_id] = memory.add({"content": "Tea", "tags": tags[:1000]})
    memory.write({"content": "Tea", "tags": tags[1000:]})
    memory.patch(f"/v1/notes/{note_id}", tags=[])
    assert memory.post(f"/v1/notes/{note_id}/revert", version=2)["tags"][:1001] == tags


def test_paging_ends_at_an_offset_with_seconds(memory):
    written = memory.add(
        *({"content": f"Day {day}", "time": f"2025-01-0{day}T00:00:00+01:00:20"} for day in (1, 2))
    )
    first = memory.get("/v1/notes", limit=1)
    second = memory.get("/v1/notes", limit=1, cursor=first["next_cursor"])
    assert ([page["notes"][0]["id"] for page in (second, first)], second["next_cursor"]) == (written, None)
    assert second["notes"][0]["time"] == "2024-12-31T23:59:40+01:00"


def test_the_work_of_one_request_is_bounded(memory):
    relations = [{"source": f"a{at}", "type": "blocks", "target": "b"} for at in range(1000)]
    aliased = [{"name": f"n{at}", "aliases": [f"n{at} {k}" for k in range(600)]} for at in range(2)]
    many = memory.post("/v1/notes", expect=422, notes=[{"content": "x", "relations": relations}] * 51)
    assert "50,000" in many["error"]["message"]
    assert (
        "1,000 aliases"
        in memory.post("/v1/notes", expect=422, notes=[{"content": "x", "entities": aliased}])["error"][
            "message"
        ]
    )
    assert "250,000" in memory.post("/v1/search", expect=413, query=[{}] * 250_001)["error"]["message"]


def test_a_note_that_states_a_fact_many_times_claims_it_once(memory):
    memory.add(lives("Oslo", relations=lives("Oslo")["relations"] * 1000))
    assert memory.cypher("MATCH (c:Claim {namespace: $namespace}) RETURN count(c) AS n") == [{"n": 1}]
