"""The file of the Model Context Protocol's reference memory server."""

from datetime import datetime
from functools import partial

from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.formats.chats.turns import Lines
from notegrove.formats.json_records import text_of
from notegrove.formats.jsonl import Skipped
from notegrove.formats.sources import Record, entry_or_skipped, items
from notegrove.language.text import one_line


def is_mcp_memory(record: Record) -> bool:
    return (record.get("type"), "entityType" in record, "relationType" in record) in (
        ("entity", True, False),
        ("relation", False, True),
    )


def read_mcp_memory(where: str, record: Record, time: datetime) -> Lines:
    def note(content: str, **fields: object) -> Lines:
        # With an id, it is not taken for a repeat of the same observation about another entity.
        given = {"content": content, "time": time, "id": f"import-{digest('mcp', content)}", **fields}
        return entry_or_skipped(where, partial(NewNote.model_validate, given))

    if record.get("type") == "entity":
        name, kind = _words(record.get("name")), _words(record.get("entityType"))
        aliases = [written] if (written := text_of(record.get("name")).strip()) != name else []
        entity = {"name": name, "type": kind or None, "aliases": aliases}
        # An observation leaves out its subject.
        for observation in list(filter(None, map(text_of, items(record.get("observations"))))) or [
            kind or name
        ]:
            yield from note(f"{name}: {observation}", entities=[entity])
    elif record.get("type") == "relation":
        source, relation, target = (_words(record.get(field)) for field in ("from", "relationType", "to"))
        stated = {"source": source, "type": relation.replace(" ", "_"), "target": target}
        yield from note(f"{source} {relation} {target}", relations=[stated])
    elif record.get("type") != "_aim":
        yield Skipped(where, "it is neither an entity nor a relation")


def _words(name: object) -> str:
    return one_line(text_of(name).replace("_", " "))
