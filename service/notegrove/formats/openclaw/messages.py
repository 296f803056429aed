"""OpenClaw's messages as notes. A captured turn and its line in a transcript get the same key."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from itertools import dropwhile
from zoneinfo import ZoneInfo

from notegrove.contract.characters import is_blank, mended
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.domain.recalled import CLOSING, OPENING, without_recalled
from notegrove.formats.moments import moment_or_none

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
_DELIVERY = re.compile(r"Delivery: .*?(`message`|message tool|message\(|assistant text).*")
_REPLY_TAG = re.compile(r"\[\[ ?(reply_to_current|reply_to ?:[^\]\n]{1,200}|audio_as_voice) ?\]\]")
_CLOCK = re.compile(r"^\[[A-Z][a-z]{2} (\d{4}-\d\d-\d\d \d\d:\d\d)", re.MULTILINE)
_SYSTEM_LINE = re.compile(r"System(?: \(untrusted\))?: \[(?:[A-Z][a-z]{2} )?\d{4}-\d\d-\d\d")
_SYSTEM_GOES_ON = re.compile(r"System(?: \(untrusted\))?:")
# How the turns start that the host sends by itself.
_HOST_PROMPT = re.compile(
    r"\[OpenClaw (?:heartbeat|exec|cron|session|runtime|interruption)[^\]\n]{0,40}\]"
    r"|\[cron:[^\] \n]{1,100} [^\]\n]{0,200}\]|Read HEARTBEAT\.md if it exists"
    r"|A new session was started via /new or /reset|Pre-compaction memory flush\.|\[Inter-session message\]"
    r"|\[Subagent Context\]|A scheduled (?:reminder|cron event) (?:has been|was) triggered"
    r"|An async command (?:you ran earlier|the user already approved|completion event|did not run)"
)
_SILENCES = ("NO_REPLY", "HEARTBEAT_OK")


class TurnReader:
    """Reads one session's messages, in order. A turn is of the user's own day, which "yesterday" counts from."""

    def __init__(self, session_id: str, time_zone: str | None = None) -> None:
        self.session_id = session_id
        self._configured = _zone_named(time_zone)
        self._stamped: tzinfo = UTC

    def turn_of(self, message: object, written_at: object = None) -> NewNote | None:
        """None for all that neither side said. `written_at` dates a message that has no time of its own."""
        if not isinstance(message, dict) or (role := message.get("role")) not in ("user", "assistant"):
            return None
        raw, own_time = _text_of(message.get("content")), moment_or_none(message.get("timestamp"))
        if (time := own_time or moment_or_none(written_at)) and role == "user":
            self._stamped = _zone_of_stamp(raw, time) or self._stamped
        unwrapped = unwrapped_text(raw, role)
        if is_blank(content := spoken_text(unwrapped, role)):
            return None
        # Stored turns are known by this key, so what it is made from must never change.
        key = digest(self.session_id, role, own_time and round(own_time.timestamp() * 1000), unwrapped)
        time = time and time.astimezone(self._configured or self._stamped)
        return NewNote(
            content=content, time=time, speaker=role, session=self.session_id, key=f"openclaw:{key}"
        )


def _zone_named(name: str | None) -> tzinfo | None:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name) if name else None
    return None


def _zone_of_stamp(text: str, sent_at: datetime) -> tzinfo | None:
    """An envelope shows the user's clock, which tells the offset more surely than its abbreviation would."""
    if stamp := _CLOCK.search(text):
        with suppress(ValueError):
            minutes = (datetime.fromisoformat(stamp[1]).replace(tzinfo=UTC) - sent_at) / timedelta(minutes=1)
            offset = 15 * round(minutes / 15)
            if abs(minutes - offset) <= 5 and abs(offset) <= 14 * 60:
                return timezone(timedelta(minutes=offset))
    return None


def spoken_text(unwrapped: str, role: str) -> str:
    """Without escaped recall blocks, and without what the host itself says under the user's role."""
    text = without_recalled(unwrapped)
    if role == "assistant":
        return text
    if _SYSTEM_LINE.match(text):
        text = _unstamped(
            "\n".join(
                dropwhile(lambda line: not line.strip() or _SYSTEM_GOES_ON.match(line), text.split("\n"))
            )
        )
    return "" if _HOST_PROMPT.match(text) else text


def unwrapped_text(text: str, role: str) -> str:
    text = mended(text).replace("\r\n", "\n")
    text = without_spans(text, OPENING, CLOSING)
    if role != "assistant":
        return _without_envelopes(text)
    text = _REPLY_TAG.sub("", text).strip()
    return "" if text in _SILENCES else text


def _text_of(content: object) -> str:
    if isinstance(content, list):
        texts = (
            block.get("text") for block in content if isinstance(block, dict) and block.get("type") == "text"
        )
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def _without_envelopes(text: str) -> str:
    for opening, closing in _INTERNAL:
        text = without_spans(text, opening, closing)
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


def without_spans(text: str, opening: str, closing: str) -> str:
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
