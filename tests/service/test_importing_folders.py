import json
import secrets
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import zstandard

from harness import Memory, Service, environment
from notegrove import Client
from notegrove.cli.importing import import_path
from notegrove.contract.errors import InvalidRequest
from samples import as_lines, save

LONG = "The tide tables for the estuary. " * 200 + "Last word: 潮汐"
GROUP = "agent:main:telegram:group:7"


@pytest.fixture
def bring(service, memory, capsys):
    def bring(path):
        with Client(service.url, namespace=memory.namespace) as client:
            import_path(client, path, None, None, as_json=True)
        return json.loads(capsys.readouterr().out)

    return bring


def said(text, second=0, role="user"):
    return {
        "role": role,
        "content": [{"type": "text", "text": text}],
        "timestamp": 1774325326000 + 1000 * second,
    }


def event(*arguments, **fields):
    return {"type": "message", "id": "e", "message": said(*arguments, **fields)}


def open_store(state, agent="main"):
    path = state / "agents" / agent / "agent" / "openclaw-agent.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    store = sqlite3.connect(path, isolation_level=None)
    store.executescript(
        """PRAGMA journal_mode = WAL;
        CREATE TABLE IF NOT EXISTS transcript_events (session_id, seq, event_json, event_zstd);
        CREATE TABLE IF NOT EXISTS session_windows (session_id, session_key);
        CREATE TABLE IF NOT EXISTS transcript_rewrite_watermarks (session_id, generation);
        CREATE TABLE IF NOT EXISTS session_transcript_archives (session_id, reason, encoding, archive_blob);"""
    )
    return closing(store)


def append(store, session, key, *events):
    store.execute("INSERT INTO session_windows VALUES (?, ?)", (session, key))
    for text in map(json.dumps, events):
        [seq] = store.execute(
            "SELECT count(*) FROM transcript_events WHERE session_id = ?", (session,)
        ).fetchone()
        held = (None, zstandard.compress(text.encode())) if len(text) > 1024 else (text, None)
        store.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?)", (session, seq, *held))


def current(memory, below=""):
    rows = Memory(memory.service, memory.namespace + below).cypher(
        "MATCH (n:Note {namespace: $namespace}) WHERE n.superseded_by IS NULL RETURN n.content AS text, n.id AS id"
    )
    assert len({row["text"] for row in rows}) == len(rows)
    return {row["text"]: row["id"] for row in rows}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_state_folder_imports_whole_and_then_only_what_is_new(bring, memory, service, tmp_path):
    state = tmp_path / "我的 state #1"
    with open_store(state) as store:
        append(
            store, "s1", "agent:main:main", {"type": "session"}, event(LONG), event("Noted", 1, "assistant")
        )
        append(store, "s2", GROUP, event("Hello all"))
        blob = zstandard.compress(as_lines(event("From an archive")).encode())
        store.execute("INSERT INTO session_transcript_archives VALUES ('s3', 'deleted', 'zstd', ?)", (blob,))
    old = state / "agents/work/sessions"
    save(old / "a.jsonl", as_lines(event("From an old host")))
    save(old / "a.trajectory.jsonl", as_lines(event("A copy")))
    save(old / "b.jsonl.reset.2026-03-24T04-08-46.434Z", as_lines(event("Before the reset")))
    row = {"seq": 0, "event_json": json.dumps(event("From the cold"))}
    cold = as_lines({"kind": "header", "sessionId": "c1"}, {"kind": "event", "row": row})
    save(old / "cold/c.jsonl.zst", zstandard.compress(cold.encode()))
    save(state / "workspace/MEMORY.md", "- Ana likes tea")
    save(state / "workspace/SOUL.md", "Be kind")
    save(state / "desk/memory/2026-03-24.md", "Shipped it")
    save(state / "openclaw.json", "{agents: {list: [{id: 'work', workspace: 'desk'},]}} // JSON5")
    before = snapshot(state)

    command = [sys.executable, "-m", "notegrove", "import", state, "-n", memory.namespace]
    done = subprocess.run(command, env=environment(url=service.url), capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout) == (0, "9 stored, 0 duplicate, 0 refused, 0 skipped\n"), done.stderr
    assert snapshot(state) == before
    private = current(memory)
    assert set(private) == {LONG, "Noted", "From an archive", "Ana likes tea"}
    assert set(current(memory, ":openclaw:main:telegram:group:7")) == {"Hello all"}
    assert len(current(memory, ":openclaw:work")) == 4
    note = memory.note(private["Noted"])
    assert (note["time"], note["speaker"], note["session"]) == ("2026-03-24T04:08:47Z", "assistant", "s1")
    assert bring(state)["sources_read"] == 0

    memory.delete(f"/v1/notes/{private['Noted']}")
    with open_store(state) as store:
        append(store, "s1", "agent:main:main", event("One more", 2))
        save(old / "a.jsonl", as_lines(event("From an old host"), event("And on", 1)))
        report = bring(state)
        assert (report["stored"], report["duplicate"]) == (2, 0)
        store.execute("INSERT INTO transcript_rewrite_watermarks VALUES ('s1', 'rewritten')")
        report = bring(state)
        assert (report["stored"], report["duplicate"]) == (0, 3)
    assert "Noted" not in current(memory)
    held = str(memory.cypher("MATCH (s:Source {namespace: $namespace}) RETURN properties(s) AS held"))
    assert not any(word in held for word in ("likes", "Noted", "MEMORY", "我的"))


def test_a_group_stays_apart_when_the_host_forgets_its_session(bring, memory, tmp_path):
    folder = tmp_path / "agents/main/sessions"
    save(folder / "sessions.json", json.dumps({GROUP: {"sessionId": "g"}}))
    save(folder / "g.jsonl", as_lines(event("Hello all")))
    assert bring(tmp_path)["stored"] == 1
    save(folder / "sessions.json", "{}")
    (folder / "g.jsonl").rename(folder / "g.jsonl.reset.2026-03-24T04-08-46.434Z")
    assert bring(tmp_path)["duplicate"] == 1
    assert not current(memory)


def test_damage_is_reported_and_the_rest_is_imported(bring, memory, tmp_path):
    save(tmp_path / "agents/a/agent/openclaw-agent.sqlite", "not a database" * 100)
    save(tmp_path / "agents/main/sessions/z.jsonl.zst", "not zstd")
    path, last = tmp_path / "agents/main/sessions/s.jsonl", as_lines(event("好的", 1))
    start = "\ufeff" + as_lines(event("First")).replace("\n", "\r\n\r\n") + "oops\n"
    save(path, start.encode() + last.encode()[: last.encode().index("好".encode()) + 1])
    report = bring(tmp_path)
    assert (report["stored"], report["skipped"], report["left_out"]) == (1, 3, 1)
    assert "s.jsonl:3" in [problem["where"] for problem in report["problems"]]
    save(path, start + last)
    assert bring(tmp_path)["stored"] == 1
    assert set(current(memory)) == {"First", "好的"}
    (tmp_path / "empty").mkdir()
    with pytest.raises(InvalidRequest, match="nothing to import"):
        bring(tmp_path / "empty")


def test_markdown_follows_edits_removals_and_returns(bring, memory, tmp_path):
    save(tmp_path / "2026-03-24.md", "Flew to Oslo")
    for port in (80, 81, 80):
        save(tmp_path / "MEMORY.md", f"# Server\n- port {port}\n- runs Debian")
        bring(tmp_path)
        assert [hit["content"] for hit in memory.search("port") if "port" in hit["content"]] == [
            f"Server: port {port}"
        ]
    memory.delete(f"/v1/notes/{current(memory)['Server: runs Debian']}")
    save(tmp_path / "MEMORY.md", "# Server\n- runs Debian")
    (tmp_path / "2026-03-24.md").unlink()
    bring(tmp_path)
    assert all(text.startswith("Text was removed") for text in current(memory))


def day(number):
    return f"2026-03-{number:02}T00:00:00.000Z"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: text + '{"id":"evt_h',
    ],
    ids=["plain", "windows", "half-written"],
)
def test_a_cortex_folder_with_relations_in_its_events(bring, memory, tmp_path, saved):
    turn = {
        "id": "mem_a",
        "timestamp": day(1),
        "session_id": "s",
        "role": "user",
        "content": "不加糖",
        "source": "sync",
    }
    fix = {
        "id": "evt_a",
        "timestamp": day(2),
        "event_type": "fix",
        "summary": "Grew the pool",
        "outcome": "ok",
        "entities": ["Pool fix", "Timeouts"],
        "entity_types": {"Pool fix": "Fix", "Timeouts": "Issue"},
        "relations": [{"source": "Pool fix", "target": "Timeouts", "type": "resolves"}],
    }
    save(
        tmp_path / "sessions/active/sessions.jsonl",
        saved(as_lines(turn, turn | {"id": "mem_b"}, {"id": "1", "summary": "One"})),
    )
    save(tmp_path / "sessions/archive/sessions.jsonl", saved(as_lines(fix, {"id": "1", "messages": ["Two"]})))
    for derived in ("graph/mutation_log.jsonl", "vector/lancedb_events.jsonl"):
        save(tmp_path / derived, as_lines({"id": "evt_gone", "summary": "Deleted"}))
    save(
        tmp_path / ".read_hit_stats.json", json.dumps({"items": {"evt_a": {"count": 4, "lastHitAt": day(3)}}})
    )
    save(
        tmp_path / "CORTEX_RULES.md",
        "# CORTEX_RULES.md\nProse.\n## Reflected Rule\nWarm it.\n## Promoted Rule\nTest it.\n",
    )
    assert bring(tmp_path)["skipped"] == 0
    notes = current(memory)
    assert set(notes) == {"不加糖", "One", "Two", "Grew the pool", "Warm it.", "Test it."}
    assert [memory.note(notes[text])["layer"] for text in ("不加糖", "Two", "Warm it.")] == [
        "message",
        "event",
        "rule",
    ]
    note = memory.note("evt_a")
    assert (note["hits"], note["type"], note["outcome"], note["time"]) == (
        4,
        "fix",
        "ok",
        "2026-03-02T00:00:00Z",
    )
    assert {"name": "Timeouts", "type": "Issue"} in note["entities"]
    assert memory.facts("Timeouts") == {("Pool fix", "resolves", "Timeouts")}
    memory.delete("/v1/notes/evt_a")
    save(tmp_path / ".read_hit_stats.json", "{}")
    assert bring(tmp_path)["stored"] == 0


def test_a_cortex_folder_with_a_graph_of_its_own(bring, memory, tmp_path):
    def graph(number, kind, target):
        return {
            "id": f"gph_{number}",
            "source_event_id": f"evt_{number}",
            "source_layer": "archive_event",
            "timestamp": day(number),
            "summary": f"Ana {kind} {target}",
            "relations": [{"source": "Ana", "type": kind, "target": target}],
        }

    homes = [graph(1, "lives_in", "Braga"), graph(3, "lives_in", "Porto"), graph(5, "lives_in", "Braga")]
    others = [graph(2, "related_to", "Chess"), graph(9, "related_to", "Deleted")]
    events = [
        {"id": f"evt_{n}", "timestamp": day(n), "summary": f"Event {n}", "result": "ok"} for n in (1, 2, 3, 5)
    ]
    ends = {"lives_in|braga": 3, "lives_in|porto": 5, "related_to|chess": 4}
    conflicts = [
        {"status": "accepted", "resolution": {"applied_record_id": "gph_3"}},
        {"status": "pending", "candidate": graph(7, "lives_in", "Faro")},
        {"status": "rejected", "candidate": graph(8, "lives_in", "Lima")},
    ]
    save(tmp_path / "sessions/archive/sessions.jsonl", as_lines(*events))
    save(tmp_path / "graph/memory.jsonl", as_lines(*homes, *others))
    save(tmp_path / "graph/conflict_queue.jsonl", as_lines(*conflicts))
    save(
        tmp_path / "graph/superseded_relations.jsonl",
        as_lines(*({"relation_key": f"ana|{key}", "superseded_at": day(at)} for key, at in ends.items())),
    )
    report = bring(tmp_path)
    assert (report["stored"], report["left_out"], report["rejected_relations"]) == (5, 2, 0)
    assert "Ana lives_in Faro" in str(report["problems"])
    assert memory.facts("Ana") == {("Ana", "lives_in", "Braga")}
    assert memory.facts("Ana", as_of="2026-03-03T12:00") == {
        ("Ana", "lives_in", "Porto"),
        ("Ana", "related_to", "Chess"),
    }


def test_sync_reads_only_configured_folders_and_never_repeats_a_captured_turn(service, tmp_path):
    agent, state = secrets.token_hex(4), tmp_path / "state"
    chat = {"agent_id": agent, "session_key": f"agent:{agent}:main"}
    history = [said("<recalled-memories>old</recalled-memories>\nI row"), said("Nice", 1, "assistant"), None]
    with open_store(state, agent) as store:
        append(
            store, "s", chat["session_key"], event("I row"), event("Nice", 1, "assistant"), event("Daily", 2)
        )
    save(state / f"workspace-{agent}/MEMORY.md", "Rows on Sundays")
    save(tmp_path / "elsewhere/MEMORY.md", "Not named")
    save(
        state / "openclaw.json",
        json.dumps({"agents": {"defaults": {"workspace": str(tmp_path / "elsewhere")}}}),
    )
    folders = json.dumps([str(state), str(tmp_path / "missing")])

    with Service(tmp_path / "data", service.login, sync_folders=folders, auto_sync=False) as synced:
        memory = Memory(synced, synced.http.post("/v1/openclaw/namespace", json=chat).json()["namespace"])

        def capture():
            reply = synced.http.post(
                "/v1/openclaw/capture", json=chat | {"session_id": "s", "messages": history}
            )
            return reply.json()["stored"], reply.json()["duplicate"]

        assert capture() == (2, 0)
        memory.delete(f"/v1/notes/{current(memory)['Nice']}")
        assert capture() == (0, 2)
        with ThreadPoolExecutor() as pool:
            reports = list(pool.map(lambda _: synced.http.post("/v1/sync").json(), range(2)))
        counts = sorted(
            (report["stored"], report["skipped"], report["markdown_stored"]) for report in reports
        )
        assert [(imported, notes) for imported, _, notes in counts] == [(0, 0), (1, 1)]
        assert counts[1][1] - counts[0][1] == 2
        assert set(current(memory)) == {"I row", "Daily", "Rows on Sundays"}
        assert all(cause in str(reports[0]["problems"]) for cause in ("outside", "no such file"))
