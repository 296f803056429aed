"""Claude's data export: conversations, and the memories and projects beside them."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from notegrove.contract import limits
from notegrove.contract.characters import mended
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.formats.chats.turns import Chat, Lines, branch, joined, text_blocks
from notegrove.formats.documents.blocks import blocks
from notegrove.formats.json_records import text_of
from notegrove.formats.moments import moment_or_none
from notegrove.formats.sources import LeftOut, Record, entry_or_skipped, items, mapping

_ROLES = {"human": "user", "assistant": "assistant"}
_MEMORIES = ("conversations_memory", "project_memories", "memory_files")


def is_claude(record: Record) -> bool:
    return "chat_messages" in record


def read_claude(where: str, conversation: Record, default: datetime) -> Lines:
    listed = map(mapping, items(conversation.get("chat_messages")))
    messages = {text_of(message.get("uuid")) or str(at): message for at, message in enumerate(listed)}
    name = text_of(conversation.get("uuid")) or digest(list(messages.values())[:1])
    chat = Chat(where, f"claude:{name}", text_of(conversation.get("name")))
    time = moment_or_none(conversation.get("created_at")) or default
    kept = list(messages.items())
    if any(text_of(message.get("parent_message_uuid")) in messages for message in messages.values()):
        # A question and its answer can share a time, and the later in the list is then the newer.
        newest = max(kept[::-1], key=lambda pair: moment_or_none(pair[1].get("created_at")) or time)[0]
        kept = branch(messages, newest, "parent_message_uuid")
    for message_id, message in kept:
        time = moment_or_none(message.get("created_at")) or time
        if role := _ROLES.get(text_of(message.get("sender"))):
            # The outer text has the thinking mixed in.
            text = joined(text_blocks(message.get("content") or message.get("text")))
            yield from chat.turn(role, text, time, (chat.session, message_id))
        for attachment in map(mapping, items(message.get("attachments"))):
            title = text_of(attachment.get("file_name")) or "Pasted text"
            yield from _passages(where, title, attachment.get("extracted_content"), time)


def is_claude_memory(record: Record) -> bool:
    return not record.keys().isdisjoint(_MEMORIES) or {"prompt_template", "docs"} <= record.keys()


def read_claude_memory(where: str, record: Record, default: datetime) -> Lines:
    if record.get("is_starter_project"):
        yield LeftOut(where, "it is Claude's sample project")
        return
    time = moment_or_none(record.get("updated_at") or record.get("created_at")) or default
    for title, text, changed in _texts(record):
        yield from _passages(where, title, text, moment_or_none(changed) or time)


def _texts(record: Record) -> Iterator[tuple[str, object, object]]:
    project = text_of(record.get("name")) or "Project"
    yield "Claude's memory", record.get("conversations_memory"), None
    yield from (
        ("Claude's project memory", text, None) for text in mapping(record.get("project_memories")).values()
    )
    for file in map(mapping, items(record.get("memory_files"))):
        yield text_of(file.get("path")) or "Claude's memory", file.get("content"), file.get("updated_at")
    yield f"{project}, instructions", record.get("prompt_template"), None
    for document in map(mapping, items(record.get("docs"))):
        yield (
            f"{project}, {text_of(document.get('filename'))}",
            document.get("content"),
            document.get("created_at"),
        )


def _passages(where: str, title: str, text: object, time: datetime) -> Lines:
    source = mended(title)[: limits.NAME_CHARACTERS]
    for block in blocks(mended(text_of(text))):
        content = f"{' > '.join(block.headings)}: {block.text}" if block.headings else block.text
        key = f"import:{digest(source, content)}"
        yield from entry_or_skipped(
            where, partial(NewNote, content=content, source=source, time=time, key=key)
        )
