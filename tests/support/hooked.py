"""A home folder in which a coding agent's hooks are installed."""

import json
import secrets
import subprocess
import sys

import psutil

from notegrove.integrations.hooks.projects import project_namespace
from notegrove.integrations.spool import Spool
from tests.support.harness import Memory, environment

SETTINGS = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}
_OF_HOSTS = ("CLAUDE", "CODEX", "ANTHROPIC", "OPENAI", "XDG_CONFIG_HOME", "XDG_DATA_HOME")


class Hooked:
    def __init__(self, home, host, url, **settings):
        self.home, self.host, self.person = home, host, f"test-{secrets.token_hex(4)}"
        self.file = home / SETTINGS[host]
        self.spool = Spool(self.file.parent / "notegrove" / "spool")
        self.variables = {
            name: value for name, value in environment(**settings).items() if not name.startswith(_OF_HOSTS)
        } | {"HOME": str(home)}
        self.command("install", host, "--url", url, "--namespace", self.person)
        # The deadline is for people. On a busy machine it would make every test one of speed.
        self.configure(recall_seconds=14)

    def command(self, *arguments, expect=0, cwd=None):
        command = [sys.executable, "-m", "notegrove", *arguments]
        done = subprocess.run(command, env=self.variables, cwd=cwd, capture_output=True, encoding="utf-8")
        assert done.returncode == expect, done.stdout + done.stderr
        return done.stdout

    def configure(self, **changes):
        file = self.spool.folder.with_name("settings.json")
        file.write_text(json.dumps(json.loads(file.read_bytes()) | changes), encoding="utf-8")

    def project(self, name):
        (self.home / name / ".git").mkdir(parents=True, exist_ok=True)
        return self.home / name

    def memory(self, service, project=None):
        return Memory(service, project_namespace(project, self.person) if project else self.person)

    def run(self, event, text):
        """As a host does: through the shell, with the command from its settings."""
        [[handler]] = (group["hooks"] for group in json.loads(self.file.read_bytes())["hooks"][event])
        done = subprocess.run(
            handler["command"],
            shell=True,
            input=text,
            env=self.variables,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done

    def send(self, event, session, project, **fields):
        given = {"hook_event_name": event, "session_id": session, "cwd": str(project), **fields}
        done = self.run(event, json.dumps(given))
        assert done.stderr == ""
        return json.loads(done.stdout or "{}")

    def background(self):
        """The processes that its hooks left running."""
        return [
            process
            for process in psutil.process_iter(["cmdline"])
            if str(self.spool.folder.parent) in (process.info["cmdline"] or ())
        ]
