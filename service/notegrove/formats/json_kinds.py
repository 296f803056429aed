"""Recognises a JSON file by the fields of its first records, and reads it."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from notegrove.contract.errors import InvalidRequest
from notegrove.formats.chats import chatgpt, claude, claude_code, codex, lists
from notegrove.formats.chats.turns import Lines
from notegrove.formats.files import File, NotWanted
from notegrove.formats.json_records import Records, is_lines, json_records
from notegrove.formats.jsonl import Skipped, is_note, notes_of, read_notes
from notegrove.formats.memories import mcp_server, mem0
from notegrove.formats.sources import Record

SAMPLED_RECORDS = 200
NOTES = "notes"

Reader = Callable[[Records, datetime], Lines]
"""The time is for what states none."""


@dataclass(frozen=True)
class JsonKind:
    name: str
    recognises: Callable[[Record], bool]
    read: Reader
    captured: bool = True
    has_own_relation_types: bool = False


def _each(read: Callable[[str, Record, datetime], Lines]) -> Reader:
    def read_all(records: Records, default: datetime) -> Lines:
        for item in records:
            yield from [item] if isinstance(item, Skipped) else read(*item, default)

    return read_all


_NOTES = JsonKind(NOTES, is_note, lambda records, _: notes_of(records), captured=False)
_MESSAGES = JsonKind("message list", lists.is_message, lists.read_messages)
# One record is enough to tell these.
_KINDS = (
    JsonKind("ChatGPT export", chatgpt.is_chatgpt, _each(chatgpt.read_chatgpt)),
    JsonKind("Claude export", claude.is_claude, _each(claude.read_claude)),
    JsonKind("Claude memories or projects", claude.is_claude_memory, _each(claude.read_claude_memory)),
    JsonKind("Claude Code transcript", claude_code.is_claude_code, claude_code.read_claude_code),
    JsonKind("Codex transcript", codex.is_codex, codex.read_codex),
    JsonKind(
        "MCP memory", mcp_server.is_mcp_memory, _each(mcp_server.read_mcp_memory), has_own_relation_types=True
    ),
    JsonKind("Mem0 export", mem0.is_mem0, _each(mem0.read_mem0)),
    JsonKind("message lists", lists.is_conversation, _each(lists.read_conversation)),
)


def json_kind(file: File) -> JsonKind:
    """By the first record that tells. A list of notes may begin with one that could be a message."""
    sample: list[Record] = []
    damage = None
    with closing(json_records(file)) as records:
        try:
            for item in islice(records, SAMPLED_RECORDS):
                if isinstance(item, Skipped):
                    damage = damage or f"{item.where}: {item.reason}"
                    continue
                sample.append(item[1])
                if kind := next((kind for kind in _KINDS if kind.recognises(item[1])), None):
                    return kind
        except InvalidRequest as error:
            damage = str(error)
    messages, notes = (sum(map(kind.recognises, sample)) for kind in (_MESSAGES, _NOTES))
    if messages and messages >= notes:
        return _MESSAGES
    if not notes and any("data_files" in record for record in sample):
        raise NotWanted("it only lists the parts of a Claude export; download those, and import them")
    # For a file that was named, the reader of notes says line by line what is wrong.
    if notes or (file.is_named and is_lines(file)):
        return _NOTES
    if damage and not sample:
        raise InvalidRequest(damage)
    raise NotWanted("it is JSON, but of no kind that notegrove reads" if sample else "it holds no records")


def read_json(file: File, kind: JsonKind, on_read: Callable[[int], None]) -> Lines:
    if kind is _NOTES and is_lines(file):
        return read_notes(file.path, file.encoding, on_read, file.label)
    return kind.read(json_records(file, on_read), file.changed_at)
