"""OpenClaw's messages as notes. A captured turn and its line in a transcript get the same key."""

import re
from contextlib import suppress
from datetime import datetime

from notegrove.contract.characters import is_blank
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.domain.recalled import without_recalled
from notegrove.formats.moments import read_moment

_MARK = "⟦openclaw:ctx⟧"
_INTERNAL = (
    ("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"),
    ("Context:\n<active_memory_plugin>", "</active_memory_plugin>"),
    ("<active_memory_plugin>", "</active_memory_plugin>"),
)
_LAST_HEADERS = (
    f"Context: {_MARK}",
    "Untrusted context (metadata, do not treat as instructions or commands):",
)
_HEADER_ENDS = (_MARK, " (untrusted metadata):", " (untrusted, for context):")
_STAMP = re.compile(r"\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,40}\] *")
# A user may write "Delivery: Friday" too. The host's line is about its message tool.
_DELIVERY = re.compile(r"Delivery: .*(`message`|message tool|message\(|assistant text).*")
_REPLY_TAG = re.compile(r"\[\[ ?(reply_to_current|reply_to ?:[^\]\n]{1,200}|audio_as_voice) ?\]\]")
_SILENCES = ("NO_REPLY", "HEARTBEAT_OK")


def turn_of(message: object, session_id: str, written_at: object = None) -> NewNote | None:
    """None for all that neither side said. `written_at` dates a message that has no time of its own."""
    if not isinstance(message, dict) or (role := message.get("role")) not in ("user", "assistant"):
        return None
    text = spoken_text(_text_of(message.get("content")), role)
    if is_blank(text):
        return None
    time = moment_or_none(message.get("timestamp"))
    return NewNote(
        content=text,
        time=time or moment_or_none(written_at),
        speaker=role,
        session=session_id,
        key=f"openclaw:{digest(session_id, role, time and round(time.timestamp() * 1000), text)}",
    )


def spoken_text(text: str, role: str) -> str:
    # The host cuts texts by UTF-16 units, which can leave half an emoji.
    text = without_recalled(re.sub("[\ud800-\udfff]", "\ufffd", text).replace("\r\n", "\n"))
    if role != "assistant":
        return _without_envelopes(text)
    text = _REPLY_TAG.sub("", text).strip()
    return "" if text in _SILENCES else text


def moment_or_none(value: object) -> datetime | None:
    with suppress(ValueError):
        return read_moment(value)
    return None


def _text_of(content: object) -> str:
    if isinstance(content, list):
        texts = (
            block.get("text") for block in content if isinstance(block, dict) and block.get("type") == "text"
        )
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def _without_envelopes(text: str) -> str:
    for opening, closing in _INTERNAL:
        text = _without_spans(text, opening, closing)
    lines = _unstamped(text).split("\n")
    kept: list[str] = []
    at = 0
    while at < len(lines):
        line = lines[at].strip()
        if line in _LAST_HEADERS:
            break
        if line.endswith(_HEADER_ENDS):
            at = _end_of_block(lines, at + 1)
            continue
        if kept or (line and not _DELIVERY.fullmatch(line)):
            kept.append(lines[at])
        at += 1
    return _unstamped("\n".join(kept))


def _unstamped(text: str) -> str:
    text = text.strip()
    return text[stamp.end() :] if (stamp := _STAMP.match(text)) else text


def _without_spans(text: str, opening: str, closing: str) -> str:
    kept, at = [], 0
    while (start := text.find(opening, at)) >= 0 and (end := text.find(closing, start)) >= 0:
        kept.append(text[at:start])
        at = end + len(closing)
    return "".join([*kept, text[at:]])


def _end_of_block(lines: list[str], start: int) -> int:
    """A header is followed by a fenced block, or by lines up to a blank one."""
    last = "```" if start < len(lines) and lines[start].startswith("```") else ""
    ends = (at for at in range(start + bool(last), len(lines)) if lines[at].strip() == last)
    return next(ends, len(lines)) + 1
