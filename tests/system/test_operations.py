"""Two services on one store: limits, logs, metrics, odd requests and stopping."""

import json
import logging
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
from prometheus_client.parser import text_string_to_metric_families

from harness import Memory, wait_for
from notegrove.runtime.logs import Formatter
from scripted import embeddings, error

WORD = "zanzibarite"


@contextmanager
def held(embedder, word):
    """The embedder keeps texts with this word waiting. Gives the list of those that have arrived."""
    gate, arrived = threading.Event(), []

    def script(request):
        if word in str(request["input"]):
            arrived.append(request)
            gate.wait()
        return embeddings(request)

    embedder.script = script
    try:
        yield arrived
    finally:
        gate.set()
        embedder.script = embeddings


def test_what_one_process_acknowledges_the_other_reads(team):
    writer = Memory(team[1])
    reader = Memory(team[0], writer.namespace)
    for number in range(5):
        [note_id] = writer.add(f"Parcel {number} is in bay {number}.")
        assert note_id in reader.ids(f"parcel {number}")
        writer, reader = reader, writer


def test_two_processes_write_one_conversation_and_one_is_killed(team):
    first, second = team
    namespace, acknowledged = Memory(first).namespace, []

    def talk(service, name):
        with suppress(httpx.TransportError):
            for at in range(12):
                turn = {"content": f"{name} {at}", "session": "s", "entities": ["KVB"]}
                acknowledged.extend(Memory(service, namespace).add(turn))

    with ThreadPoolExecutor() as pool:
        talking = [pool.submit(talk, service, name) for service in team for name in ("Ana", "Bo")]
        wait_for(lambda: len(acknowledged) >= 10)
        second.kill()
        second.launch()
        for talker in talking:
            talker.result()
    memory = Memory(first, namespace)
    memory.settle()
    rows = memory.cypher(
        "MATCH (n:Note {namespace: $namespace})-[:MENTIONS]->(:Entity {name: 'KVB'}) "
        "RETURN n.id AS id, n.position AS position, COUNT { (n)-[:NEXT]->() } AS following ORDER BY position"
    )
    assert {row["id"] for row in rows} >= set(acknowledged)
    assert [(row["position"], row["following"]) for row in rows] == [
        (at, int(at < len(rows))) for at in range(1, len(rows) + 1)
    ]
    second.wait_until_ready()


def test_requests_past_the_limit_get_a_429_and_one_key_cannot_take_all(team, embedder):
    first, second = team
    greedy, other = first.key(all_namespaces=True), first.key(all_namespaces=True)

    def search(key, query="stall"):
        return second.http.post("/v1/search", json={"query": query}, headers=key)

    with ThreadPoolExecutor() as pool:
        with held(embedder, "stall") as arrived:
            waiting = [pool.submit(search, greedy) for _ in range(2)]
            wait_for(lambda: len(arrived) == 2)
            refused = search(greedy)
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
            assert search(other, "quick").status_code == 200
            waiting += [pool.submit(search, other) for _ in range(2)]
            wait_for(lambda: len(arrived) == 4)
            assert search({}).json()["error"]["code"] == "too_many_requests"
            assert second.http.get("/readyz").status_code == 200
        assert [call.result().status_code for call in waiting] == [200] * 4
    assert search(greedy).status_code == 200


def test_a_gigabyte_is_refused_before_any_of_it_is_sent(team):
    head = f"POST /v1/notes HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer sesame\r\nContent-Length: {2**30}"
    with socket.create_connection(("127.0.0.1", team[0].port), 60) as connection:
        connection.sendall(f"{head}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_only_the_allowed_names_pass_also_with_a_key(team):
    def statuses(**headers):
        return [service.http.get("/v1/status", headers=headers).status_code for service in team]

    assert statuses(Host="A.example:443", Origin="https://a.example") == [403, 200]
    assert statuses(Host="b.example") == statuses(Origin="https://b.example") == [403, 403]


def test_the_log_has_each_request_by_its_id_and_none_of_its_text(team, embedder):
    second = team[1]
    memory = Memory(second, WORD)
    memory.add({"content": WORD, "id": WORD, "session": WORD})
    memory.post("/v1/notes", expect=422, notes=[{WORD: WORD}])
    memory.get(f"/v1/{WORD}", expect=404)
    second.http.post("/mcp", json={"jsonrpc": "2.0", "method": WORD}, headers={"Accept": "*/*"})
    embedder.script = lambda request: error(400, WORD)
    try:
        assert memory.post("/v1/search", query=WORD)["degraded"] == ["embedding"]
    finally:
        embedder.script = embeddings
    assert second.http.get("/v1/status", headers={"X-Request-ID": "a b"}).headers["X-Request-ID"] != "a b"
    response = second.http.get(f"/v1/notes/{WORD}?namespace={WORD}", headers={"X-Request-ID": "trace-0001"})
    assert response.headers["X-Request-ID"] == "trace-0001"
    wait_for(lambda: "trace-0001" in second.output())
    [line] = [
        entry for entry in map(json.loads, second.output().splitlines()) if "trace-0001" in entry.values()
    ]
    assert (line["route"], line["status"], line["actor"]) == ("/v1/notes/{note_id}", 200, "admin")
    assert WORD not in second.output()

    metrics = second.http.get("/metrics").text
    samples = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(metrics)
        for sample in family.samples
    }
    assert samples["notegrove_requests_total", "/v1/notes", "422", "POST"] == 1
    assert samples["notegrove_degraded_total", "embedding"] == samples["notegrove_neo4j_up",] == 1
    assert samples["notegrove_stored", "notes"] >= 1
    assert WORD not in metrics


def test_an_exception_is_logged_without_its_message():
    try:
        try:
            int(WORD)
        except ValueError as cause:
            raise KeyError(WORD) from cause
    except KeyError:
        record = logging.LogRecord("library", logging.ERROR, "here.py", 7, f"bad {WORD}", (), sys.exc_info())
    for style in ("text", "json"):
        line = Formatter(style).format(record)
        assert all(part in line for part in ("KeyError", "ValueError", "here.py:7")) and WORD not in line


def test_schemathesis_finds_no_server_error(team, tmp_path):
    examples = os.environ.get("FUZZ_EXAMPLES", "4")
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{team[0].url}/openapi.json", "--seed", "1"]
    command += [
        "--checks",
        "not_a_server_error",
        "--max-examples",
        examples,
        "--header",
        "Authorization: Bearer sesame",
    ]
    command += ["--phases", os.environ.get("FUZZ_PHASES", "fuzzing"), "--suppress-health-check", "all"]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        encoding="utf-8",
    )
    print(done.stdout)
    assert done.returncode == 0, team[0].output()[-3000:]
    assert "route=/v1/graph/query" in team[0].output()


def test_sigterm_finishes_the_work_in_hand(team, embedder):
    """It is last, because it stops a service."""
    first, second = team
    memory = Memory(second)
    [recalled] = memory.add("The ferry leaves at nine.")
    with ThreadPoolExecutor() as pool:
        with held(embedder, "parting") as arrived:
            writing = pool.submit(memory.add, "Some parting words.")
            wait_for(lambda: arrived)
            memory.search("ferry", track_hits=True)
            second.process.terminate()
            wait_for(lambda: not is_listening(second.port))
        [written] = writing.result()
    assert second.process.wait(120) == 0
    survivor = Memory(first, memory.namespace)
    survivor.settle()
    assert survivor.note(written)["keywords"]
    assert survivor.note(recalled)["hits"] == 1


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
