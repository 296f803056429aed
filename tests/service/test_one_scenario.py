"""HTTP, the client, the command line and MCP do the same work, and must show the same results."""

import asyncio
import json

import mcp

from harness import Memory, triple
from notegrove import Client

STORY = [
    ("Pia moved to Oslo.", "2021-01-01T00:00:00Z", {"source": "Pia", "type": "lives_in", "target": "Oslo"}),
    ("Pia moved to Graz.", "2025-01-01T00:00:00Z", {"source": "Pia", "type": "lives_in", "target": "Graz"}),
    ("Norvo hired Pia.", "2025-02-01T00:00:00Z", {"source": "Pia", "type": "works_at", "target": "Norvo"}),
]


def over_http(memory):
    return {
        "add": lambda content, time, fact: memory.write(
            {"content": content, "time": time, "relations": [fact]}
        )[0],
        "search": lambda query: memory.post("/v1/search", query=query)["hits"],
        "list": lambda: memory.get("/v1/notes")["notes"],
        "graph": lambda entity: memory.graph(entity),
        "edit": lambda note_id, content: memory.patch(f"/v1/notes/{note_id}", content=content),
        "forget": lambda note_id: memory.delete(f"/v1/notes/{note_id}"),
    }


def with_client(client):
    return {
        "add": lambda content, time, fact: client.add(content, time=time, relations=[fact]).model_dump(),
        "search": lambda query: client.search(query).model_dump()["hits"],
        "list": lambda: client.list_notes().model_dump()["notes"],
        "graph": lambda entity: client.graph(entity).model_dump(),
        "edit": lambda note_id, content: client.edit(note_id, content=content),
        "forget": client.forget,
    }


def in_terminal(run, namespace):
    def command(*arguments):
        return json.loads(run(*arguments, "--json", "--namespace", namespace).out)

    def add(content, time, fact):
        relation = "{source} -{type}-> {target}".format(**fact)
        return command("add", content, "--time", time, "--relation", relation)["results"][0]

    return {
        "add": add,
        "search": lambda query: command("search", query)["hits"],
        "list": lambda: command("list")["notes"],
        "graph": lambda entity: command("graph", entity),
        "edit": lambda note_id, content: command("edit", note_id, content),
        "forget": lambda note_id: command("forget", note_id),
    }


def over_mcp(memory):
    def tool(name, **arguments):
        async def call():
            async with mcp.Client(f"{memory.service.url}/mcp?namespace={memory.namespace}") as client:
                return await client.call_tool(name, arguments)

        result = asyncio.run(call())
        assert not result.is_error, result.content
        return result.structured_content

    return {
        "add": lambda content, time, fact: tool("remember", content=content, time=time, relations=[fact]),
        "search": lambda query: tool("recall", query=query)["notes"],
        "list": lambda: tool("list_notes")["notes"],
        "graph": lambda entity: tool("follow_graph", entity=entity),
        "edit": lambda note_id, content: tool("correct", id=note_id, content=content),
        "forget": lambda note_id: tool("forget", id=note_id),
    }


def scenario(surface):
    def facts():
        return {triple(edge) for edge in surface["graph"]("pia")["edges"] if edge["type"] != "co_occurrence"}

    _, graz, job = (surface["add"](*step)["id"] for step in STORY)
    seen = {"repeat": surface["add"](*STORY[2])["status"], "facts": facts()}
    surface["edit"](job, "Norvo hired Pia as a welder.")
    seen["best"] = surface["search"]("Who is a welder?")[0]["content"]
    surface["forget"](graz)
    return seen | {"facts after": facts(), "left": [note["content"] for note in surface["list"]()]}


def test_every_surface_gives_the_same_results(service, memory, run):
    with Client(service.url, namespace=Memory(service).namespace) as client:
        surfaces = {
            "http": over_http(memory),
            "client": with_client(client),
            "terminal": in_terminal(run, Memory(service).namespace),
            "mcp": over_mcp(Memory(service)),
        }
        results = {name: scenario(surface) for name, surface in surfaces.items()}
    expected = {
        "repeat": "duplicate",
        "facts": {("Pia", "lives_in", "Graz"), ("Pia", "works_at", "Norvo")},
        "best": "Norvo hired Pia as a welder.",
        "facts after": {("Pia", "lives_in", "Oslo"), ("Pia", "works_at", "Norvo")},
        "left": ["Norvo hired Pia as a welder.", "Pia moved to Oslo."],
    }
    assert results == dict.fromkeys(surfaces, expected)
