from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import Memory, fact


def test_a_note_comes_back_as_it_was_sent(memory):
    sent = {
        "content": "  Raised the pool to 60.\r\nNUL \0 and 团子 stay.  ",
        "time": "2025-03-01T23:30:00.000123-08:00",
        "speaker": "Zoë",
        "session": "ops/1",
        "layer": "event",
        "type": "fix",
        "context": "after the outage",
        "outcome": "worked",
        "metadata": {"big": 2**70, "none": None, "mixed": [1, "a", {"b": 0.5}], "": False},
        "pinned": True,
        "key": "k1",
    }
    [note_id] = memory.add(
        sent | {"tags": ["Ops"], "keywords": ["pool"], "entities": [{"name": "DB", "type": "resource"}]}
    )
    note = memory.note(note_id)
    assert {name: note[name] for name in sent} == sent
    assert (note["tags"][0], note["keywords"][0]) == ("Ops", "pool")
    assert note["entities"][0] == {"name": "DB", "type": "Resource"}
    assert (note["version"], note["superseded_by"], note["links"]) == (1, None, [])
    assert memory.search("pool")[0]["time"] == sent["time"]


def test_the_layer_follows_from_the_session_and_a_bare_time_is_utc(memory):
    turn, event = memory.add(
        {"content": "hello", "session": "s"}, {"content": "rain", "time": "2025-01-02 03:04"}
    )
    assert memory.note(turn)["layer"] == "message"
    assert (memory.note(event)["layer"], memory.note(event)["time"]) == ("event", "2025-01-02T03:04:00Z")


def test_one_key_or_id_stores_one_note(memory):
    first, again = memory.write({"content": "a", "key": "k"}, {"content": "b", "key": "k"})
    later, kept, kept_again = memory.write(
        {"content": "c", "key": "k"}, {"content": "d", "id": "evt_1"}, {"content": "e", "id": "evt_1"}
    )
    assert [r["status"] for r in (first, again, later, kept, kept_again)] == [
        "stored",
        "duplicate",
        "duplicate",
        "stored",
        "duplicate",
    ]
    assert first["id"] == again["id"] == later["id"]
    assert kept["id"] == "evt_1"
    assert memory.status()["notes"] == 2


def test_racing_turns_form_one_chain(memory):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: memory.add(*[{"content": "yes", "session": "s"}] * 3), range(8)))
    steps = memory.cypher(
        "MATCH (a:Note {namespace: $namespace})-[:NEXT]->(b) RETURN a.position AS a, b.position AS b"
    )
    assert sorted((step["a"], step["b"]) for step in steps) == [(at, at + 1) for at in range(1, 24)]


def test_a_batch_keeps_its_order_across_commits(memory):
    ids = memory.add(*({"content": f"turn {at}", "session": "s"} for at in range(230)))
    stored = memory.cypher("MATCH (n:Note {namespace: $namespace}) RETURN n.id AS id ORDER BY n.position")
    assert [row["id"] for row in stored] == ids


def test_relations_are_typed_edges_between_labelled_entities(memory):
    entities = [{"name": "Ana", "type": "Person"}, {"name": "Porto", "type": "Location"}, "Ana"]
    [note_id] = memory.add(fact("Ana", "lives_in", "Porto", entities=entities))
    assert memory.cypher(
        "MATCH (a:Entity:Person {namespace: $namespace})-[r:LIVES_IN]->(:Entity:Location) "
        "RETURN a.name AS name, r.note_ids AS notes, size(a.embedding_a) AS size"
    ) == [{"name": "Ana", "notes": [note_id], "size": 384}]
    assert [memory.status()[count] for count in ("notes", "entities", "relations")] == [1, 2, 1]


def test_namespaces_are_walls(service, memory):
    other = Memory(service)
    [mine] = memory.add(fact("Dr. Lund", "lives_in", "Oslo", key="k"))
    other.add(fact("Dr. Lund", "lives_in", "Graz", key="k"))
    other.get(f"/v1/notes/{mine}", expect=404)
    assert memory.ids("Where does Dr. Lund live?") == [mine]
    assert memory.facts("dr. lund") == {("Dr. Lund", "lives_in", "Oslo")}


@pytest.mark.parametrize(
    ("note", "named"),
    [
        ({"content": " \n\u200b"}, "notes[1].content: must not be blank"),
        ({}, "notes[1].content"),
        ({"content": "x", "time": "last tuesday"}, "notes[1].time: 'last tuesday' is not an ISO 8601 time"),
        ({"content": "x", "time": 1700000000}, "notes[1].time"),
        ({"content": "x", "time": "0001-01-01T00:00+14:00"}, "notes[1].time"),
        ({"content": "x", "layer": "dream"}, "notes[1].layer"),
        ({"content": "x", "speeker": "Ana"}, "notes[1].speeker: unknown field"),
        ({"content": "x", "entities": ["n" * 9000]}, "notes[1].entities[0].name"),
        ({"content": "x", "relations": [{"source": "a", "type": "blocks"}]}, "notes[1].relations[0].target"),
        ({"content": "x", "metadata": [1]}, "notes[1].metadata"),
    ],
)
def test_a_malformed_note_is_named_and_nothing_is_stored(memory, note, named):
    reply = memory.post("/v1/notes", expect=422, notes=[{"content": "fine"}, note])
    assert named in reply["error"]["message"]
    assert memory.status()["notes"] == 0


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b'{"notes": [', "not valid JSON"),
        (b"", "JSON object"),
        (b"[]", "JSON object"),
        (b'{"notes": [{"content": "caf\xe9"}]}', "UTF-8"),
        (b'{"notes": [{"content": "\\ud800"}]}', "notes[0].content"),
        (b'{"notes": [{"content": "x", "\\ud800": 1}]}', "notes[0]"),
        (b'{"notes": [{"content": "x", "metadata": {"a": NaN}}]}', "notes[0].metadata"),
        (b'{"notes": [{"content": "x", "metadata": {"a": "\\ud800"}}]}', "notes[0].metadata"),
        pytest.param(b"[" * 100_000, "nested", id="deep"),
    ],
)
def test_a_broken_body_is_a_4xx_with_its_cause(service, body, named):
    response = service.http.post("/v1/notes", content=body, headers={"Content-Type": "application/json"})
    assert 400 <= response.status_code < 500
    assert named in response.json()["error"]["message"]


def test_unknown_routes_and_notes_use_the_error_shape(memory):
    assert memory.get("/v1/nothing", expect=404)["error"]["code"] == "not_found"
    assert memory.get("/v1/notes/nothing", expect=404)["error"]["code"] == "not_found"
    assert memory.get("/v1/search", expect=405)["error"]["code"] == "method_not_allowed"


def test_a_web_page_cannot_borrow_loopback(service):
    for headers in ({"Host": "pages.example"}, {"Origin": "http://pages.example"}, {"Origin": "null"}):
        assert service.http.get("/v1/status", headers=headers).status_code == 403
    assert service.http.get("/v1/status", headers={"Origin": service.url}).status_code == 200


def test_a_body_past_the_limit_is_refused(service):
    chunks = [b" " * 2**20] * 33
    for body in (b"".join(chunks), iter(chunks)):
        response = service.http.post("/v1/notes", content=body, headers={"Content-Type": "application/json"})
        assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")
