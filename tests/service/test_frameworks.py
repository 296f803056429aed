"""Each adapter in its real framework, whose model is a script on loopback."""

import asyncio
import json
import runpy
import sys
from pathlib import Path

import pytest

import chat_models
from harness import Memory, free_port
from notegrove import Client

EXAMPLES = Path(__file__).parents[2] / "examples"
SAID = "My parrot is called Quillon, and he only eats papaya."
ASKED = "What does my parrot eat?"
FRAMEWORKS = [
    ("langchain_agent.py", "openai:m", chat_models.openai, ""),
    ("openai_agents_sdk.py", "m", chat_models.openai, ""),
    ("google_adk_agent.py", "gemini-2.5-flash", chat_models.gemini, ":chat:ana"),
]


@pytest.fixture
def client(service, memory):
    with Client(service.url, namespace=memory.namespace) as opened:
        yield opened


@pytest.fixture(autouse=True)
def scripted(endpoint, service, memory, monkeypatch):
    endpoint.script = chat_models.openai
    variables = {
        "NOTEGROVE_URL": service.url,
        "NOTEGROVE_NAMESPACE": memory.namespace,
        "OPENAI_BASE_URL": endpoint.url,
        "OPENAI_API_KEY": "none",
        "OPENAI_AGENTS_DISABLE_TRACING": "1",
        "GOOGLE_GEMINI_BASE_URL": endpoint.url,
        "GOOGLE_API_KEY": "none",
        "LANGSMITH_TRACING": "false",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    # The deadline is for people. On a busy machine it would make these tests of speed.
    monkeypatch.setattr(Client, "with_limits", lambda self, **limits: self)


def said_in(memory):
    return [note["content"] for note in memory.get("/v1/notes", layer="message")["notes"]][::-1]


@pytest.mark.parametrize(("example", "model", "script", "suffix"), FRAMEWORKS)
def test_an_example_remembers_and_works_on_without_the_service(
    memory, endpoint, monkeypatch, capsys, caplog, example, model, script, suffix
):
    def run(prompt):
        monkeypatch.setattr(sys, "argv", [example, model, prompt])
        runpy.run_path(str(EXAMPLES / example))
        assert chat_models.REPLY in capsys.readouterr().out
        return json.dumps(endpoint.requests[-1])

    endpoint.script = script
    assert run(SAID).count("Quillon") == 1
    assert run(ASKED).count(SAID) == 1
    kept = said_in(Memory(memory.service, memory.namespace + suffix))
    assert kept == [SAID, chat_models.REPLY, ASKED, chat_models.REPLY]
    monkeypatch.setenv("NOTEGROVE_URL", f"http://127.0.0.1:{free_port()}")
    assert "Quillon" not in run(ASKED) and "Nothing was recalled" in caplog.text


def test_langchain_keeps_memories_out_of_the_state_and_recalls_what_was_summarised_away(
    client, memory, endpoint
):
    from langchain.agents import create_agent
    from langchain.agents.middleware import PIIMiddleware, SummarizationMiddleware
    from langgraph.checkpoint.memory import InMemorySaver

    from notegrove.integrations.langchain import NotegroveMiddleware

    middleware = [
        NotegroveMiddleware(client, namespace=lambda runtime: runtime.context["user"]),
        PIIMiddleware("email", strategy="redact"),
        SummarizationMiddleware("openai:m", trigger=("messages", 5), keep=("messages", 1)),
    ]
    agent = create_agent("openai:m", middleware=middleware, checkpointer=InMemorySaver())
    ana = Memory(memory.service)

    async def talk():
        for prompt in (SAID, "Mail ana@example.org", ASKED):
            thread = {"configurable": {"thread_id": "t"}}
            state = await agent.ainvoke({"messages": [prompt]}, thread, context={"user": ana.namespace})
            assert json.dumps(endpoint.requests[-1]).count(SAID) == 1
        return state

    assert "Quillon" not in str(asyncio.run(talk()))
    assert said_in(ana)[::2] == [SAID, "Mail [REDACTED_EMAIL]", ASKED] and not said_in(memory)


def test_an_openai_session_recalls_its_own_turns_once_its_history_is_gone(client, endpoint):
    from agents import Agent, OpenAIResponsesModel, Runner
    from openai import AsyncOpenAI

    from notegrove.integrations.openai_agents import NotegroveSession

    async def talk():
        agent = Agent(name="a", model=OpenAIResponsesModel("m", AsyncOpenAI()))
        session = NotegroveSession("s", client)
        for prompt, clears in ((SAID, False), ("Is a parrot loud?", True), (ASKED, False)):
            await Runner.run(agent, prompt, session=session, run_config=session.run_config())
            sent = json.dumps(endpoint.requests[-1])
            assert sent.count(SAID) == sent.count(prompt) == 1
            if clears:
                await session.clear_session()
        return await session.get_items()

    assert "Quillon" not in str(asyncio.run(talk()))


def test_adk_keeps_users_apart_and_erases_a_memory(client):
    from google.adk.memory.memory_entry import MemoryEntry
    from google.genai.types import Content, Part

    from notegrove.integrations.google_adk import NotegroveMemoryService

    service, ana = NotegroveMemoryService(client), {"app_name": "a", "user_id": "b:c"}

    async def scenario():
        await service.add_memory(**ana, memories=[MemoryEntry(content=Content(parts=[Part(text=SAID)]))])
        assert not (await service.search_memory(app_name="a:b", user_id="c", query=ASKED)).memories
        [entry] = [each for each in (await service.search_memory(**ana, query=ASKED)).memories if each.id]
        assert SAID in entry.content.parts[0].text
        await service.delete_memory(**ana, memory_id=entry.id)
        assert not (await service.search_memory(**ana, query=ASKED)).memories

    asyncio.run(scenario())


def test_the_store_answers_as_langgraphs_own_does(client):
    from langgraph.store.memory import InMemoryStore

    from notegrove.integrations.langgraph import NotegroveStore

    def answers(store):
        store.put(("users", "ana"), "food", {"text": "Likes olives", "rank": 1})
        store.put(("users", "ana"), "food", {"text": "Is allergic to nuts", "rank": 2, "by": {"name": "Bo"}})
        store.put(("users", "ana", "pets"), "a/b 猫", {"text": "Has a cat", "rank": 5, "tags": ["x", "y"]})
        store.put(("users", "anabel"), "food", {"text": "Is allergic to fish", "rank": 3}, index=False)
        store.put(("teams", "ana"), "gone", {})
        store.delete(("teams", "ana"), "gone")
        store.delete(("teams", "ana"), "gone")
        store.put(("teams", "ana"), "gone", {"rank": 0})
        filters = [
            None,
            {"rank": 2},
            {"rank": {"$gte": 3}},
            {"rank": {"$ne": 2}},
            {"by": {"name": "Bo"}},
            {"tags": "x"},
        ]
        return [
            store.get(("users", "ana"), "food").value,
            store.get(("users", "ana", "pets"), "food"),
            *(
                sorted(
                    (item.namespace, item.key, str(item.value))
                    for item in store.search(prefix, filter=wanted)
                )
                for prefix in ((), ("users", "ana"))
                for wanted in filters
            ),
            len(store.search(("users",), limit=5, offset=2)),
            store.list_namespaces(),
            store.list_namespaces(max_depth=1),
            store.list_namespaces(prefix=("*", "ana"), offset=1),
            store.list_namespaces(suffix=("ana",)),
        ]

    store = NotegroveStore(client)
    assert answers(store) == answers(InMemoryStore())
    best = asyncio.run(store.asearch(("users", "ana"), query="Which animal does she own?"))
    assert [item.key for item in best] == ["a/b 猫", "food"] and best[0].score > best[1].score
    unindexed = store.search(("users",), query="item food")[-1]
    assert (unindexed.namespace, unindexed.score) == (("users", "anabel"), None)
    store.put(("users", "ana"), "brief", {"text": "Passing"}, ttl=0.0001)
    assert store.get(("users", "ana"), "brief") is None
