"""Claude Code's transcripts. They are read in the file's order, as chains of parents break at a compaction."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from notegrove.formats.chats.turns import Chat, Lines, hosted_key, joined, text_blocks
from notegrove.formats.json_records import Records, text_of
from notegrove.formats.jsonl import Skipped
from notegrove.formats.moments import moment_or_none
from notegrove.formats.openclaw.messages import without_spans
from notegrove.formats.sources import Record, mapping

_NOT_SAID = ("isMeta", "isCompactSummary", "isApiErrorMessage", "isSidechain", "isVisibleInTranscriptOnly")
_HOST_SPANS = ("system-reminder", "ide_opened_file", "ide_selection")
_MACHINE_TEXT = re.compile(
    r"\s*+(?:<(?:command-(?:name|message|args)|local-command-\w+|bash-(?:input|stdout|stderr)|task-notification)>"
    r"|\[Request interrupted)"
)


class _Line(NamedTuple):
    where: str
    session: str
    role: str
    reply: str
    """The lines of one reply share it."""
    uuid: str
    text: str
    time: datetime | None
    prompt_id: str


def is_claude_code(record: Record) -> bool:
    return "sessionId" in record and "parentUuid" in record


def read_claude_code(records: Records, default: datetime) -> Lines:
    said: dict[str, _Line] = {}
    titles: dict[str, str] = {}
    prompt_id = ""
    for item in records:
        if isinstance(item, Skipped):
            yield item
            continue
        where, record = item
        titles |= {
            name: text
            for name in ("customTitle", "aiTitle", "summary")
            if (text := text_of(record.get(name)))
        }
        prompt_id = text_of(record.get("promptId")) or prompt_id
        for line in _spoken(where, record, prompt_id):
            said.setdefault(line.uuid, line)
    title = titles.get("customTitle") or titles.get("aiTitle") or titles.get("summary")
    for _, group in groupby(said.values(), key=lambda line: line.reply):
        first, *rest = group
        text = joined(line.text for line in (first, *rest))
        # A resumed session repeats earlier lines under its own id, so the key does without that.
        key = (
            hosted_key(first.prompt_id, first.role, text) if first.prompt_id else ("claude-code", first.uuid)
        )
        yield from Chat(first.where, first.session, title).turn(first.role, text, first.time or default, key)


def _spoken(where: str, record: Record, prompt_id: str) -> Iterator[_Line]:
    role, message, attachment = (
        record.get("type"),
        mapping(record.get("message")),
        mapping(record.get("attachment")),
    )
    content = message.get("content")
    if (role, attachment.get("type"), attachment.get("commandMode", "prompt")) == (
        "attachment",
        "queued_command",
        "prompt",
    ):
        role, content = "user", attachment.get("prompt")
    if (
        role not in ("user", "assistant")
        or any(map(record.get, _NOT_SAID))
        or message.get("model") == "<synthetic>"
        or mapping(record.get("origin") or attachment.get("origin")).get("kind", "human") != "human"
    ):
        return
    texts = text_blocks(content)
    if text := joined(map(typed_text, texts) if role == "user" else texts):
        session = text_of(record.get("sessionId")) or "unnamed"
        uuid = text_of(record.get("uuid")) or f"{session} {record.get('timestamp')} {text}"
        reply = text_of(message.get("id")) if role == "assistant" else ""
        yield _Line(
            where,
            f"claude-code:{session}",
            role,
            reply or uuid,
            uuid,
            text,
            moment_or_none(record.get("timestamp")),
            prompt_id,
        )


def typed_text(text: str) -> str:
    """Without what the host adds under the user's role."""
    for tag in _HOST_SPANS:
        text = without_spans(text, f"<{tag}>", f"</{tag}>")
    return "" if _MACHINE_TEXT.match(text) else text
