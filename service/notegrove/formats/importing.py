"""The import procedure. The command line runs it over HTTP, and the service on its own engine."""

import asyncio
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Protocol

from notegrove.contract import limits
from notegrove.contract.errors import InvalidRequest
from notegrove.contract.notes import NewNote, WriteResult
from notegrove.formats.jsonl import Entry, Skipped
from notegrove.formats.sources import LeftOut, Source, place_name

BATCH_NOTES = 100
BATCH_BYTES = 1 << 20
# A report lists only the first problems, so that memory stays flat.
LISTED_PROBLEMS = 1_000


class Destination(Protocol):
    async def cursors(self, namespace: str, names: Sequence[str]) -> dict[str, str]: ...

    async def save_cursor(self, namespace: str, name: str, cursor: str) -> None: ...

    async def store_once(
        self, namespace: str, notes: Sequence[NewNote], mask_secrets: bool
    ) -> list[WriteResult]: ...


@dataclass
class Report:
    namespace: str
    stored: int = 0
    duplicate: int = 0
    refused: int = 0
    skipped: int = 0
    left_out: int = 0
    rejected_relations: int = 0
    warnings: int = 0
    masked_secrets: int = 0
    sources_read: int = 0
    sources_unchanged: int = 0
    stored_by_namespace: dict[str, int] = field(default_factory=dict)
    problems: list[dict[str, str]] = field(default_factory=list)
    on_problem: Callable[[str], None] | None = None

    def skip(self, line: Skipped) -> None:
        on_purpose = isinstance(line, LeftOut)
        self.left_out += on_purpose
        self.skipped += not on_purpose
        self._problem(line.where, "left out" if on_purpose else "skipped", line.reason)

    def count(self, namespace: str, where: str, result: WriteResult) -> None:
        if result.status == "stored":
            self.stored += 1
            self.stored_by_namespace[namespace] = self.stored_by_namespace.get(namespace, 0) + 1
        self.duplicate += result.status == "duplicate"
        self.refused += result.status == "refused"
        self.rejected_relations += len(result.rejected_relations)
        self.warnings += len(result.warnings)
        self.masked_secrets += result.masked_secrets
        if result.error:
            self._problem(where, "refused", result.error.message)
        for rejected in result.rejected_relations:
            fact = rejected.relation
            self._problem(
                where, "rejected relation", f"{fact.source} {fact.type} {fact.target}: {rejected.reason}"
            )
        for warning in result.warnings:
            self._problem(where, "warning", warning)

    def summary(self) -> str:
        counts = f"{self.stored} stored, {self.duplicate} duplicate, {self.refused} refused, {self.skipped} skipped"
        extras = {
            "left out": self.left_out,
            "rejected relations": self.rejected_relations,
            "warnings": self.warnings,
            "masked secrets": self.masked_secrets,
            "unchanged sources": self.sources_unchanged,
        }
        return counts + "".join(f"; {name}: {count}" for name, count in extras.items() if count)

    def as_json(self) -> dict[str, Any]:
        fields = asdict(replace(self, on_problem=None))
        del fields["on_problem"]
        return fields

    def _problem(self, where: str, kind: str, reason: str) -> None:
        # File names and the texts of other programs may hold what is not Unicode.
        where, reason = (text.encode(errors="replace").decode() for text in (where, reason))
        if self.on_problem:
            self.on_problem(f"{where}: {kind}: {reason}")
        if len(self.problems) < LISTED_PROBLEMS:
            self.problems.append({"where": where, "kind": kind, "reason": reason})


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
            report.skip(item)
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
    except (InvalidRequest, OSError, UnicodeError) as error:
        report.skip(Skipped(str(source.path), str(error)))
        return
    if delta is None:
        report.sources_unchanged += not source.listing
        return
    report.sources_read += not source.listing
    if source.home not in (None, source.namespace) and not saved:
        await destination.save_cursor(*_place(source), source.namespace)
    refused: set[str | None] = set()
    sent = 0
    for batch in batches(delta.lines, report):
        results = await destination.store_once(
            source.namespace, [entry.note for entry in batch], source.captured
        )
        for entry, result in zip(batch, results, strict=True):
            report.count(source.namespace, entry.where, result)
            if result.status == "refused":
                refused.add(entry.note.id)
        sent += len(batch)
        on_share(sent / len(delta.lines))
    await import_sources(delta.further, destination, report)
    # Last, so that an import that is cut short reads the same again.
    if cursor := (delta.despite and delta.despite(refused)) if refused else delta.cursor:
        await destination.save_cursor(source.namespace, source.name, json.dumps(cursor))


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
