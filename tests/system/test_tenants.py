"""Every route and tool, tried with keys that must not get through."""

import json
from types import SimpleNamespace

import pytest

from harness import Memory, Service, fact, scripted_models, stored_text, wait_for
from notegrove import Client, Forbidden
from notegrove.mcp.tools import TOOLS as MCP_TOOLS

WORD = "zanzibarite"
OPEN = {"GET /healthz", "GET /readyz"}
SHARED = ["GET /v1/schema", "GET /v1/tools", "GET /v1/namespaces", "POST /v1/openclaw/namespace"]
ADMIN_ONLY = ["POST /v1/keys", "GET /v1/keys", "DELETE /v1/keys/{key_id}", "POST /v1/sync", "GET /metrics"]
QUERY = {"query": "Where does Ann live?"}
READS = {
    **dict.fromkeys(["POST /v1/search", "POST /v1/context", "POST /v1/answer"], QUERY),
    "POST /v1/graph/query": {"entity": "Ann", "depth": 3},
    "POST /v1/sources/query": {"names": ["file"]},
    **{
        f"GET /v1/{path}": {}
        for path in ("notes", "notes/{note_id}", "notes/{note_id}/history", "status", "audit")
    },
    **{
        f"GET /v1/{path}": {}
        for path in ("entities", "entities/twins", "conflicts", "jobs", "rules", "export")
    },
    "POST /v1/profile": {"subject": "Ann"},
    "GET /v1/timeline": {"entity": "Ann"},
    "GET /v1/turns": {"session": "chat"},
    **{f"GET /v1/{path}": {} for path in ("sessions", "access")},
    "POST /v1/tools/search_memory": QUERY,
    "POST /v1/tools/query_graph": {"entity": "Ann"},
    **{
        f"POST /v1/tools/{name}": {}
        for name in ("get_hot_context", "get_auto_context", "list_graph_conflicts")
    },
}
# In an order in which the owner can run them all.
WRITES = {
    "POST /v1/notes": {"notes": [{"content": "Moved.", "supersedes": ["{note_id}"]}]},
    "POST /v1/sources/notes": {"notes": [{"content": "Hello.", "id": "other"}]},
    "POST /v1/sources": {"name": "file", "cursor": "1"},
    "POST /v1/messages": {"messages": [{"role": "user", "content": "Hello."}]},
    "POST /v1/documents": {},
    "POST /v1/hooks/capture": {
        "host": "codex",
        "session_id": "s",
        "turn_id": "t",
        "role": "user",
        "text": "Hello.",
        "time": "2026-01-01",
    },
    "POST /v1/erase": {"filters": {"speaker": "Nobody"}},
    "POST /v1/import": {"records": []},
    "POST /v1/conflicts/{conflict_id}": {"action": "accept"},
    "PATCH /v1/notes/{note_id}": {"content": "Edited."},
    "POST /v1/notes/{note_id}/revert": {"version": 1},
    "POST /v1/facts/reject": {"source": "Cy", "type": "lives_in", "target": "Graz"},
    "POST /v1/entities/merge": {"entity": "Ann", "into": "Bob"},
    "POST /v1/entities/unmerge": {"entity": "Ann"},
    "POST /v1/sessions/end": {"session": "chat"},
    **{f"POST /v1/{path}": {} for path in ("jobs/retry", "enrich", "reflect", "tools/reflect_memory")},
    "GET /v1/diagnostics": {},
    "POST /v1/tools/diagnostics": {},
    "POST /v1/tools/store_event": {"summary": "Bob likes tea."},
    "POST /v1/tools/resolve_graph_conflict": {"conflict_id": "{conflict_id}", "action": "reject"},
    "DELETE /v1/notes/{note_id}": {},
    "POST /v1/tools/delete_memory": {"memory_id": "{note_id}"},
    "DELETE /v1/sessions/{session}": {},
    "DELETE /v1/entities/{name}": {},
    "DELETE /v1/namespaces/{namespace}": {},
}
MCP_READS = {
    "recall": QUERY,
    "get_context": QUERY,
    "get_profile": {"subject": "Ann"},
    "list_notes": {},
    "read_note": {"id": "{note_id}"},
    "follow_graph": {"entity": "Ann"},
}
MCP_WRITES = {
    "correct": {"id": "{note_id}", "content": "Edited."},
    "forget": {"id": "{note_id}"},
    "remember": {"content": "Moved."},
}


@pytest.fixture
def victim(team):
    memory = Memory(team[0])
    memory.write(
        fact("Ann", "lives_in", WORD, "2020-01-01", id="home"),
        fact("Ann", "lives_in", f"Old {WORD}", "2020-01-01"),
        fact("Bob", "works_at", WORD),
        {"content": f"Ann lives in {WORD}, I hear.", "session": "chat"},
        {"content": f"Always greet Ann in {WORD}.", "layer": "rule"},
    )
    memory.patch("/v1/notes/home", tags=[WORD])
    memory.post("/v1/sources", name="file", cursor=WORD)
    memory.settle()
    [conflict] = memory.get("/v1/conflicts")["conflicts"]
    ids = {"note_id": "home", "conflict_id": conflict["id"], "session": "chat", "name": "Ann", "key_id": "k"}
    return SimpleNamespace(memory=memory, namespace=memory.namespace, ids=ids, before=memory.exported())


def filled(value, ids):
    text = json.dumps(value)
    for name, real in ids.items():
        text = text.replace(f"{{{name}}}", real)
    return json.loads(text)


def send(service, operation, fields, namespace, ids, key):
    method, path = filled(operation, ids | {"namespace": namespace}).split()
    scope, body = {"namespace": namespace}, filled(fields, ids)
    if operation in SHARED + ADMIN_ONLY:
        options = {"json": {}} if method == "POST" else {}
    elif path == "/v1/documents":
        options = {"data": scope, "files": {"file": ("a.txt", "Hello.")}}
    elif path.startswith("/v1/tools/"):
        options = {"params": scope, "json": body}
    else:
        options = {"json" if method in ("POST", "PATCH") else "params": scope | body}
    return service.http.request(method, path, headers=key, **options)


def call_tool(service, tool, arguments, namespace, ids, key):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    response = service.http.post(
        "/mcp",
        params={"namespace": namespace},
        headers=key | {"Accept": "application/json, text/event-stream"},
        json=call | {"params": {"name": tool, "arguments": filled(arguments, ids)}},
    )
    return response.json()["result"]["content"][0]["text"] if response.is_success else response.text


def test_the_walk_leaves_out_no_route_and_no_tool(team):
    paths = team[0].http.get("/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    routes |= {f"POST /v1/tools/{tool['name']}" for tool in team[0].http.get("/v1/tools").json()["tools"]}
    tested_apart = {"POST /v1/tools/{name}", "POST /v1/tools/sync_memory", "POST /v1/openclaw/capture"}
    assert routes == {*OPEN, *SHARED, *ADMIN_ONLY, *READS, *WRITES, *tested_apart}
    assert MCP_TOOLS.keys() == MCP_READS.keys() | MCP_WRITES.keys()


def test_another_tenants_key_reads_and_changes_nothing(team, victim):
    first, second = team
    # Neither of these is the victim's name, though each nearly is.
    own = victim.namespace[:-1]
    key = first.key(namespaces=[own], prefixes=[victim.namespace + "/"])
    Memory(first, own).add(fact("Ann", "works_at", "Norvo"))
    for operation, fields in (READS | WRITES).items():
        assert send(second, operation, fields, victim.namespace, victim.ids, key).status_code == 403, (
            operation
        )
        response = send(second, operation, fields, own, victim.ids, key)
        assert response.status_code in (200, 404, 409, 422) and WORD not in response.text.lower(), operation
    for tool, arguments in (MCP_READS | MCP_WRITES).items():
        assert call_tool(second, tool, arguments, victim.namespace, victim.ids, key).startswith(
            "forbidden"
        ), tool
        assert WORD not in call_tool(second, tool, arguments, own, victim.ids, key).lower()
    for operation in [*ADMIN_ONLY, "POST /v1/tools/sync_memory"]:
        assert send(second, operation, {}, own, victim.ids, key).status_code == 403, operation
    for operation in SHARED:
        response = send(second, operation, {}, own, victim.ids, key)
        assert response.status_code == 200 and victim.namespace not in response.text
    everything = second.http.get("/v1/export?all=true", headers=key).text
    assert "Moved." in everything and WORD not in everything
    capture = {"session_id": "s", "messages": [{"role": "user", "content": "Hello there."}]}
    assert second.http.post("/v1/openclaw/capture", json=capture, headers=key).status_code == 403
    assert victim.memory.exported() == victim.before


def test_a_key_for_one_of_two_named_namespaces_gets_nothing_from_either(team, victim):
    key = team[0].key(namespaces=[victim.namespace])
    for route in ("search", "context", "answer"):
        for names in ([victim.namespace, "other"], ["other", victim.namespace]):
            response = team[1].http.post(f"/v1/{route}", json=QUERY | {"namespaces": names}, headers=key)
            assert response.status_code == 403 and WORD not in response.text.lower()
    alone = QUERY | {"namespaces": [victim.namespace], "track_hits": False}
    assert WORD in team[1].http.post("/v1/search", json=alone, headers=key).text


def test_a_read_key_only_reads_and_a_write_key_does_it_all(team, victim):
    first, second = team
    reader = first.key(access="read", prefixes=victim.namespace[:8])
    writer = first.key(namespaces=victim.namespace)

    def statuses(operations, key):
        return {
            operation: send(second, operation, fields, victim.namespace, victim.ids, key).status_code
            for operation, fields in operations.items()
        }

    needs_model = {"POST /v1/answer": 409, "POST /v1/enrich": 409, "POST /v1/facts/reject": 404}
    assert statuses(READS, reader) == {operation: needs_model.get(operation, 200) for operation in READS}
    assert statuses(WRITES, reader) == dict.fromkeys(WRITES, 403)
    for tool, arguments in MCP_READS.items():
        assert WORD in call_tool(second, tool, arguments, victim.namespace, victim.ids, reader)
    for tool, arguments in MCP_WRITES.items():
        assert "may only read" in call_tool(second, tool, arguments, victim.namespace, victim.ids, reader)
    # Once this hit is saved, any that the reader made would be too.
    marker = Memory(second)
    [marked] = marker.add("A marker.")
    marker.search("marker", track_hits=True)
    wait_for(lambda: marker.note(marked)["hits"])
    assert victim.memory.exported() == victim.before
    assert statuses(WRITES, writer) == {operation: needs_model.get(operation, 200) for operation in WRITES}


@pytest.mark.parametrize("header", ["", "Bearer sesam", "Basic sesame", "Bearer ngk_guess"])
def test_without_a_valid_key_only_the_health_checks_answer(team, header):
    key, ids = (
        {"Authorization": header},
        dict.fromkeys(("note_id", "conflict_id", "session", "name", "key_id"), "x"),
    )
    for operation in [*SHARED, *ADMIN_ONLY, *READS, *WRITES, "POST /mcp", "POST /v1/openclaw/capture"]:
        assert send(team[0], operation, {}, "any", ids, key).status_code == 401, operation
    assert {team[0].http.get(operation.split()[1], headers=key).status_code for operation in OPEN} == {200}


def test_a_key_is_stored_hashed_and_revoked_everywhere(team, run_anywhere, monkeypatch):
    (first, second), run = team, run_anywhere
    monkeypatch.setenv("NOTEGROVE_URL", first.url)
    monkeypatch.setenv("NOTEGROVE_API_KEY", "sesame")
    secret = run("keys", "create", "[b]Acme", "--prefix", "acme/").out.strip()
    key = {"Authorization": f"Bearer {secret}"}
    with Client(second.url, secret, "acme/ana") as client:
        client.add("Tea, please.")
        with pytest.raises(Forbidden):
            client.in_namespace("acme").status()
    [key_id] = [line.split()[0] for line in run("keys", "list").out.splitlines() if "[b]Acme" in line]
    assert f"key:{key_id}" in {
        entry["actor"] for entry in Memory(first, "acme/ana").get("/v1/audit")["entries"]
    }
    assert secret.lower()[4:] not in stored_text(first)
    assert first.http.get("/v1/schema", headers=key).status_code == 200
    run("keys", "revoke", key_id)
    assert first.http.get("/v1/schema", headers=key).status_code == 401
    wait_for(lambda: second.http.get("/v1/schema", headers=key).status_code == 401)
    assert all(text not in service.output() for service in team for text in (secret, "sesame", "acme"))


def test_a_process_that_was_given_no_key_does_not_open_a_store_that_has_some(team, embedder, tmp_path):
    key = team[0].key(namespaces="default")
    with Service(tmp_path / "data", team[0].login, **scripted_models(embedder)) as careless:
        assert careless.http.get("/v1/status").status_code == 401
        assert careless.http.get("/v1/status", headers=key).status_code == 200


def test_keys_need_the_services_own_key_first(service):
    refusal = service.http.post("/v1/keys", json={"name": "x", "all_namespaces": True}).json()["error"]
    assert "NOTEGROVE_API_KEY" in refusal["message"]


def test_the_explorer_asks_for_a_key_and_opens_its_namespace(team, victim, page):
    page.goto(team[0].url)
    page.get_by_label("API key").fill(team[0].key(namespaces=victim.namespace)["Authorization"].split()[1])
    page.get_by_role("button", name="Unlock").click()
    page.get_by_role("link", name=f"Always greet Ann in {WORD}.").wait_for()
    assert victim.namespace in page.url


def test_namespaces_add_no_index(team):
    """benchmarks/load.py does this with 3,000."""
    first = team[0]
    before = first.cypher("SHOW INDEXES YIELD name")
    for number in range(12):
        Memory(first, f"many/{number}").add(fact("Dr. Lund", "works_at", f"Ward {number}"))
    assert first.cypher("SHOW INDEXES YIELD name") == before
    assert Memory(first, "many/7").facts("Dr. Lund") == {("Dr. Lund", "works_at", "Ward 7")}
