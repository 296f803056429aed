"""What Mem0's `get_all` returns."""

from datetime import datetime

from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.formats.chats.turns import Lines
from notegrove.formats.json_records import text_of
from notegrove.formats.moments import moment_or_none
from notegrove.formats.sources import Record, entry_or_skipped, items, mapping

_OWNERS = ("user_id", "agent_id", "run_id", "app_id")


def is_mem0(record: Record) -> bool:
    return isinstance(record.get("memory"), str) and not record.keys().isdisjoint(("id", "hash", *_OWNERS))


def read_mem0(where: str, record: Record, default: datetime) -> Lines:
    owners = {name: owner for name in _OWNERS if (owner := text_of(record.get(name)))}
    text = text_of(record.get("memory"))
    fields = {
        "content": text,
        # The texts only say "User".
        "speaker": owners.get("user_id"),
        "role": "assistant" if record.get("attributed_to") == "assistant" else "user",
        "time": moment_or_none(record.get("updated_at") or record.get("created_at")) or default,
        "tags": list(filter(None, map(text_of, items(record.get("categories"))))),
        "metadata": mapping(record.get("metadata")) | owners,
        "key": f"import:{digest('mem0', record.get('id'), owners, text)}",
    }
    return entry_or_skipped(where, lambda: NewNote.model_validate(fields))
