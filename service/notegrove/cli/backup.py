"""Writes an export to a file, and restores one."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from notegrove.cli.terminal import print_json, remark
from notegrove.client import Client
from notegrove.contract.backup import ExportHeader, NamespaceRecord, NoteRecord, Record
from notegrove.contract.errors import InvalidRequest
from notegrove.formats.export_file import read_export
from notegrove.formats.importing import BATCH_BYTES
from notegrove.formats.report import Report
from notegrove.integrations.files import replacing

BATCH_RECORDS = 200


def export_to(client: Client, path: Path, everything: bool, as_json: bool) -> None:
    """An earlier file of that name is replaced only by a whole export."""
    if str(path) == "-":
        client.export(sys.stdout.buffer, all_namespaces=everything)
        return
    if path.is_dir():
        raise InvalidRequest(f"{path} is a folder. Name a file, such as memory.jsonl.")
    # A device or a pipe must be written to, and not replaced.
    with path.open("wb") if path.exists() and not path.is_file() else replacing(path) as file:
        records = client.export(file, all_namespaces=everything)
    if as_json:
        print_json({"file": str(path), "records": records})
    else:
        remark(f"{records:,} records written to {path}")


@dataclass
class _Batch:
    namespace: str
    lines: list[tuple[str, Record]] = field(default_factory=list)
    size: int = 0


def restore_from(
    client: Client,
    path: Path,
    encoding: str | None,
    namespace: str | None,
    report: Report,
    on_read: Callable[[int], None],
) -> None:
    """`namespace` renames the export of one namespace, and picks one from the export of all."""
    batches = _batches(read_export(path, encoding, on_read), namespace)
    found = False
    for batch in batches:
        if not found:
            found, report.namespace = True, batch.namespace
        results = client.in_namespace(batch.namespace).restore([record for _, record in batch.lines]).results
        places = [where for where, record in batch.lines if isinstance(record, NoteRecord)]
        for where, result in zip(places, results, strict=True):
            report.count(batch.namespace, where, result)
    if namespace and not found:
        raise InvalidRequest(
            f"{path.name} is an export of all namespaces, and none is called {namespace!r}. "
            "Without --namespace, each goes back under its own name."
        )


def _batches(lines: Iterable[tuple[str, Record | ExportHeader]], chosen: str | None) -> Iterator[_Batch]:
    batch: _Batch | None = None
    renames = False
    try:
        for where, line in lines:
            if isinstance(line, ExportHeader):
                renames = line.scope == "namespace"
                continue
            size = len(line.model_dump_json(exclude_unset=True))
            if isinstance(line, NamespaceRecord):
                if batch:
                    yield batch
                batch = _Batch(chosen or line.name) if renames or chosen in (None, line.name) else None
            elif batch and (len(batch.lines) == BATCH_RECORDS or batch.size + size > BATCH_BYTES):
                yield batch
                batch = _Batch(batch.namespace)
            if batch:
                batch.lines.append((where, line))
                batch.size += size
    except InvalidRequest:
        # The whole lines before a fault are still worth having.
        if batch:
            yield batch
        raise
    if batch:
        yield batch
