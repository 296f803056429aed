"""ChatGPT's data export."""

import json
import re
from contextlib import suppress
from datetime import datetime

from notegrove.contract.ids import digest
from notegrove.formats.chats.turns import Chat, Lines, branch, joined
from notegrove.formats.json_records import text_of
from notegrove.formats.moments import moment_or_none
from notegrove.formats.sources import LeftOut, Record, items, mapping

_SPAN = re.compile("\ue200([^\ue200\ue201]*+)\ue201|【\\d++(?::\\d++)?†[^【】]{0,200}】|[\ue200-\ue206]")


def is_chatgpt(record: Record) -> bool:
    return "mapping" in record


def read_chatgpt(where: str, conversation: Record, default: datetime) -> Lines:
    nodes = {name: mapping(node) for name, node in mapping(conversation.get("mapping")).items()}
    if not nodes:
        yield LeftOut(where, "the conversation has no messages")
        return
    name = text_of(conversation.get("id") or conversation.get("conversation_id")) or digest(next(iter(nodes)))
    chat = Chat(where, f"chatgpt:{name}", text_of(conversation.get("title")))
    time = moment_or_none(conversation.get("create_time")) or default
    last = text_of(conversation.get("current_node"))
    for node_id, node in branch(nodes, last if last in nodes else _newest_end(nodes, time), "parent"):
        message = mapping(node.get("message"))
        time = moment_or_none(message.get("create_time")) or time
        role, content = mapping(message.get("author")).get("role"), mapping(message.get("content"))
        if (
            role in ("user", "assistant")
            and content.get("content_type", "text") in ("text", "multimodal_text")
            and message.get("recipient") in (None, "all")
            and not mapping(message.get("metadata")).get("is_visually_hidden_from_conversation")
        ):
            text = joined(map(_words, items(content.get("parts"))))
            yield from chat.turn(role, _SPAN.sub(_span_words, text), time, (chat.session, node_id))


def _newest_end(nodes: dict[str, Record], default: datetime) -> str:
    parents = {text_of(node.get("parent")) for node in nodes.values()}
    ends = [name for name in nodes if name not in parents] or list(nodes)
    return max(
        ends[::-1],
        key=lambda name: moment_or_none(mapping(nodes[name].get("message")).get("create_time")) or default,
    )


def _words(part: object) -> str:
    if isinstance(part, str):
        return part
    return (
        text_of(mapping(part).get("text"))
        if mapping(part).get("content_type") == "audio_transcription"
        else ""
    )


def _span_words(found: re.Match[str]) -> str:
    """Citations go, and an entity leaves its name."""
    kind, _, rest = (found[1] or "").partition("\ue202")
    if kind == "entity":
        with suppress(ValueError, IndexError, RecursionError):
            return text_of(items(json.loads(rest))[1])
    return ""
