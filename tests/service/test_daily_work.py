"""The commands for daily work. test_commands.py starts some as real processes."""

import json
from functools import partial

import httpx
import pytest

from notegrove import Client

HOSTILE = "[bold]潮汐[/oops] :smile: \x1b[2J\x9b tides"
SPELT_OUT = "[bold]潮汐[/oops] :smile: \\x1b[2J\\x9b tides"


def test_a_note_from_add_to_forget(run, memory):
    flags = [
        "--speaker",
        "Ana",
        "--time",
        "2024-05-01T09:30+02:00",
        "--tag",
        "home",
        "--pinned",
        "--key",
        "k",
    ]
    flags += ["--entity", "Flat", "--relation", "Ana -lives_in-> New York"]
    status, note_id = run("add", "I moved to New York", *flags).out.split()
    assert status == "stored"
    assert run("add", "Again", "--key", "k").out == f"duplicate {note_id}\n"
    assert run("list").out.splitlines()[1] == f"{note_id}  2024-05-01 09:30  Ana: I moved to New York"
    shown = " ".join(run("show", note_id).out.split())
    for part in ("tags home", "relations Ana -lives_in-> New York", "pinned yes", "Flat"):
        assert part in shown
    assert "I moved to New York" in run("context", "Where did Ana move?").out

    run("edit", note_id, "I moved to New York in May", "--clear", "speaker", "--no-pinned")
    changes = run("history", note_id).out.splitlines()
    assert changes[1:4] == [
        "  - content: I moved to New York",
        "  + content: I moved to New York in May",
        "  - speaker: Ana",
    ]
    assert "  - pinned: yes" in changes
    assert f"explorer {memory.service.url}/" in " ".join(run("status").out.split())
    assert run("forget", note_id, note_id).out.startswith("erased 1 note, ")


def test_json_is_the_reply_of_the_service(run, memory):
    [added] = json.loads(run("add", "-", "--json", stdin="第一行\n  second\n".encode()).out)["results"]
    memory.settle()
    path = f"/v1/notes/{added['id']}"
    assert memory.get(path)["content"] == "第一行\n  second"
    for arguments, route in [
        (["show", added["id"]], path),
        (["history", added["id"]], f"{path}/history"),
        (["list"], "/v1/notes"),
        (["status"], "/v1/status"),
    ]:
        assert json.loads(run(*arguments, "--json").out) == memory.get(route)


def test_list_filters_and_pages(run, memory):
    old, _, _ = memory.add({"content": "one", "tags": ["a"]}, {"content": "two", "tags": ["a"]}, "three")
    first = run("list", "--tag", "a", "--limit", "1")
    assert first.out.endswith("two\n")
    assert run("list", "--tag", "a", "--cursor", first.err.split()[-1]).out.endswith("one\n")
    run("add", "four", "--supersedes", old)
    assert old not in run("list").out
    assert "(superseded) one" in run("list", "--include-superseded").out


def test_no_view_lets_a_note_drive_the_terminal(run, memory):
    [note_id] = memory.add({"content": HOSTILE, "speaker": HOSTILE, "tags": [HOSTILE]})
    memory.patch(f"/v1/notes/{note_id}", outcome=HOSTILE)
    for arguments in (["list"], ["show", note_id], ["history", note_id], ["context", "tides"]):
        printed = run(*arguments).out
        assert "[bold]潮汐[/oops] :smile:" in printed
        assert not {"\x1b", "\x9b"} & set(printed)


def test_ask_without_an_llm_points_to_context(run):
    printed = run("ask", "Where?", "--json", expect=1)
    assert "NOTEGROVE_LLM_MODEL" in printed.err
    assert "notegrove context" in printed.err
    assert not printed.out


def test_ask_prints_the_answer_and_its_notes(run, monkeypatch):
    reply = {
        "answer": HOSTILE,
        "note_ids": ["a", "b"],
        "abstained": False,
        "degraded": ["rerank"],
        "usage": {},
    }
    transport = httpx.MockTransport(lambda request: httpx.Response(200, json=reply))
    monkeypatch.setattr("notegrove.client.Client", partial(Client, transport=transport))
    assert run("ask", "What?") == (f"{SPELT_OUT}\nfrom a, b\n", "Skipped: rerank.\n")


def test_work_that_is_partly_done_exits_with_1(run, memory):
    printed = run("add", "Ann juggles", "--relation", "Ann -juggles-> Bob", expect=1)
    assert "juggles" in printed.err
    printed = run("forget", "missing", printed.out.split()[1], "--json", expect=1)
    assert "missing" in printed.err
    assert (json.loads(printed.out)["notes"], memory.status()["notes"]) == (1, 0)
    assert "UTF-8" in run("add", "-", stdin=b"\xff", expect=1).err
    assert "only context" in run("add", "<recalled-memories>a</recalled-memories>", expect=1).err


@pytest.mark.parametrize("what", [["--session", "s"], ["--entity", "Ann"], ["--all"]])
def test_a_wide_erasure_needs_consent(run, memory, what):
    note = {"content": "Ann is here", "session": "s", "entities": ["Ann"]}
    memory.add(note)
    assert "--yes" in run("forget", *what, stdin=b"y\n", expect=2).err
    assert "for good?" in run("forget", *what, stdin=b"n\n", terminal=True, expect=1).err
    assert "erased 1 note," in run("forget", *what, stdin=b"y\n", terminal=True).out
    memory.add(note)
    assert run("forget", *what, "--yes").out.startswith("erased 1 note,")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["forget"], "give ids"),
        (["forget", "a", "--all", "--yes"], "give ids"),
        (["edit", "a"], "what to change"),
        (["edit", "a", "--clear", "content"], "not one of"),
        (["edit", "a", "--clear", "tags", "--tag", "b"], "both"),
        (["add", "a", "--relation", "Ann likes Bob"], "-lives_in->"),
    ],
)
def test_wrong_usage_exits_with_2(run, arguments, cause):
    assert cause in run(*arguments, expect=2).err
