"""Reads all that a namespace holds as the records of an export, in the order that restores it."""

from collections.abc import AsyncIterator, Iterator
from datetime import datetime
from typing import Any, TypeVar, get_args

from pydantic import BaseModel

from notegrove.core.models.backup import (
    AuditRecord,
    EntityRecord,
    FactRecord,
    NamespaceRecord,
    NoteRecord,
    Record,
    RevisionRecord,
    SessionRecord,
    SourceRecord,
)
from notegrove.graph.database import Reader, Row, native
from notegrove.graph.properties import from_properties

Model = TypeVar("Model", bound=BaseModel)

# The audit entry of a restore. Exports leave it out, so that a restored copy exports as its original does.
RESTORED = "note.restored"
PAGE = 200
CHARACTERS_PER_READ = 2_000_000
_JOB_KINDS = list(get_args(get_args(NoteRecord.model_fields["jobs"].annotation)[0]))


async def namespace(reader: Reader) -> NamespaceRecord | None:
    rows = await reader.rows("export.namespace", restored=RESTORED)
    return _record(NamespaceRecord, rows[0]["record"]) if rows else None


async def records(reader: Reader) -> AsyncIterator[list[Record]]:
    for aliases in (False, True):
        async for page in _pages(reader, "export.entities", "", aliases=aliases):
            yield [_record(EntityRecord, row["record"]) for row in page if row["record"]["name"]]
    for layer in ("message", "event", "rule"):
        async for page in _pages(reader, "export.note_sizes", -1, layer=layer):
            for ids in _within_budget(page):
                rows = await reader.rows("export.notes", ids=ids, job_kinds=_JOB_KINDS)
                yield [record for row in rows if row["note"].get("content") for record in _note(row)]
    async for page in _pages(reader, "export.facts", ""):
        yield [_record(FactRecord, fact) for row in page for fact in row["records"] if fact["valid_from"]]
    async for page in _pages(reader, "export.sessions", ""):
        yield [_record(SessionRecord, row["record"]) for row in page]
    async for page in _pages(reader, "export.sources", ""):
        yield [_record(SourceRecord, row["record"]) for row in page]
    async for page in _pages(reader, "export.audit", -1):
        yield [_record(AuditRecord, row["record"]) for row in page if row["record"]["action"] != RESTORED]


async def _pages(reader: Reader, name: str, after: object, **parameters: Any) -> AsyncIterator[list[Row]]:
    # What is erased while it is read comes back with no properties.
    while page := [
        row
        for row in await reader.rows(name, after=after, limit=PAGE, **parameters)
        if row["cursor"] is not None
    ]:
        yield page
        after = page[-1]["cursor"]


def _within_budget(page: list[Row]) -> Iterator[list[str]]:
    ids: list[str] = []
    size = 0
    for row in page:
        if ids and size + (row["size"] or 0) > CHARACTERS_PER_READ:
            yield ids
            ids, size = [], 0
        ids.append(row["id"])
        size += row["size"] or 0
    yield ids


def _note(row: Row) -> Iterator[Record]:
    note = row["note"]
    attached = {name: [_plain(item) for item in row[name]] for name in ("mentions", "claims", "links")}
    fields = from_properties(note).model_dump() | attached
    yield _record(NoteRecord, fields | {"jobs": row["jobs"], "dismissed": note.get("dismissed")})
    fixed = {name: note[name] for name in ("id", "recorded_at", "layer", "content")}
    for held in filter(None, row["revisions"]):
        fields = held | from_properties(fixed | held).model_dump()
        yield _record(RevisionRecord, fields | {"note_id": note["id"], "content": held.get("content")})


def _record(model: type[Model], fields: Row) -> Model:
    return model.model_validate(_plain({name: fields.get(name) for name in model.model_fields}))


def _plain(fields: Row) -> Row:
    """Without nulls, and with Python's own times."""
    return {
        name: value if isinstance(value, str | datetime) else native(value)
        for name, value in fields.items()
        if value is not None
    }
