"""The life of a built-in store, told in order because each start of Neo4j is slow."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from harness import Memory, Service, fact, scripted_models, wait_for
from notegrove.config.settings import Settings
from notegrove.contract.errors import StartupError
from notegrove.local.java import has_ended
from notegrove.local.login import login_file, read_login
from notegrove.local.server import LocalNeo4j

ERASED = "quixotrope"
KEPT = "vermilwick"


@pytest.fixture(scope="module")
def own(embedder, tmp_path_factory):
    service = Service(tmp_path_factory.mktemp("own") / "记忆 folder", **scripted_models(embedder))
    # A first start that fails half-way and leaves half a store behind.
    with pytest.raises(StartupError, match=r"(?s)console\.log.*Invalid maximum heap size"):
        LocalNeo4j(
            service.data_dir, Settings().cache_dir, maven_mirror=Settings().maven_mirror, heap="0g"
        ).launch()
    half_a_store = service.data_dir / "neo4j" / "data" / "databases" / "system"
    half_a_store.mkdir(parents=True)
    (half_a_store / "neostore").write_bytes(b"cut short")
    service.variables = {"LC_ALL": "C", "PATH": "", "JAVA_TOOL_OPTIONS": "-XX:+NoSuchOption"}
    with service:
        yield service


def files_with(word, folder):
    pattern = re.compile(word.encode(), re.IGNORECASE)
    return [path for path in folder.rglob("*") if path.is_file() and pattern.search(path.read_bytes())]


def test_neo4j_is_private(own):
    data_dir, process = own.data_dir, own.java()
    login = read_login(data_dir)
    browser = httpx.get(f"{login.http_url}/browser/", trust_env=False, timeout=60)
    assert "Neo4j Browser" in browser.text
    assert browser.headers["Content-Security-Policy"].startswith("default-src 'self'; img-src 'self' data:;")
    addresses = {connection.laddr.ip.removeprefix("::ffff:") for connection in process.net_connections()}
    assert addresses == {"127.0.0.1"}
    if os.name == "posix":
        assert login_file(data_dir).stat().st_mode & 0o077 == 0
        assert os.getpgid(process.pid) != os.getpgid(0)


def test_a_running_store_has_one_owner(own):
    assert "already in use" in Service(own.data_dir).refusal()
    assert "notegrove stop" in own.command("compact", expect=1)


def test_a_neo4j_that_hangs_gives_503s_and_then_works_again(own):
    memory = Memory(own)
    [note_id] = memory.add("The spare key is under the pot.")
    own.java().suspend()
    try:
        with ThreadPoolExecutor() as pool:
            calls = [
                pool.submit(memory.post, "/v1/notes", expect=503, notes=[{"content": "x"}]) for _ in range(3)
            ]
            calls += [pool.submit(memory.post, "/v1/search", expect=503, query="key")]
            assert own.http.get("/healthz").status_code == 200
            assert {call.result()["error"]["code"] for call in calls} == {"unavailable"}
    finally:
        own.java().resume()
    own.wait_until_ready()
    assert memory.ids("spare key") == [note_id]


def test_acknowledged_notes_survive_a_kill_of_neo4j(own):
    memory = Memory(own)
    written = memory.add("The code for locker 1 is in the blue book.")
    (java := own.java()).kill()
    assert has_ended(java)
    assert memory.post("/v1/search", expect=503, query="locker")["error"]["code"] == "unavailable"
    own.wait_until_ready()
    written += memory.add("The code for locker 2 is in the blue book.")
    assert set(memory.ids("locker code")) == set(written)
    memory.settle()


def test_after_a_kill_compact_leaves_no_erased_word_on_disk_and_all_else(own):
    memory = Memory(own, "kept")
    secret, *_ = memory.add(
        fact("Ann", "lives_in", ERASED, tags=[ERASED], metadata={"a": ERASED}),
        {"content": f"Never mention {ERASED}.", "layer": "rule", "id": "rule"},
        fact("Ann", "works_at", KEPT, "2020-01-01T10:00+05:30"),
        {"content": "Crates hold gaskets. " * 300 + "The zither is upstairs.", "session": "s"},
        {"content": "我的猫叫团子", "session": "s"},
    )
    memory.settle()
    memory.patch(f"/v1/notes/{secret}", content=f"{ERASED} again")
    for note_id in (secret, "rule"):
        memory.delete(f"/v1/notes/{note_id}")
    memory.settle()
    exported, found = memory.exported(), memory.search("zither", now="2030-01-01")
    indexes = own.cypher("SHOW INDEXES YIELD name, state, type RETURN * ORDER BY type, name")
    left_behind = own.java()
    own.kill()
    assert not has_ended(left_behind, 0)
    (old_copy := own.data_dir / "before-upgrade" / "old").mkdir(parents=True)
    (old_copy / "store").write_text(ERASED, encoding="utf-8")
    assert files_with(ERASED, own.data_dir / "neo4j")

    assert "rebuilt and checked" in own.command("compact")
    assert has_ended(left_behind, 0)
    assert files_with(ERASED, own.data_dir) == []
    assert files_with(KEPT, own.data_dir)

    # This start also serves the next tests.
    (own.data_dir / "neo4j" / "versions.json").write_text(
        '{"format": 1, "neo4j": "2026.06.0"}', encoding="utf-8"
    )
    own.settings["min_free_megabytes"] = 10**9
    own.start()
    assert memory.exported() == exported
    assert [(hit["id"], hit["excerpt"]) for hit in memory.search("zither", now="2030-01-01")][:1] == [
        (found[0]["id"], found[0]["excerpt"])
    ]
    assert own.cypher("SHOW INDEXES YIELD name, state, type RETURN * ORDER BY type, name") == indexes


def test_an_upgrade_copies_the_store_first(own):
    copy = own.data_dir / "before-upgrade" / "format-1-neo4j-2026.06.0"
    assert files_with(KEPT, copy)
    recorded = json.loads((own.data_dir / "neo4j" / "versions.json").read_bytes())
    assert own.cypher("MATCH (s:Store) RETURN s.format AS format, s.neo4j_version AS neo4j") == [recorded]


def test_a_full_disk_refuses_writes_but_not_reading_or_erasing(own):
    memory = Memory(own, "kept")
    refusal = memory.post("/v1/notes", expect=507, notes=[{"content": "One more."}])["error"]
    assert refusal["code"] == "storage_full"
    assert memory.status()["notes"] == 3
    assert memory.delete(f"/v1/notes/{memory.ids('团子')[0]}")["notes"] == 1
    wait_for(lambda: "route=/v1/notes/{note_id} status=200" in own.output())
    assert not re.search(f"{ERASED}|{KEPT}|团子|Traceback|Caused by", own.output())


def test_a_stop_ends_neo4j_too(own):
    java = own.java()
    assert "has stopped" in own.command("stop")
    assert (own.process.wait(), has_ended(java, 0)) == (0, True)
