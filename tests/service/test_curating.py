"""Listing, editing and erasing."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import Memory, fact, stored_text


def test_pages_cover_every_note_once_newest_first(memory):
    memory.add(
        *(
            {"content": f"n{at}", "session": "s", "time": f"2025-01-0{1 + at % 3}", "tags": [f"T{at % 2}"]}
            for at in range(11)
        )
    )
    seen, page = [], {"next_cursor": ""}
    while page["next_cursor"] is not None:
        page = memory.get("/v1/notes", limit=4, cursor=page["next_cursor"])
        seen += page["notes"]
    assert len({note["id"] for note in seen}) == len(seen) == 11
    assert [note["time"] for note in seen] == sorted((note["time"] for note in seen), reverse=True)
    assert [
        n["content"] for n in memory.get("/v1/notes", tags="t1", since="2025-01-03", layer="message")["notes"]
    ] == ["n5"]
    assert "cursor" in memory.get("/v1/notes", expect=422, cursor="nonsense")["error"]["message"]


def test_entities_and_namespaces_come_in_pages(service, memory):
    memory.add({"content": "x", "entities": ["c", "a", "b"]})
    first = memory.get("/v1/entities", limit=2)
    second = memory.get("/v1/entities", limit=2, cursor=first["next_cursor"])
    assert ([e["name"] for e in first["entities"] + second["entities"]], second["next_cursor"]) == (
        ["a", "b", "c"],
        None,
    )
    listed, cursor = {}, ""
    while cursor is not None:
        page = service.http.get("/v1/namespaces", params={"limit": 20, "cursor": cursor}).json()
        listed |= {namespace["name"]: namespace["notes"] for namespace in page["namespaces"]}
        cursor = page["next_cursor"]
    assert listed[memory.namespace] == 1


def test_an_edit_is_indexed_kept_in_history_and_audited(memory):
    note_id, _ = memory.add(
        {"content": "The key is under the mat.", "tags": ["home"]}, "The bus leaves at six."
    )
    path = f"/v1/notes/{note_id}"
    edited = memory.patch(path, content="Granny keeps a spare in her shed.", expected_version=1)
    assert (edited["version"], edited["tags"][0]) == (2, "home")
    assert memory.ids("grandmother")[0] == note_id
    assert all("words" not in hit["explain"]["found_by"] for hit in memory.search("mat", explain=True))
    memory.patch(path, expect=409, pinned=True, expected_version=1)
    memory.patch(path, expect=422, content=" ")
    memory.patch(path, expect=422, content=None)
    assert memory.patch(path, metadata={"a": 1})["metadata"] == {"a": 1}
    edits = [
        revision for revision in memory.get(f"{path}/history")["revisions"] if revision["cause"] == "edit"
    ]
    assert [revision["content"] for revision in edits] == [edited["content"], "The key is under the mat."]
    log = [
        (e["action"], e["actor"])
        for e in memory.get("/v1/audit", id=note_id)["entries"]
        if e["actor"] == "local"
    ]
    assert log == [("note.edited", "local")] * 2 + [("note.stored", "local")]


def test_editing_relations_or_time_rebuilds_the_facts(memory):
    oslo, graz = memory.add(
        fact("Pia", "lives_in", "Oslo", "2021-01-01", content="a"),
        fact("Pia", "lives_in", "Graz", "2022-01-01", content="b"),
    )
    memory.patch(f"/v1/notes/{oslo}", time="2023-01-01")
    assert memory.facts("Pia") == {("Pia", "lives_in", "Oslo")}
    memory.patch(f"/v1/notes/{oslo}", relations=[{"source": "Pia", "type": "lives_in", "target": "Bern"}])
    assert memory.facts("Pia") == {("Pia", "lives_in", "Bern")}
    assert memory.graph("Oslo")["nodes"] == []
    memory.patch(
        f"/v1/notes/{graz}", expect=422, relations=[{"source": "Pia", "type": "adores", "target": "Bern"}]
    )
    assert memory.facts("Pia", as_of="2022-06-01") == {("Pia", "lives_in", "Graz")}


@pytest.mark.parametrize("what", ["note", "session", "entity", "namespace"])
def test_no_property_keeps_an_erased_word(service, memory, what):
    word = f"zqx{memory.namespace[-8:]}"
    secret = fact(
        f"{word} ltd", "owned_by", "Ana", content=f"{word}draft", session=f"{word}chat", layer="event"
    )
    secret |= {
        "speaker": f"{word}voice",
        "key": f"{word}key",
        "tags": [f"{word}tag"],
        "metadata": {word: word},
    }
    secret |= {
        "entities": [{"name": f"{word} ltd", "aliases": [f"{word}alias"]}],
        "context": word,
        "outcome": word,
    }
    note_id, other = memory.add(secret, fact("Ana", "lives_in", "Oslo"))
    memory.patch(f"/v1/notes/{note_id}", content=f"The {word} account is closed. " * 100)
    memory.settle()
    assert word in stored_text(service)
    target = {
        "note": f"notes/{note_id}",
        "session": f"sessions/{word}chat",
        "entity": f"entities/{word}ALIAS",
    }
    receipt = memory.delete("/v1/" + target.get(what, f"namespaces/{memory.namespace}"))
    assert word not in stored_text(service)
    assert receipt["notes"] == (2 if what == "namespace" else 1)
    assert receipt["revisions"] >= 1
    if what == "namespace":
        assert memory.namespace not in stored_text(service)
    else:
        assert memory.ids("Ana") == [other]
        assert memory.facts("Ana") == {("Ana", "lives_in", "Oslo")}
    memory.add(secret)


def test_erasing_an_entity_reaches_text_and_old_revisions_but_not_other_words(service, memory):
    named, plain, edited, _ = memory.add(
        {"content": "x", "entities": ["Quorv"]}, "ask QUORV's boss", "quorv again", "a quorvum"
    )
    memory.patch(f"/v1/notes/{edited}", content="someone again")
    assert set(memory.delete("/v1/entities/quorv", dry_run=True)["note_ids"]) == {named, plain}
    assert memory.status()["notes"] == 4
    memory.delete("/v1/entities/quorv")
    assert memory.status()["notes"] == 2
    assert "quorv" not in stored_text(service).replace("quorvum", "")


def test_an_entity_keeps_only_what_other_notes_say(memory):
    first, _ = memory.add(
        {"content": "a", "entities": [{"name": "REX", "type": "Person", "aliases": ["rexy"]}]},
        {"content": "b", "entities": ["Rex"]},
    )
    memory.delete(f"/v1/notes/{first}")
    assert [(e["name"], e["type"], e["aliases"]) for e in memory.get("/v1/entities")["entities"]] == [
        ("Rex", None, [])
    ]


def test_an_alias_outlives_the_name_that_it_was_merged_into(memory):
    first, _ = memory.add(
        {"content": "a", "entities": [{"name": "Robert", "aliases": ["Rob"]}]},
        fact("Shop", "owned_by", "Rob"),
    )
    memory.delete(f"/v1/notes/{first}")
    assert memory.facts("Shop") == {("Shop", "owned_by", "Rob")}


def test_erasing_turns_closes_the_gap(memory):
    ids = memory.add(*({"content": f"t{at}", "session": "s"} for at in range(5)))
    for at in (2, 1, 4):
        memory.delete(f"/v1/notes/{ids[at]}")
    memory.add({"content": "t5", "session": "s"})
    steps = memory.cypher(
        "MATCH (a:Note {namespace: $namespace})-[:NEXT]->(b) RETURN a.content + b.content AS step"
    )
    assert sorted(row["step"] for row in steps) == ["t0t3", "t3t5"]


def test_changing_what_is_not_there_makes_no_namespace(service):
    memory = Memory(service)
    for path in ("notes/x", "sessions/x", "entities/x"):
        memory.delete(f"/v1/{path}", expect=404)
    memory.patch("/v1/notes/x", expect=404, pinned=True)
    assert memory.cypher("MATCH (n:Namespace {name: $namespace}) RETURN n.name") == []


def test_reads_go_on_while_what_they_read_is_erased(memory):
    hub, *others = memory.add(*(fact("Hub", "related_to", f"Spoke {at}") for at in range(25)))
    memory.settle()
    with ThreadPoolExecutor(1) as pool:
        erasing = pool.submit(lambda: [memory.delete(f"/v1/notes/{note_id}") for note_id in others])
        while not erasing.done():
            assert memory.note(hub) and memory.get("/v1/entities") and memory.facts("Hub")
            assert '"kind": "end"' in memory.exported()
        erasing.result()
    assert memory.facts("Hub") == {("Hub", "related_to", "Spoke 0")}


def test_long_notes_end_a_page_early(memory):
    written = memory.add(*(f"Note {at}." for at in range(8)))
    # Written past the service, which would take minutes to index them.
    memory.settle()
    memory.cypher("MATCH (n:Note {namespace: $namespace}) SET n.content = $long", long="x" * 1_900_000)
    first = memory.get("/v1/notes", limit=1000)
    rest = memory.get("/v1/notes", limit=1000, cursor=first["next_cursor"])
    assert (len(first["notes"]), rest["next_cursor"]) == (5, None)
    assert [note["id"] for note in first["notes"] + rest["notes"]] == written[::-1]
    memory.delete(f"/v1/namespaces/{memory.namespace}")
