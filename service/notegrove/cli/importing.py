"""Sends a file's notes in batches, and accounts for every line."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from notegrove.cli.terminal import print_json, remark
from notegrove.client import Client
from notegrove.core.errors import InvalidRequest, NotegroveError
from notegrove.core.models.notes import WriteResult
from notegrove.formats.jsonl import Entry, Skipped, read_notes

BATCH_NOTES = 100
BATCH_BYTES = 1 << 20
# Every problem goes to stderr. The JSON report lists only the first, so that memory stays flat.
LISTED_PROBLEMS = 1_000


@dataclass
class Report:
    namespace: str
    stored: int = 0
    duplicate: int = 0
    refused: int = 0
    skipped: int = 0
    rejected_relations: int = 0
    warnings: int = 0
    problems: list[dict[str, str]] = field(default_factory=list)

    def skip(self, line: Skipped) -> None:
        self.skipped += 1
        self._problem(line.where, "skipped", line.reason)

    def count(self, where: str, result: WriteResult) -> None:
        self.stored += result.status == "stored"
        self.duplicate += result.status == "duplicate"
        self.refused += result.status == "refused"
        self.rejected_relations += len(result.rejected_relations)
        self.warnings += len(result.warnings)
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
        extras = {"rejected relations": self.rejected_relations, "warnings": self.warnings}
        return counts + "".join(f"; {name}: {count}" for name, count in extras.items() if count)

    def _problem(self, where: str, kind: str, reason: str) -> None:
        remark(f"{where}: {kind}: {reason}")
        if len(self.problems) < LISTED_PROBLEMS:
            self.problems.append({"where": where, "kind": kind, "reason": reason})


def import_file(client: Client, path: Path, encoding: str | None, as_json: bool) -> bool:
    """Returns whether every line is now in the memory."""
    if path.exists() and not path.is_file():
        # A pipe would lose the bytes that are read to recognise its encoding.
        raise InvalidRequest(f"{path} is not a regular file. Name a JSON Lines file.")
    report = Report(client.namespace)
    try:
        _send(client, path, encoding, report)
    except NotegroveError:
        if report.stored or report.duplicate:
            remark(f"Stopped after {report.summary()}. The same command goes on from there.")
        raise
    if as_json:
        print_json(asdict(report))
    else:
        print(report.summary())
    return not (report.refused or report.skipped)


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


def _send(client: Client, path: Path, encoding: str | None, report: Report) -> None:
    console = Console(stderr=True)
    read = 0

    def on_progress(position: int) -> None:
        nonlocal read
        read = position

    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Importing", total=path.stat().st_size if path.is_file() else None)
        for batch in batches(read_notes(path, encoding, on_progress), report):
            results = client.add_many(entry.note for entry in batch).results
            for entry, result in zip(batch, results, strict=True):
                report.count(entry.where, result)
            progress.update(task, completed=read, description=f"{report.stored + report.duplicate:,} notes")
