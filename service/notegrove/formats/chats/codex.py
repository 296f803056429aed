"""Codex's rollout files, which write each turn twice: as an event, and as an item for the model."""

import re
from datetime import datetime
from typing import NamedTuple

from notegrove.contract.ids import digest
from notegrove.formats.chats.turns import Chat, Lines, hosted_key, joined, text_blocks
from notegrove.formats.json_records import Records, text_of
from notegrove.formats.jsonl import Skipped
from notegrove.formats.moments import moment_or_none
from notegrove.formats.sources import LeftOut, Record, mapping

_ROLES = {
    "user_message": "user",
    "UserMessage": "user",
    "agent_message": "assistant",
    "AgentMessage": "assistant",
}
_HOST_TEXT = re.compile(
    r"\s*+(?:<(?:environment_context|user_instructions|recommended_plugins|turn_aborted|user_shell_command)>"
    r"|# AGENTS\.md instructions)"
)
_REQUEST = "## My request for Codex:"


class Turn(NamedTuple):
    where: str
    role: str
    text: str
    time: datetime
    turn_id: str


def is_codex(record: Record) -> bool:
    # The oldest files have bare items after a first line of their own.
    is_oldest = record.get("record_type") == "state" or record.keys() >= {"id", "timestamp", "instructions"}
    return is_oldest or (
        record.get("type") in ("session_meta", "response_item", "event_msg") and "payload" in record
    )


def read_codex(records: Records, time: datetime) -> Lines:
    sessions: list[str] = []
    events: list[tuple[bool, Turn]] = []
    for_model: list[Turn] = []
    turn_id = ""
    for item in records:
        if isinstance(item, Skipped):
            yield item
            continue
        where, record = item
        kind, payload = record.get("type"), mapping(record.get("payload", record))
        time = moment_or_none(record.get("timestamp")) or time
        # Older versions only counted the turns of a session.
        turn_id = given if len(given := text_of(payload.get("turn_id"))) > 30 else turn_id
        if kind == "session_meta" or (kind is None and "id" in record):
            if not sessions and "subagent" in mapping(payload.get("source")):
                yield LeftOut(where, "it is a subagent's, whose user is the main agent")
                return
            sessions += filter(None, map(text_of, (payload.get("id"), payload.get("forked_from_id"))))
        elif kind == "event_msg":
            is_newer = payload.get("type") == "item_completed"
            message = mapping(payload.get("item")) if is_newer else payload
            for turn in _turn(where, message, _ROLES.get(text_of(message.get("type"))), time, turn_id):
                # Some versions write both kinds of event for a turn.
                if not (events and events[-1][0] != is_newer and events[-1][1][1:3] == turn[1:3]):
                    events.append((is_newer, turn))
        elif payload.get("type") == "message":
            for_model += _turn(where, payload, text_of(payload.get("role")), time, turn_id)
    turns = [turn for _, turn in events] or for_model
    sessions = sessions or [digest([turn[1:4] for turn in turns[:1]])]
    for position, (where, role, text, said_at, turn_id) in enumerate(turns):
        # A fork replays its ancestors under new times, so the key has the oldest of them, and no time.
        key = hosted_key(turn_id, role, text) if turn_id else ("codex", sessions[-1], position, role, text)
        yield from Chat(where, f"codex:{sessions[0]}").turn(role, text, said_at, key)


def _turn(where: str, message: Record, role: str | None, time: datetime, turn_id: str) -> list[Turn]:
    if role not in ("user", "assistant") or message.get("phase") == "commentary":
        return []
    texts = text_blocks(message.get("content", message.get("message")))
    text = joined(map(typed_text, texts) if role == "user" else texts)
    return [Turn(where, role, text, time, turn_id)] if text else []


def typed_text(text: str) -> str:
    """Without what the host or an editor adds under the user's role."""
    return "" if _HOST_TEXT.match(text) else text.rpartition(_REQUEST)[2]
