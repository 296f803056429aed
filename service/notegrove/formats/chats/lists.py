"""Lists of messages with a role and a content, as chat APIs take them, and ShareGPT's."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice
from typing import NamedTuple

from notegrove.contract.characters import is_blank
from notegrove.contract.ids import digest
from notegrove.formats.chats.turns import Chat, Lines, joined, spoken, text_blocks
from notegrove.formats.json_records import Records, text_of
from notegrove.formats.jsonl import Skipped
from notegrove.formats.moments import moment_or_none
from notegrove.formats.sources import Record, items, mapping

_ROLES = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "gpt": "assistant",
    "model": "assistant",
    "ai": "assistant",
}
# A record with one of these is a note, which may have a role too.
_OF_NOTES = {"speaker", "session", "tags", "keywords", "entities", "relations", "layer", "key", "supersedes"}


class Message(NamedTuple):
    role: str
    text: str
    name: str | None
    time: datetime | None

    @property
    def digest(self) -> str:
        return digest(self.role, " ".join(self.text.split()))[:12]


def message_of(record: object) -> Message | None:
    """None for all that is no speech: prompts, tool calls and their results."""
    fields = _lowered(mapping(record))
    role = _ROLES.get(text_of(fields.get("role") or fields.get("from")).strip().lower())
    text = spoken(joined(text_blocks(fields.get("content") or fields.get("value") or fields.get("parts"))))
    if not role or is_blank(text):
        return None
    time = moment_or_none(fields.get("time") or fields.get("timestamp") or fields.get("created_at"))
    return Message(role, text, text_of(fields.get("name")).strip() or None, time)


def is_message(record: Record) -> bool:
    names = _lowered(record).keys()
    return names >= {"from", "value"} or (
        "role" in names
        and not names.isdisjoint(("content", "parts", "tool_calls"))
        and names.isdisjoint(_OF_NOTES)
    )


def is_conversation(record: Record) -> bool:
    return any(is_message(mapping(message)) for message in _messages(record)[:5])


def read_conversation(where: str, record: Record, default: datetime) -> Lines:
    time = moment_or_none(record.get("created_at") or record.get("timestamp")) or default
    return _turns(((where, message) for message in _messages(record)), time, text_of(record.get("title")))


def read_messages(records: Records, default: datetime) -> Lines:
    skipped: list[Skipped] = []

    def readable() -> Iterator[tuple[str, Record]]:
        for item in records:
            if isinstance(item, Skipped):
                skipped.append(item)
            else:
                yield item

    yield from _turns(readable(), default, None)
    yield from skipped


def _turns(records: Iterable[tuple[str, object]], time: datetime, title: str | None) -> Lines:
    """A list has no id that can be trusted, so it is known by how it begins."""
    messages = ((where, message) for where, record in records if (message := message_of(record)))
    opening = list(islice(messages, 2))
    session = f"chat:{digest([message.digest for _, message in opening])}"
    for position, (where, message) in enumerate(chain(opening, messages)):
        time = message.time or time
        key = session, position, message.digest
        yield from Chat(where, session, title).turn(message.role, message.text, time, key, message.name)


def _messages(record: Record) -> list[object]:
    fields = _lowered(record)
    return items(fields.get("messages") or fields.get("conversations"))


def _lowered(record: Record) -> Record:
    return {name.strip().lower(): value for name, value in record.items()}
