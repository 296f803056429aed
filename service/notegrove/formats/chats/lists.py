"""Lists of messages with a role and a content, as chat APIs take them, and ShareGPT's."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, groupby, islice
from typing import NamedTuple

from notegrove.contract.characters import is_blank
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.formats.chats.turns import Chat, Lines, joined, spoken, text_blocks
from notegrove.formats.json_records import Records, text_of
from notegrove.formats.jsonl import Skipped, is_note
from notegrove.formats.moments import moment_or_none
from notegrove.formats.sources import Record, items, mapping

_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "gpt", "model", "ai", "bot", "agent"), "assistant"),
}
_NO_SPEECH = ("", "system", "developer", "tool", "function", "function_call", "observation", "ipython")
# A record with one of these is a note, which may have a role too.
_OF_NOTES = set(NewNote.model_fields) - {"content", "role", "time", "id", "type"}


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
    written = text_of(fields.get("role") or fields.get("from")).strip()
    text = spoken(joined(text_blocks(fields.get("content") or fields.get("value") or fields.get("parts"))))
    if written.lower() in _NO_SPEECH or is_blank(text):
        return None
    time = moment_or_none(fields.get("time") or fields.get("timestamp") or fields.get("created_at"))
    # Any other role, such as "customer", is what a person is called.
    role, name = _ROLES.get(written.lower()), text_of(fields.get("name")).strip()
    return Message(role or "user", text, name or (None if role else written), time)


def is_message(record: Record) -> bool:
    names = _lowered(record).keys()
    has_both = "role" in names and not names.isdisjoint(("content", "parts", "tool_calls"))
    return names >= {"from", "value"} or (has_both and (names.isdisjoint(_OF_NOTES) or not is_note(record)))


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

    for _, conversation in groupby(readable(), key=lambda item: item[1].get("conversation_id")):
        yield from _turns(conversation, default, None)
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
