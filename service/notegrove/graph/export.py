"""Reads all that a namespace holds as the records of an export, in the order that restores it."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from datetime import datetime
from typing import Any, TypeVar

from notegrove.contract.backup import (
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
from notegrove.domain.budgets import within_budget
from notegrove.graph.database import Reader, Row, native
from notegrove.graph.holes import Model, built, whole
from notegrove.graph.jobs import Kind
from notegrove.graph.notes import CHARACTERS_PER_READ
from notegrove.graph.properties import from_properties

Item = TypeVar("Item")

# The audit entry of a restore. Exports leave it out, so that a restored copy exports as its original does.
RESTORED = "note.restored"
PAGE = 200
_JOB_KINDS = [Kind.ENRICH.value, Kind.DESCRIBE.value, Kind.READ.value]


async def namespace(reader: Reader) -> NamespaceRecord | None:
    def parse(rows: list[Row]) -> NamespaceRecord | None:
        return _record(NamespaceRecord, rows[0]["record"]) if rows else None

    return await reader.read("export.namespace", parse, restored=RESTORED)


async def records(reader: Reader) -> AsyncIterator[list[Record]]:
    for aliases in (False, True):
        async for page in _pages(reader, "export.entities", "", _each(EntityRecord), aliases=aliases):
            yield page
    for layer in ("message", "event", "rule"):
        async for groups in _pages(reader, "export.note_sizes", -1, _light_groups, layer=layer):
            for ids in groups:
                yield await _notes(reader, ids)
    for name, after, convert in (
        ("export.facts", "", _facts),
        ("export.sessions", "", _each(SessionRecord)),
        ("export.sources", "", _each(SourceRecord)),
        ("export.audit", -1, _audit),
    ):
        async for page in _pages(reader, name, after, convert):
            yield page


async def _pages(
    reader: Reader,
    name: str,
    after: object,
    convert: Callable[[list[Row]], Iterable[Item]],
    **parameters: Any,
) -> AsyncIterator[list[Item]]:
    def parse(rows: list[Row]) -> tuple[object, list[Item]]:
        return whole(rows[-1], "cursor")["cursor"] if rows else None, list(convert(rows))

    while True:
        after, items = await reader.read(name, parse, after=after, limit=PAGE, **parameters)
        if after is None:
            return
        yield items


def _each(model: type[Any]) -> Callable[[list[Row]], Iterable[Record]]:
    return lambda rows: (_record(model, whole(row["record"])) for row in rows)


def _facts(rows: list[Row]) -> Iterable[Record]:
    return (_record(FactRecord, whole(fact)) for row in rows for fact in row["records"])


def _audit(rows: list[Row]) -> Iterable[Record]:
    return (_record(AuditRecord, row["record"]) for row in rows if whole(row["record"])["action"] != RESTORED)


async def _notes(reader: Reader, ids: list[str]) -> list[Record]:
    def parse(rows: list[Row]) -> list[Record]:
        return [record for row in rows for record in _note(row)]

    return await reader.read("export.notes", parse, ids=ids, job_kinds=_JOB_KINDS)


def _light_groups(page: list[Row]) -> Iterator[list[str]]:
    for group in within_budget(page, lambda row: row["size"] or 0, CHARACTERS_PER_READ):
        yield [row["id"] for row in group]


def _note(row: Row) -> Iterator[Record]:
    note = whole(row["note"], "id", "recorded_at", "layer", "content")
    attached = {name: [_plain(whole(item)) for item in row[name]] for name in ("mentions", "claims", "links")}
    fields = from_properties(note).model_dump() | attached
    fields |= {
        "jobs": [kind for kind in row["jobs"] if kind != Kind.READ],
        "unread": Kind.READ in row["jobs"],
    }
    yield _record(NoteRecord, fields | {name: note.get(name) for name in ("dismissed", "read_by")})
    fixed = {name: note[name] for name in ("id", "recorded_at", "layer", "content")}
    for held in filter(None, row["revisions"]):
        fields = held | from_properties(fixed | held).model_dump()
        yield _record(RevisionRecord, fields | {"note_id": note["id"], "content": held.get("content")})


def _record(model: type[Model], fields: Row) -> Model:
    return built(model, _plain({name: fields.get(name) for name in model.model_fields}))


def _plain(fields: Row) -> Row:
    """Without nulls, and with Python's own times."""
    return {
        name: value if isinstance(value, str | datetime) else native(value)
        for name, value in fields.items()
        if value is not None
    }
