"""A real OpenClaw gateway, whose model is a script on loopback."""

import json
import secrets
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress

import httpx
import psutil

from harness import Memory, Service, free_port, wait_for
from openclaw_tools import at_home, notegrove
from programs import node, openclaw, path_with_node
from scripted import Reply, ScriptedEndpoint

TOKEN = secrets.token_hex(16)
SAID = "My parrot is called Quillon, and he only eats papaya."
LONG = " ".join(f"Shelf {n} of the greenhouse holds {7 * n} orchids, 兰花." for n in range(120))
REPLY = "Noted, thank you."


def streamed(request):
    """Searches when it is asked to look something up, and else gives the one reply."""
    delta, reason = {"role": "assistant", "content": REPLY}, "stop"
    roles = [message["role"] for message in request["messages"]]
    if "Look it up" in json.dumps(request["messages"]) and "tool" not in roles:
        function = {"name": "search_memory", "arguments": json.dumps({"query": "parrot"})}
        call = {"index": 0, "id": "call_1", "type": "function", "function": function}
        delta, reason = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
    choices = [{"index": 0, "delta": delta}, {"index": 0, "delta": {}, "finish_reason": reason}]
    events = [*(json.dumps({"id": "c", "model": "m", "choices": [choice]}) for choice in choices), "[DONE]"]
    body = "".join(f"data: {event}\n\n" for event in events).encode()
    return Reply(body, headers={"Content-Type": "text/event-stream"})


def host_config(home, agent, port, model_url):
    provider = {"api": "openai-completions", "baseUrl": model_url, "apiKey": "none"}
    return {
        "gateway": {
            "mode": "local",
            "port": port,
            "bind": "loopback",
            "auth": {"mode": "token", "token": TOKEN},
            "controlUi": {"enabled": False},
            "http": {"endpoints": {"chatCompletions": {"enabled": True}}},
        },
        "update": {"checkOnStart": False},
        "discovery": {"mdns": {"mode": "off"}},
        "logging": {"file": str(home / "openclaw.log")},
        "models": {
            "catalogRefresh": {"enabled": False},
            "providers": {"scripted": provider | {"models": [{"id": "m", "name": "m"}]}},
        },
        "agents": {
            "defaults": {"model": "scripted/m", "skipBootstrap": True, "heartbeat": {"every": "0m"}},
            "entries": {agent: {}},
        },
        "tools": {"profile": "coding", "alsoAllow": ["notegrove"]},
        # The deadline is for people. On a busy machine it would make this a test of speed.
        "plugins": {
            "allow": ["notegrove"],
            "entries": {"notegrove": {"config": {"recallTimeoutMs": 14_000}}},
        },
    }


@contextmanager
def running_gateway(env, port, log):
    with log.open("wb") as output:
        process = psutil.Popen(
            [node(), openclaw(), "gateway", "run"],
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    headers = {"Authorization": f"Bearer {TOKEN}"}
    http = httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=300, trust_env=False)

    def ready():
        assert process.poll() is None
        with suppress(httpx.TransportError):
            return http.get("/readyz").status_code == 200

    try:
        wait_for(ready, 300, "the gateway")
        yield http
    finally:
        http.close()
        with suppress(psutil.NoSuchProcess):
            for each in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()
        print(log.read_text(encoding="utf-8", errors="replace"))


def messages(memory):
    notes = memory.get("/v1/notes", layer="message", limit=100)["notes"]
    return sorted(memory.note(note["id"])["content"] for note in notes)


def test_a_real_gateway_remembers_and_its_transcript_imports(service, tmp_path):
    agent, port, state = f"a{secrets.token_hex(4)}", free_port(), tmp_path / ".openclaw"
    # With auto_sync off, only the plugin can have stored what the next session recalls.
    ours = Service(tmp_path / "data", service.login, config=tmp_path / "own.yaml", auto_sync=False)
    env = at_home(tmp_path, PATH=path_with_node(), NOTEGROVE_URL=ours.url, TMPDIR=str(tmp_path))
    memory = Memory(ours, f"openclaw:{agent}")
    copy = Memory(ours, f"copy:openclaw:{agent}")

    def say(session, text):
        body = {"model": f"openclaw/{agent}", "messages": [{"role": "user", "content": text}]}
        headers = {"x-openclaw-session-key": f"agent:{agent}:{session}"}
        reply = gateway.post("/v1/chat/completions", json=body, headers=headers)
        assert reply.json()["choices"][0]["message"]["content"] == REPLY, reply.text

    def tool(name, **args):
        reply = gateway.post(
            "/tools/invoke", json={"tool": name, "args": args, "sessionKey": f"agent:{agent}:main"}
        )
        assert reply.status_code == 200, reply.text
        assert reply.json()["result"]["details"]["success"], reply.text
        return reply.json()["result"]["details"]["data"]

    def imported():
        return json.loads(notegrove(env, "import", state, "--namespace", "copy", "--json").stdout)["stored"]

    with ScriptedEndpoint(streamed) as model:
        state.mkdir()
        config = host_config(tmp_path, agent, port, model.url)
        (state / "openclaw.json").write_text(json.dumps(config), encoding="utf-8")
        notegrove(env, "openclaw", "install", "--config", tmp_path / "own.yaml")
        with ours, running_gateway(env, port, tmp_path / "gateway.log") as gateway:
            say("main", SAID)
            wait_for(lambda: messages(memory) == [SAID, REPLY], 60, "the captured turn")

            question = "What does my parrot eat? Look it up."
            say("next", question)
            asked, told = model.requests[-2:]
            assert SAID in json.dumps(asked["messages"])
            assert "## Long-term memory" in json.dumps(asked["messages"][0])
            assert "search_memory" in [offered["function"]["name"] for offered in asked["tools"]]
            assert SAID in json.dumps([message for message in told["messages"] if message["role"] == "tool"])

            say("main", LONG)
            spoken = sorted([SAID, question, LONG, *[REPLY] * 3])
            wait_for(lambda: messages(memory) == spoken, 60, "all turns, without the recalled text")
            [file] = state.glob(f"agents/{agent}/agent/openclaw-agent.sqlite")
            with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as transcript:
                [[largest]] = transcript.execute(
                    "SELECT max(event_utf8_bytes) FROM transcript_events WHERE event_zstd IS NOT NULL"
                )
            assert largest > len(LONG)
            assert (imported(), messages(copy)) == (6, spoken)
            assert imported() == 0
            say("main", "The boiler is due in March.")
            spoken = sorted([*spoken, "The boiler is due in March.", REPLY])
            assert (imported(), messages(copy)) == (2, spoken)

            wait_for(lambda: messages(memory) == spoken, 60, "the last turn")
            synced = tool("sync_memory")
            assert (synced["imported"], synced["skipped"], messages(memory)) == (0, 8, spoken)

            summary = "Atlas depends on Redis for its queue."
            event = tool("store_event", summary=summary, relations=["Atlas|depends_on|Redis"])["event_id"]
            assert tool("search_memory", query="What does Atlas depend on?")[0]["id"] == event
            assert tool("query_graph", entity="Atlas", rel="depends_on")["edges"][0]["target"] == "Redis"
            assert event in [item["id"] for item in tool("get_hot_context")]
            assert tool("get_auto_context")["hot_context"]
            assert tool("reflect_memory")["status"] == "ok"
            assert tool("diagnostics")["checks"]
            assert tool("list_graph_conflicts")["count"] == 0
            assert tool("delete_memory", memory_id=event)["removed"] >= 1
            memory.get(f"/v1/notes/{event}", expect=404)
