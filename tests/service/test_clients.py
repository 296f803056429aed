import asyncio
import inspect
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

import notegrove
from harness import Memory, environment, fact
from notegrove import AsyncClient, Client, Conflict, InvalidRequest, NotConfigured, NotFound
from scripted import says


class Awaited:
    """An AsyncClient behind blocking methods, so that one scenario runs on both clients."""

    def __init__(self, client, runner):
        self._client, self._runner = client, runner

    def __getattr__(self, name):
        return lambda *given, **named: self._runner.run(getattr(self._client, name)(*given, **named))


@contextmanager
def awaited(*given, **named):
    with asyncio.Runner() as runner:
        client = Awaited(AsyncClient(*given, **named), runner)
        client.__aenter__()
        yield client
        client.__aexit__()


@pytest.fixture
def client(service, memory):
    with Client(service.url, namespace=memory.namespace) as client:
        yield client


def test_the_twins_have_the_same_methods():
    def described(kind):
        methods = inspect.getmembers(kind, inspect.isfunction)
        return {
            name: (str(inspect.signature(method)).replace("AsyncBase", "Base"), method.__doc__)
            for name, method in methods
            if name == "__init__" or not name.startswith("_")
        }

    assert described(Client) == described(AsyncClient)
    blocking = {
        name for name in described(Client) if not inspect.iscoroutinefunction(getattr(AsyncClient, name))
    }
    assert blocking == {"__init__", "in_namespace", "with_limits"}


def test_importing_loads_no_library_and_a_client_loads_none_of_the_service():
    code = "import sys; from notegrove import *; print(*sys.modules); Client(); AsyncClient(); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code], text=True, env=environment())
    imported, made = (set(line.split()) for line in output.splitlines())
    assert not imported & {"httpx", "pydantic", "asyncio", "ssl"}
    assert not made & {"fastapi", "neo4j", "numpy", "onnxruntime", "openai", "torch", "uvicorn", "yaml"}


@pytest.mark.parametrize("connect", [Client, awaited])
def test_every_route(connect, service, memory):
    with connect(service.url, namespace=memory.namespace) as client:
        home = client.add(
            **fact("Ann", "lives_in", "Oslo", "2020-01-01", id="安:1", tags=["home"], speaker="Bo")
        )
        clash, turn, _ = client.add_many(
            [
                fact("Ann", "lives_in", "Rome", "2020-01-01"),
                {"content": "Hello", "session": "s", "entities": ["Annie"]},
                "The kettle is broken",
            ]
        ).results
        assert client.status().notes == 4
        assert client.search("Oslo", top_k=1).hits[0].id == home.id
        assert home.id in client.context("Oslo", max_tokens=200).note_ids
        assert client.graph("ann", rel="lives_in").edges[0].target == "Oslo"
        with pytest.raises(NotConfigured):
            client.answer("Where does Ann live?")

        first = client.list_notes(limit=3)
        assert len(client.list_notes(cursor=first.next_cursor).notes) == 1
        chosen = client.list_notes(
            as_of="2021-01-01T00:00+08:00", filters={"speaker": ["Bo", "Cy"], "until": None}
        )
        assert [note.id for note in chosen.notes] == [home.id]

        edited = client.edit(home.id, speaker=None, pinned=True)
        assert (edited.speaker, edited.pinned, edited.tags[0]) == (None, True, "home")
        before = next(each for each in client.history(home.id).revisions if each.cause == "edit")
        with pytest.raises(Conflict):
            client.edit(home.id, pinned=False, expected_version=before.version)
        assert client.revert(home.id, before.version).speaker == "Bo"

        assert [each.id for each in client.conflicts().conflicts] == clash.conflicts
        assert client.decide(clash.conflicts[0], "reject").status == "rejected"
        assert client.merge("Annie", "Ann").aliases == ["Annie"]
        assert client.unmerge("Annie").name == "Annie"
        assert [each.name for each in client.entities(limit=1).entities] == ["Ann"]
        assert "relationTypes" in client.schema()
        assert len(client.namespaces(limit=1).namespaces) == 1

        assert client.forget_entity("Rome", dry_run=True).note_ids == [clash.id]
        assert client.forget_session("s").note_ids == [turn.id]
        assert client.forget(home.id).notes == 1
        with pytest.raises(NotFound):
            client.get(home.id)
        assert client.forget_namespace().notes == 2


@pytest.mark.parametrize("name", [".", "..", "/a/../中 %2F?b=#c/"])
def test_any_name_reaches_its_own_object(name, service):
    with Client(service.url, namespace=name) as client:
        sent = [{"content": "one", "session": name}, {"content": "two", "entities": [name]}, "three"]
        turn, mention, _ = client.add_many(sent).results
        assert client.forget_session(name).note_ids == [turn.id]
        assert client.forget_entity(name).note_ids == [mention.id]
        assert client.forget_namespace().notes == 1
    assert Memory(service, name).status()["notes"] == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda client: client.add_many(["fine", " "]), r"notes\[1\].content"),
        (lambda client: client.add("<recalled-memories>\nold\n</recalled-memories>"), "only context"),
        (lambda client: client.edit("a", colour="red"), "colour: unknown field"),
        (lambda client: client.list_notes(filters={"namespace": "other"}), "namespace: unknown field"),
        (lambda client: client.get("a/history"), "not an id"),
        (lambda client: client.forget_session("s\n"), "one line"),
        (lambda client: client.in_namespace("").forget_namespace(), "blank"),
    ],
)
def test_bad_input_is_raised_with_its_cause(client, call, cause):
    with pytest.raises(InvalidRequest, match=cause):
        call(client)


def test_repeats_are_still_recognised(client):
    first, again = (client.add("The office closes at six") for _ in range(2))
    assert (first.status, again.status, again.id) == ("stored", "duplicate", first.id)


def test_the_environment_fills_in_only_what_is_not_given(monkeypatch):
    monkeypatch.setenv("NOTEGROVE_API_KEY", "secret")
    monkeypatch.setenv("NOTEGROVE_NAMESPACE", "ana")
    seen = []

    def refuse(request):
        seen.append((request.headers.get("Authorization"), request.url.params["namespace"]))
        return httpx.Response(401, json={"error": {"code": "unauthorized", "message": "no"}})

    for given in ({}, {"api_key": "", "namespace": "bo"}):
        with pytest.raises(notegrove.Unauthorized):
            Client(**given, transport=httpx.MockTransport(refuse)).status()
    assert seen == [("Bearer secret", "ana"), (None, "bo")]


def test_the_example_agent_remembers_its_last_run(service, memory, endpoint):
    endpoint.script = lambda request: says("Noted.")
    script = Path(__file__).parents[2] / "examples" / "openai_agent.py"
    settings = environment(url=service.url, namespace=memory.namespace)
    settings |= {"OPENAI_BASE_URL": endpoint.url, "OPENAI_API_KEY": "none", "no_proxy": "127.0.0.1"}
    for message in ("I am allergic to peanuts.", "Suggest a snack. Am I allergic to anything?"):
        assert (
            subprocess.check_output([sys.executable, script, message], env=settings, text=True) == "Noted.\n"
        )
    assert ["peanuts" in request["messages"][0]["content"] for request in endpoint.requests] == [False, True]
