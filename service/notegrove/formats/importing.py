"""The import procedure. The command line runs it over HTTP, and the service on its own engine."""

import asyncio
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from typing import Any, Protocol

from notegrove.contract import limits
from notegrove.contract.curation import NoteEdit
from notegrove.contract.errors import Conflict, InvalidRequest, NotFound
from notegrove.contract.notes import NewNote, WriteResult
from notegrove.contract.sources import ImportedFile
from notegrove.domain.schema import type_key
from notegrove.formats.files import NotWanted
from notegrove.formats.jsonl import Entry, Skipped
from notegrove.formats.report import Report
from notegrove.formats.sources import Amendment, Delta, LeftOut, Source, place_name

BATCH_NOTES = 100
BATCH_BYTES = 1 << 20
# For a relation of a type that the schema lacks. Its note keeps the words.
UNTYPED_RELATION = "related_to"
_UNREADABLE = (InvalidRequest, OSError, UnicodeError)


class Destination(Protocol):
    async def cursors(self, namespace: str, names: Sequence[str]) -> dict[str, str]: ...

    async def save_cursor(self, namespace: str, name: str, cursor: str) -> None: ...

    async def store_once(
        self, namespace: str, notes: Sequence[NewNote], mask_secrets: bool
    ) -> list[WriteResult]: ...

    async def edit(self, namespace: str, note_id: str, edit: NoteEdit) -> None: ...

    async def schema(self) -> dict[str, Any]: ...


def batches(lines: Iterable[Entry | Skipped], report: Report) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    size = 0
    for line in lines:
        if isinstance(line, Skipped):
            report.skip(line)
            continue
        weight = len(line.note.model_dump_json(exclude_unset=True).encode())
        if batch and (len(batch) == BATCH_NOTES or size + weight > BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(line)
        size += weight
    if batch:
        yield batch


def until_broken(lines: Iterable[Entry | Skipped], causes: list[Exception]) -> Iterator[Entry | Skipped]:
    """Ends quietly, so that the batch in hand is still stored."""
    try:
        yield from lines
    except _UNREADABLE as error:
        causes.append(error)


async def import_sources(
    found: Sequence[Source | Skipped],
    destination: Destination,
    report: Report,
    on_progress: Callable[[float], None] = lambda share: None,
) -> None:
    """A source that cannot be read is reported, and the others go on. An outage raises."""
    sources = []
    for item in found:
        if isinstance(item, Skipped):
            report.skip_file(item)
        else:
            sources.append(item)
    places = await _cursors(destination, {_place(source) for source in sources if not source.placed})
    sources = [
        source if source.placed else replace(source, namespace=places.get(_place(source), source.namespace))
        for source in sources
    ]
    keys = {(source.namespace, source.name): source for source in sources}
    cursors = await _cursors(destination, keys)
    for done, (key, source) in enumerate(keys.items()):

        def on_share(share: float, done: int = done) -> None:
            on_progress((done + share) / len(keys))

        await _import(source, cursors.get(key), destination, report, on_share)


async def _import(
    source: Source,
    saved: str | None,
    destination: Destination,
    report: Report,
    on_share: Callable[[float], None],
) -> None:
    try:
        delta = await asyncio.to_thread(source.read, json.loads(saved or "{}"))
    except _UNREADABLE as error:
        report.skip_file(_unread(source, error))
        return
    if delta is None:
        report.sources_unchanged += not source.listing
        report.files += [ImportedFile(file=source.label, status="unchanged")] if source.label else []
        return
    report.sources_read += not source.listing
    try:
        if source.home not in (None, source.namespace) and not saved:
            await destination.save_cursor(*_place(source), source.namespace)
        refused = await _send(source, delta, destination, report, on_share)
        for amendment in delta.amendments:
            report.updated += await _amend(source.namespace, amendment, destination)
        failures = report.failures
        further = [
            replace(each, captured=True) if source.captured and isinstance(each, Source) else each
            for each in delta.further
        ]
        await import_sources(further, destination, report, on_share)
    finally:
        delta.close()
    if refused is None or report.failures > failures:
        return
    # Last, so that an import that is cut short reads the same again.
    if cursor := (delta.despite and delta.despite(refused)) if refused else delta.cursor:
        await destination.save_cursor(source.namespace, source.name, json.dumps(cursor))


async def _send(
    source: Source, delta: Delta, destination: Destination, report: Report, on_share: Callable[[float], None]
) -> set[str | None] | None:
    """The ids that were refused, or None if the source broke off. What came before the break is stored."""
    broken: list[Exception] = []
    refused: set[str | None] = set()
    sent, waiting = 0, batches(until_broken(delta.lines, broken), report)
    schema = await destination.schema() if delta.has_own_relation_types else None
    while batch := await asyncio.to_thread(next, waiting, None):
        notes = [entry.note for entry in batch]
        if schema:
            _fit_relations(notes, schema)
        results = await destination.store_once(source.namespace, notes, source.captured or delta.captured)
        for entry, result in zip(batch, results, strict=True):
            report.count(source.namespace, entry.where, result)
            if result.status == "refused":
                refused.add(entry.note.id)
        sent += len(batch)
        on_share(sent / len(delta.lines) if isinstance(delta.lines, Sized) else delta.share())
    if broken:
        report.skip_file(_unread(source, broken[0]))
        return None
    report.files += [ImportedFile(file=source.label, status="read", kind=delta.kind)] if source.label else []
    return refused


def _fit_relations(notes: Sequence[NewNote], schema: dict[str, Any]) -> None:
    lists = ("relationTypes", "relationTypeAliases", "inverseRelationAliases")
    known = {type_key(name) for each in lists for name in schema[each]}
    for note in notes:
        for relation in note.relations:
            relation.type = relation.type if type_key(relation.type) in known else UNTYPED_RELATION


async def _amend(namespace: str, amendment: Amendment, destination: Destination) -> bool:
    """A note that was erased stays so, and one that a user has edited keeps their words."""
    try:
        await destination.edit(namespace, amendment.note_id, NoteEdit(**amendment.fields))
    except (NotFound, Conflict):
        return False
    return True


def _unread(source: Source, error: Exception) -> Skipped:
    where = source.label or str(source.path)
    cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    reason = cause.replace(str(source.path), "it") if source.label else cause
    return (LeftOut if isinstance(error, NotWanted) else Skipped)(where, reason)


def _place(source: Source) -> tuple[str, str]:
    return source.home or source.namespace, place_name(source.session or "")


async def _cursors(
    destination: Destination, wanted: Iterable[tuple[str, str]]
) -> Mapping[tuple[str, str], str]:
    by_namespace: dict[str, list[str]] = {}
    for namespace, name in wanted:
        by_namespace.setdefault(namespace, []).append(name)
    found: dict[tuple[str, str], str] = {}
    for namespace, names in by_namespace.items():
        for start in range(0, len(names), limits.PAGE):
            page = await destination.cursors(namespace, names[start : start + limits.PAGE])
            found |= {(namespace, name): cursor for name, cursor in page.items()}
    return found
