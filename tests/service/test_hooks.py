"""The coding agents' hooks, given the input that their hosts document."""

import json

import pytest

from harness import fact
from hooked import Hooked

SAID = "The staging database is called Quillon, and it listens on port 6543."
ASKED = "Which port does the staging database listen on?"
KEY = "sk-ant-api03-" + "aB3x" * 24


def added(output):
    return output.get("hookSpecificOutput", {}).get("additionalContext", "")


def stored(memory):
    return [(note["role"], note["content"]) for note in memory.get("/v1/notes", layer="message")["notes"]][
        ::-1
    ]


@pytest.mark.parametrize(("host", "id_field"), [("claude-code", "prompt_id"), ("codex", "turn_id")])
def test_turns_are_stored_once_and_recalled_in_their_project_alone(service, tmp_path, host, id_field):
    hooked = Hooked(tmp_path / "it's 我的 home", host, service.url)
    shop, other = hooked.project("work/shop"), hooked.project("play/shop")
    memory, turn = hooked.memory(service, shop), {id_field: "1"}
    hooked.memory(service).add("My editor is Helix, with the onedark theme.")

    assert hooked.send("UserPromptSubmit", "one", shop, prompt=SAID, **turn) == {}
    for _ in range(2):
        assert hooked.send("Stop", "one", shop, last_assistant_message=f"Use {KEY} \ud83d", **turn) == {}
    assert stored(memory) == [("user", SAID), ("assistant", "Use [secret] \ufffd")]

    recalled = added(hooked.send("UserPromptSubmit", "two", shop / "src", prompt=ASKED))
    assert recalled.count(SAID) == 1
    hooked.send("Stop", "two", shop, last_assistant_message=f"{recalled}\nPort 6543.")
    assert stored(memory)[2:] == [("user", ASKED), ("assistant", "Port 6543.")]

    assert "6543" not in added(hooked.send("UserPromptSubmit", "three", other, prompt=ASKED))
    assert "Helix" in added(hooked.send("UserPromptSubmit", "three", other, prompt="Which editor do I use?"))
    hooked.send("Stop", "three", other, last_assistant_message=None)
    state = json.loads(hooked.command("hooks", "--json", cwd=shop))[host]
    assert (state["project"], state["waiting"], state["refused"]) == (memory.namespace, 0, 0)


def test_what_the_model_has_seen_comes_again_only_after_a_compaction(service, tmp_path):
    hooked = Hooked(tmp_path, "claude-code", service.url)
    shop, transcript = hooked.project("shop"), tmp_path / "transcript.jsonl"
    hooked.memory(service).add(fact("user", "prefers", "制表符", speaker="user"))

    def send(event, **fields):
        text = added(hooked.send(event, "one", shop, transcript_path=str(transcript), **fields))
        with transcript.open("a", encoding="utf-8") as file:
            print(json.dumps({"content": text}, ensure_ascii=False), file=file)
        return text

    assert "user prefers 制表符" in send("SessionStart", source="startup")
    send("UserPromptSubmit", prompt=SAID)
    send("UserPromptSubmit", prompt="A task has finished.", source="task_notification")
    send("Stop", last_assistant_message="I am a subagent.", agent_id="7")
    assert send("SessionStart", source="resume") == ""
    assert stored(hooked.memory(service, shop)) == [("user", SAID)]
    assert SAID not in send("UserPromptSubmit", prompt=ASKED)

    assert "user prefers 制表符" in send("SessionStart", source="compact")
    assert SAID in send("UserPromptSubmit", prompt=ASKED)
    assert SAID not in send("UserPromptSubmit", prompt=ASKED)


def test_a_turn_that_cannot_be_stored_is_kept_and_holds_up_no_other(service, tmp_path):
    hooked = Hooked(tmp_path, "codex", service.url)
    shop = hooked.project("shop")
    hooked.send("Stop", "one", shop, last_assistant_message="x" * 2_000_001)
    hooked.send("Stop", "one", shop, last_assistant_message="Done.")
    assert (stored(hooked.memory(service, shop)), len(hooked.spool.refused())) == (
        [("assistant", "Done.")],
        1,
    )
    assert (
        "could not be stored" in hooked.send("SessionStart", "two", shop, source="startup")["systemMessage"]
    )
    assert "2000000 characters" in hooked.command("hooks", expect=1)
