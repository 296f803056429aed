"""Claude Code and Codex themselves, whose model is a script on loopback."""

import json
import subprocess

import pytest

import chat_models
import programs
from harness import fact
from hooked import Hooked
from scripted import ScriptedEndpoint

SAID = "The staging database is called Quillon, and it listens on port 6543."
ASKED = "Which port does the staging database listen on?"


def claude_code(hooked, model, prompt, resume):
    model.script = chat_models.anthropic
    variables = {
        "ANTHROPIC_BASE_URL": model.url.removesuffix("/v1"),
        "ANTHROPIC_AUTH_TOKEN": "none",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return [*programs.claude_code(), *["--continue"] * resume, "-p", prompt], variables


def codex(hooked, model, prompt, resume):
    model.script = chat_models.openai
    hooked.file.with_name("config.toml").write_text(
        'model = "m"\nmodel_provider = "scripted"\ncheck_for_update_on_startup = false\n'
        "[analytics]\nenabled = false\n[features]\nplugins = false\n"
        f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{model.url}"\nwire_api = "responses"\n',
        encoding="utf-8",
    )
    # In place of the user, who would trust the hooks in /hooks.
    flags = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust"]
    return [*programs.codex(), "exec", *flags, *["resume", "--last"] * resume, prompt], {}


@pytest.mark.parametrize(
    ("host", "starting", "transcripts"),
    [("claude-code", claude_code, ".claude/projects"), ("codex", codex, ".codex/sessions")],
)
def test_what_one_session_says_reaches_the_next_once_and_no_other_project(
    service, tmp_path, host, starting, transcripts
):
    hooked = Hooked(tmp_path, host, service.url)
    shop, other = hooked.project("work/shop"), hooked.project("play/shop")
    hooked.memory(service).add(fact("user", "prefers", "tabs", speaker="user"))
    memory = hooked.memory(service, shop)

    def say(project, prompt, resume=False):
        """All that the model was last sent."""
        with ScriptedEndpoint() as model:
            command, variables = starting(hooked, model, prompt, resume)
            options = {
                "stdin": subprocess.DEVNULL,
                "capture_output": True,
                "encoding": "utf-8",
                "timeout": 300,
            }
            done = subprocess.run(command, cwd=project, env=hooked.variables | variables, **options)
        assert (done.returncode, done.stdout.strip()) == (0, chat_models.REPLY), done.stderr
        memory.settle(900)
        return json.dumps(model.requests[-1])

    first = say(shop, SAID)
    assert first.count("6543") == first.count("[fact] user prefers tabs") == 1
    assert say(shop, ASKED).count(SAID) == 1
    again = say(shop, ASKED, resume=True)
    assert again.count(ASKED) == 2
    assert again.count(SAID) == again.count("[fact] user prefers tabs") == 1
    stored = [note["content"] for note in memory.get("/v1/notes", layer="message")["notes"]]
    assert stored[::-1] == [text for prompt in (SAID, ASKED, ASKED) for text in (prompt, chat_models.REPLY)]

    report = json.loads(service.command("import", tmp_path / transcripts, "-n", memory.namespace, "--json"))
    assert (report["stored"], report["duplicate"]) == (0, 6)

    elsewhere = say(other, ASKED)
    assert "Quillon" not in elsewhere and "6543" not in elsewhere
    assert len(memory.get("/v1/sessions")["conversations"]) == 2
    assert not hooked.spool.waiting() and not hooked.spool.refused()
