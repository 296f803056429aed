"""What each of the host's events does."""

import os
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from notegrove.contract.ids import new_id
from notegrove.domain.recalled import as_query, frame, lines_in
from notegrove.integrations.hooks.connection import Connection, Failure
from notegrove.integrations.hooks.delivery import deliver, deliver_in_the_background, spool_of
from notegrove.integrations.hooks.projects import project_namespace
from notegrove.integrations.hooks.session import Session

START, PROMPT, STOP, END = EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd")
# Hosts give a session's end only a second.
END_SECONDS = 0.4


class Hook:
    def __init__(self, connection: Connection, given: dict[str, Any]) -> None:
        self._connection, self._given = connection, given
        # A subagent's user is the main agent, and the host writes some prompts itself.
        is_machine = given.get("agent_id") or (
            given["hook_event_name"] == PROMPT and given.get("source") not in (None, "user", "sdk")
        )
        self._event = None if is_machine else given["hook_event_name"]
        self._session_id = str(given["session_id"])
        self._conversation = f"{connection.host}:{self._session_id}"
        self._session = Session.load(connection.folder, self._session_id)
        self._as_loaded = replace(self._session)
        # In Claude Code `cwd` follows the agent's `cd`.
        started_in = os.environ.get("CLAUDE_PROJECT_DIR") if connection.host == "claude-code" else None
        self._project = project_namespace(Path(started_in or given["cwd"]), connection.namespace)
        self._now = datetime.now(UTC).astimezone().isoformat()
        self._lines: list[str] = []
        self._failure: Failure | None = None
        self._is_done = False
        self.patience = END_SECONDS if self._event == END else connection.recall_seconds
        if self._event == START and given.get("source") == "compact":
            self._session.note_compaction(given.get("transcript_path"), self._now)

    def spool_turn(self) -> None:
        """A prompt is kept as it is sent, because a turn that is interrupted has no end."""
        spool, given = spool_of(self._connection), self._given
        bound_for = {"url": self._connection.url, "namespace": self._project}
        role, field = ("user", "prompt") if self._event == PROMPT else ("assistant", "last_assistant_message")
        if self._event in (PROMPT, STOP) and (text := given.get(field)):
            turn_id = given.get("prompt_id") or given.get("turn_id") or new_id()
            turn = {"turn_id": turn_id, "role": role, "text": text, "time": self._now}
            spool.add(bound_for | {"host": self._connection.host, "session_id": self._session_id} | turn)
        elif self._event == END:
            spool.add(bound_for | {"session": self._conversation})

    def talk_to_service(self) -> None:
        try:
            if self._event == PROMPT:
                self._lines = self._context()
            elif self._event == START:
                self._lines = self._profile()
            # A prompt does not wait for a write.
            if self._event in (START, STOP, END):
                deliver(self._connection, self._project)
        except Failure as failure:
            self._failure = failure
        self._is_done = True

    def finish(self) -> dict[str, Any]:
        """What the host is told. It does not wait for `talk_to_service`."""
        output: dict[str, Any] = {}
        if self._failure or not self._is_done:
            deliver_in_the_background(self._connection, self._project)
        if lines := self._session.unseen(self._lines, self._given.get("transcript_path")):
            output["hookSpecificOutput"] = {"hookEventName": self._event, "additionalContext": frame(lines)}
        if self._event in (START, PROMPT) and (news := self._news()):
            output["systemMessage"] = news
        if self._session != self._as_loaded:
            self._session.save(self._connection.folder, self._session_id)
        return output

    def _news(self) -> str | None:
        """Each trouble is told once."""
        trouble: str | None
        if self._failure:
            trouble = (
                f"{self._failure}. Turns are kept until it does"
                if not self._failure.status
                else str(self._failure)
            )
        elif not (self._is_done or self._lines):
            trouble = f"nothing was recalled within {self.patience:g} s"
        else:
            trouble = "some turns could not be stored" if spool_of(self._connection).refused() else None
        told, self._session.told = self._session.told, trouble
        return f"notegrove: {trouble}. See `notegrove hooks`." if trouble and trouble != told else None

    def _context(self) -> list[str]:
        if not (query := as_query(self._given.get("prompt") or "")):
            return []
        request = {
            "namespaces": [self._project, self._connection.namespace],
            "query": query,
            "max_tokens": self._connection.recall_max_tokens,
            "in_sight": {"session": self._conversation, "since": self._session.compacted_at},
            # What comes unasked would otherwise keep itself from decaying.
            "track_hits": False,
        }
        return self._ask("/v1/context", request)

    def _profile(self) -> list[str]:
        namespaces = (self._connection.namespace, self._project)
        return list(
            dict.fromkeys(
                line for name in namespaces for line in self._ask("/v1/profile", {"namespace": name})
            )
        )

    def _ask(self, path: str, request: dict[str, Any]) -> list[str]:
        return lines_in(self._connection.post(path, request, 2 * self.patience, "text")["text"])
