"""The official MCP client against both transports."""

import asyncio
import json
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from harness import Memory, environment, fact, free_port, scripted_models, wait_for
from notegrove.local.pid_file import running_service

COMMAND = [sys.executable, "-m", "notegrove"]


def over_stdio(namespace, **settings):
    arguments = [*COMMAND[1:], "mcp", "--namespace", namespace]
    return StdioServerParameters(command=COMMAND[0], args=arguments, env=environment(**settings))


async def called(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def refusal(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


@pytest.mark.parametrize(("transport", "mode"), [("http", "auto"), ("http", "legacy"), ("stdio", "legacy")])
def test_every_tool_is_listed_and_called(service, memory, transport, mode):
    [foreign] = Memory(service).add("Another tenant's note.")

    async def scenario(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        hints = {
            name: (t.annotations.read_only_hint, t.annotations.destructive_hint) for name, t in tools.items()
        }
        assert hints == {
            "remember": (False, False),
            **dict.fromkeys(
                ("get_context", "get_profile", "recall", "list_notes", "read_note", "follow_graph"),
                (True, False),
            ),
            **dict.fromkeys(("correct", "forget"), (False, True)),
        }
        shown = json.dumps([tool.input_schema for tool in tools.values()])
        assert "$ref" not in shown and "namespace" not in shown

        relations = [{"source": "Atlas", "type": kind, "target": "Ines"} for kind in ("owned_by", "adores")]
        stored = await called(
            client, "remember", content="Ines owns Atlas.", relations=relations, speaker=None
        )
        assert "depends_on" in stored["rejected_relations"][0]["reason"]
        note_id = stored["id"]
        assert memory.note(note_id)["content"] == "Ines owns Atlas."
        long = await called(client, "remember", content="word " * 800 + "x" * 18_000, tags=["long"])

        assert (await called(client, "recall", query="Who has Atlas?"))["notes"][0]["id"] == note_id
        context = await called(client, "get_context", query="Who owns Atlas?")
        assert "Ines owns Atlas." in context["text"] and note_id in context["note_ids"]
        assert "Atlas owned by Ines" in (await called(client, "get_profile", subject="Atlas"))["text"]
        [listed] = (await called(client, "list_notes", tags="long"))["notes"]
        assert (listed["truncated"], len(listed["content"])) == (True, 2000)
        start = await called(client, "read_note", id=long["id"])
        rest = await called(client, "read_note", id=long["id"], offset=start["next_offset"])
        assert start["content"] + rest["content"] == memory.note(long["id"])["content"]
        [edge] = (await called(client, "follow_graph", entity="atlas", rel="owned_by"))["edges"]
        assert (edge["target"], edge["note_ids"]) == ("Ines", [note_id])
        corrected = await called(client, "correct", id=note_id, content="Ines runs Atlas.", relations=None)
        assert (corrected["content"], len(corrected["relations"])) == ("Ines runs Atlas.", 1)
        assert (await called(client, "forget", id=note_id))["erased"]["note_ids"] == [note_id]
        memory.get(f"/v1/notes/{note_id}", expect=404)

        assert "not_found" in await refusal(client, "forget", id=foreign)
        assert "namespace: unknown field" in await refusal(client, "recall", query="x", namespace="other")
        assert "owned_by" in await refusal(client, "follow_graph", entity="Atlas", rel="adores")
        assert "remember" in await refusal(client, "memorise")

    async def run():
        address = f"{service.url}/mcp?namespace={memory.namespace}"
        server = address if transport == "http" else over_stdio(memory.namespace, url=service.url)
        async with Client(server, mode=mode) as client:
            await scenario(client)

    asyncio.run(run())
    memory.delete(f"/v1/namespaces/{memory.namespace}")


def test_a_hit_that_is_no_longer_true_says_so(service, memory):
    old, new = memory.add(
        fact("Pia", "lives_in", "Oslo", "2021-01-01"), fact("Pia", "lives_in", "Graz", "2025-01-01")
    )

    async def run():
        async with Client(f"{service.url}/mcp?namespace={memory.namespace}") as client:
            return await called(client, "recall", query="Where does Pia live?", mode="fast")

    marks = {note["id"]: note.get("outdated") for note in asyncio.run(run())["notes"]}
    assert marks == {old: "no longer true", new: None}


@pytest.mark.parametrize("query", ["namespace=", "namespce=ana"])
def test_a_mistyped_address_stores_nothing_in_the_default_namespace(service, query):
    async def run():
        async with Client(f"{service.url}/mcp?{query}") as client:
            return await refusal(client, "remember", content="tea")

    assert "/mcp?namespace=NAME" in asyncio.run(run())


def test_a_web_page_cannot_call_the_tools(service):
    assert service.http.post("/mcp", json={}, headers={"Origin": "https://example.org"}).status_code == 403


def test_two_hosts_start_one_service_which_outlives_them(empty_neo4j, endpoint, tmp_path):
    settings = {
        "url": f"http://127.0.0.1:{free_port()}",
        "data_dir": tmp_path,
        "api_key": "sesame",
        "neo4j_uri": empty_neo4j.uri,
        "neo4j_password": empty_neo4j.password,
        **scripted_models(endpoint),
    }
    # Until the embedder answers, the service cannot be ready.
    answer, listed = endpoint.script, []
    endpoint.script = lambda request: wait_for(lambda: len(listed) == 2) and answer(request)

    async def host(content):
        async with Client(over_stdio("shared", **settings)) as client:
            listed.append(await client.list_tools())
            await called(client, "remember", content=content)

    async def run():
        await asyncio.gather(host("The ferry leaves at nine."), host("Ana drinks green tea."))
        async with Client(over_stdio("shared", **settings)) as client:
            return await called(client, "list_notes")

    try:
        assert len(asyncio.run(run())["notes"]) == 2
        assert running_service(tmp_path)
    finally:
        stopped = subprocess.run(
            [*COMMAND, "stop"], env=environment(**settings), capture_output=True, text=True
        )
    assert (stopped.returncode, running_service(tmp_path)) == (0, None), stopped.stderr


def test_a_service_that_cannot_start_says_why_in_the_tool_result(tmp_path):
    settings = {"url": f"http://127.0.0.1:{free_port()}", "data_dir": tmp_path, "neo4j_uri": "http://wrong"}

    async def run():
        async with Client(over_stdio("any", **settings)) as client:
            return await refusal(client, "recall", query="tea")

    assert "NOTEGROVE_NEO4J_URI" in asyncio.run(run())
