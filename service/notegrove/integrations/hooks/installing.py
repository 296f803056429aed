"""Adds the hooks to a host's settings and takes them out, leaving all else as it is."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from notegrove.contract.errors import InvalidRequest
from notegrove.formats.decoding import read_text
from notegrove.integrations.files import rewrite, write_private
from notegrove.integrations.hooks.connection import SETTINGS_FILE, Connection
from notegrove.integrations.hooks.events import END, EVENTS

MODULE = "notegrove.integrations.hooks"
# In seconds. The hook gives up long before; Codex allows a session's end three at most.
TIMEOUT, END_TIMEOUT = 15, 3


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    home_variable: str
    default_home: str
    settings_name: str
    next_step: str

    @property
    def home(self) -> Path:
        return Path(os.environ.get(self.home_variable) or self.default_home).expanduser().absolute()

    @property
    def file(self) -> Path:
        return self.home / self.settings_name

    @property
    def folder(self) -> Path:
        return self.home / "notegrove"

    def is_installed(self) -> bool:
        settings = self._read()
        return _without_ours(settings) != settings

    def hooks_are_off(self) -> bool:
        return self._read().get("disableAllHooks") is True

    def connection(self) -> Connection | None:
        try:
            return Connection.saved(self.folder)
        except FileNotFoundError:
            return None
        except (ValueError, TypeError) as error:
            raise InvalidRequest(
                f"{self.folder / SETTINGS_FILE} is damaged ({error}). Mend or delete it."
            ) from None

    def install(self, connection: Connection) -> Path | None:
        """Returns the backup, if the host's file had to change."""
        before = self._read()
        settings = before
        # Codex trusts a hook by its place too, so those that are right stay where they are.
        if any(_ours(before, event) != [self._handler(event)] for event in EVENTS):
            settings = _without_ours(before)
            hooks = settings.get("hooks", {})
            added = {event: [*hooks.get(event, []), {"hooks": [self._handler(event)]}] for event in EVENTS}
            settings = settings | {"hooks": hooks | added}
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(self.folder / SETTINGS_FILE, connection.as_json().encode())
        return self._save(before, settings)

    def uninstall(self) -> Path | None:
        """Turns that wait stay, and are sent after the next install."""
        backup = self._save(before := self._read(), _without_ours(before))
        shutil.rmtree(self.folder / "sessions", ignore_errors=True)
        for file in (*self.folder.glob("delivery.*"), self.folder / SETTINGS_FILE):
            file.unlink(missing_ok=True)
        with suppress(OSError):
            (self.folder / "spool").rmdir()
        with suppress(OSError):
            self.folder.rmdir()
        return backup

    def _handler(self, event: str) -> dict[str, Any]:
        # -P keeps the project's own files out of the import path.
        words = [Path(sys.executable).as_posix(), "-P", "-m", MODULE, self.folder.as_posix()]
        command = subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
        return {"type": "command", "command": command, "timeout": END_TIMEOUT if event == END else TIMEOUT}

    def _read(self) -> dict[str, Any]:
        text = read_text(self.file).strip() if self.file.exists() else ""
        try:
            settings = json.loads(text or "{}")
            _without_ours(settings)
        except ValueError as error:
            raise InvalidRequest(
                f"{self.file} is not valid JSON ({error}), so it was left as it is."
            ) from None
        except (AttributeError, TypeError):
            raise InvalidRequest(
                f"{self.file} does not list hooks as {self.title} does, so it was left as it is."
            ) from None
        return dict(settings)

    def _save(self, before: dict[str, Any], settings: dict[str, Any]) -> Path | None:
        if settings == before:
            return None
        return rewrite(self.file, json.dumps(settings, indent=2, ensure_ascii=False) + "\n")


def _is_ours(handler: dict[str, Any]) -> bool:
    return f"-m {MODULE} " in str(handler.get("command"))


def _ours(settings: dict[str, Any], event: str) -> list[dict[str, Any]]:
    groups = settings.get("hooks", {}).get(event, [])
    return [handler for group in groups for handler in group.get("hooks", []) if _is_ours(handler)]


def _without_ours(settings: dict[str, Any]) -> dict[str, Any]:
    """A group, an event or the whole section goes only if it held nothing else."""
    hooks = {**settings.get("hooks", {})}
    for event in [event for event in hooks if _ours(settings, event)]:
        groups = []
        for group in hooks[event]:
            others = [handler for handler in group.get("hooks", []) if not _is_ours(handler)]
            if others or not group.get("hooks"):
                groups.append(group | {"hooks": others} if others else group)
        if groups:
            hooks[event] = groups
        else:
            del hooks[event]
    if hooks == settings.get("hooks", {}):
        return settings
    return (
        settings | {"hooks": hooks}
        if hooks
        else {name: settings[name] for name in settings if name != "hooks"}
    )


HOSTS = {
    host.name: host
    for host in (
        Host(
            "claude-code",
            "Claude Code",
            "CLAUDE_CONFIG_DIR",
            "~/.claude",
            "settings.json",
            "Claude Code remembers from its next session on, in the folders that you have told it to trust.",
        ),
        Host(
            "codex",
            "Codex",
            "CODEX_HOME",
            "~/.codex",
            "hooks.json",
            "Codex skips a new hook until you trust it. Start Codex, open /hooks, and trust notegrove's four.",
        ),
    )
}
