import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from notegrove import AsyncClient, Client, ModelRefused, ModelUnavailable, Unavailable

OUTAGE = {"code": "unavailable", "message": "Neo4j is away"}


def lose_reply(forward, body):
    forward(body)


def answer(status, code="unavailable", wait=None):
    headers = {"Retry-After": wait} if wait else {}
    return lambda forward, body: httpx.Response(
        status, json={"error": OUTAGE | {"code": code}}, headers=headers
    )


def cut_short(forward, body):
    """As the service does when an outage follows the first note."""
    sent = json.loads(body)
    results = forward(json.dumps(sent | {"notes": sent["notes"][:1]})).json()["results"]
    refused = [{"id": None, "status": "refused", "error": OUTAGE}] * (len(sent["notes"]) - 1)
    return httpx.Response(200, json={"results": results + refused})


@pytest.fixture
def proxy(service):
    """Stands before the real service. Each request meets the next of its `faults`, until there are none."""

    class Handler(BaseHTTPRequestHandler):
        def relay(self):
            def forward(body):
                headers = {"Content-Type": "application/json"}
                return service.http.request(self.command, self.path, content=body, headers=headers)

            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.methods.append(self.command)
            if reply := server.faults.pop(0)(forward, body) if server.faults else forward(body):
                self.send_response_only(reply.status_code)
                for name, value in reply.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.content)

        do_GET = do_POST = do_PATCH = do_DELETE = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.faults, server.methods = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    """The client's pauses, which are noted and not made."""
    noted = []
    monkeypatch.setattr("time.sleep", noted.append)
    return noted


@pytest.fixture
def client(proxy, memory, waits):
    with Client(proxy.url, namespace=memory.namespace) as client:
        yield client


def test_a_write_whose_reply_is_lost_is_stored_once(client, proxy, memory):
    [known] = memory.add("The office closes at six")
    turn = {"content": "Yes", "session": "s"}
    proxy.faults = [lose_reply, lose_reply]
    news = "The kettle is broken"
    results = client.add_many(
        [turn, turn, "Ann plays the oboe", news, news, "The office closes at six"]
    ).results
    assert [result.status for result in results] == ["stored"] * 4 + ["duplicate"] * 2
    assert [result.id for result in results[4:]] == [results[3].id, known]
    assert {note["id"] for note in memory.get("/v1/notes")["notes"]} == {result.id for result in results}
    assert memory.status()["notes"] == 5
    assert "reply was lost" in results[0].warnings[0]


def test_the_async_client_retries_too(proxy, memory):
    async def add():
        async with AsyncClient(proxy.url, namespace=memory.namespace) as client:
            return await client.add("Yes", session="s")

    proxy.faults = [lose_reply]
    assert asyncio.run(add()).status == "stored"
    assert (proxy.methods, memory.status()["notes"]) == (["POST", "POST"], 1)


def test_what_an_outage_refused_is_sent_again_in_order(client, proxy, memory):
    proxy.faults = [cut_short, cut_short]
    results = client.add_many({"content": word, "session": "s"} for word in ("one", "two", "three")).results
    assert [result.status for result in results] == ["stored"] * 3
    assert [note["id"] for note in memory.get("/v1/notes")["notes"]] == [
        result.id for result in results[::-1]
    ]


def test_an_outage_that_lasts_does_not_hide_what_was_stored(client, proxy):
    proxy.faults = [cut_short, *[answer(503)] * 3]
    stored, refused = client.add_many(["one", "two"]).results
    assert (stored.status, refused.status, refused.error.code) == ("stored", "refused", "unavailable")


def test_it_waits_as_long_as_it_is_told_to(client, proxy, waits):
    proxy.faults = [answer(429, wait="7"), answer(503, wait="2"), lambda *_: httpx.Response(502, text="Bad")]
    assert client.status().notes == 0
    assert waits[:2] == [7, 2]
    assert 0 < waits[2] < 1


@pytest.mark.parametrize(
    ("fault", "error", "attempts"),
    [
        (answer(503), Unavailable, 4),
        (answer(503, "model_unavailable", wait="3600"), ModelUnavailable, 1),
        (answer(502, "model_refused"), ModelRefused, 1),
    ],
)
def test_it_gives_up(client, proxy, fault, error, attempts):
    proxy.faults = [fault] * 9
    with pytest.raises(error):
        client.search("anything")
    assert len(proxy.methods) == attempts


def test_an_edit_or_an_erasure_is_repeated_only_if_it_was_turned_away(client, proxy, memory):
    [note_id] = memory.add("The kettle is broken")
    proxy.faults = [answer(429), lose_reply, lose_reply]
    with pytest.raises(Unavailable, match="did not finish"):
        client.edit(note_id, pinned=True)
    with pytest.raises(Unavailable, match="did not finish"):
        client.forget(note_id)
    assert proxy.methods == ["PATCH", "PATCH", "DELETE"]


def test_a_refused_connection_is_reported_after_short_waits(waits):
    def refuse(request):
        raise httpx.ConnectError("refused")

    with pytest.raises(Unavailable, match="notegrove serve"):
        Client(transport=httpx.MockTransport(refuse)).add("anything")
    assert len(waits) == 3
    assert sum(waits) < 1.5
