"""Imports a file or a folder through the service, and accounts for everything in it."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from notegrove.cli.backup import restore_from
from notegrove.cli.progress import progress_bar
from notegrove.cli.terminal import print_json, remark
from notegrove.client import Client
from notegrove.contract.curation import NoteEdit
from notegrove.contract.errors import InvalidRequest, NotegroveError
from notegrove.contract.notes import NewNote, WriteResult
from notegrove.formats.files import File
from notegrove.formats.folders import find_sources
from notegrove.formats.importing import batches, import_sources, until_broken
from notegrove.formats.json_kinds import NOTES, JsonKind, read_json
from notegrove.formats.recognising import Kind, recognise
from notegrove.formats.report import Report
from notegrove.formats.sources import Source

_KINDS = "documents, chats, Markdown notes, JSON Lines, an export, or an OpenClaw or Cortex folder"


@dataclass(frozen=True)
class RemoteDestination:
    """It blocks, which is harmless: the command has nothing else to do meanwhile."""

    client: Client

    async def cursors(self, namespace: str, names: Sequence[str]) -> dict[str, str]:
        return self.client.in_namespace(namespace).cursors(names)

    async def save_cursor(self, namespace: str, name: str, cursor: str) -> None:
        self.client.in_namespace(namespace).save_cursor(name, cursor)

    async def store_once(
        self, namespace: str, notes: Sequence[NewNote], mask_secrets: bool
    ) -> list[WriteResult]:
        # Lets Ctrl-C through.
        await asyncio.sleep(0)
        return self.client.in_namespace(namespace).add_once(notes, mask_secrets=mask_secrets).results

    async def edit(self, namespace: str, note_id: str, edit: NoteEdit) -> None:
        await asyncio.sleep(0)
        self.client.in_namespace(namespace).edit(note_id, **edit.model_dump(exclude_unset=True))

    async def schema(self) -> dict[str, Any]:
        return self.client.schema()


def import_path(
    client: Client, path: Path, encoding: str | None, namespace: str | None, as_json: bool
) -> bool:
    """Returns whether everything is now in the memory."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        # A pipe would lose the bytes that are read to recognise its encoding.
        raise InvalidRequest(f"{path} is not a regular file. Name {_KINDS}.")
    if path.suffix in (".sqlite", ".zst") and not path.name.startswith("rollout-"):
        raise InvalidRequest(
            f"{path} cannot be read on its own. Name the OpenClaw state folder that holds it."
        )
    report = Report(namespace=client.namespace, on_problem=remark)
    try:
        with _progress(report) as on_progress:
            size = max(1, path.stat().st_size if path.is_file() else 0)
            file = File.at(path, encoding)
            kind = _kind_of(file)
            if kind == "export":
                restore_from(client, path, encoding, namespace, report, lambda read: on_progress(read / size))
            elif isinstance(kind, JsonKind) and kind.name == NOTES:
                _send_notes(client, file, kind, report, lambda read: on_progress(read / size))
            else:
                _send_sources(client, path, encoding, report, on_progress)
    except NotegroveError:
        if report.stored or report.duplicate:
            remark(f"Stopped after {report.summary()}. The same command goes on from there.")
        raise
    if as_json:
        print_json(report.model_dump())
    else:
        print(report.summary())
        if set(report.stored_by_namespace) - {report.namespace}:
            for namespace, count in sorted(report.stored_by_namespace.items()):
                remark(f"{count:>7,} in {namespace}")
    return not report.failures and bool(report.sources_read or report.sources_unchanged or not report.files)


def _kind_of(file: File) -> Kind | None:
    """None for a folder, and for a file whose fault the report will name."""
    with suppress(InvalidRequest, OSError):
        return recognise(file)
    return None


@contextmanager
def _progress(report: Report) -> Iterator[Callable[[float], None]]:
    with progress_bar() as show:
        yield lambda share: show(share, f"{report.stored + report.duplicate:,} notes")


def _send_sources(
    client: Client, path: Path, encoding: str | None, report: Report, on_progress: Callable[[float], None]
) -> None:
    with ExitStack() as resources:
        found = find_sources(path, client.namespace, resources, encoding)
        asyncio.run(import_sources(found, RemoteDestination(client), report, on_progress))
    if not report.stored and all(isinstance(item, Source) and item.listing for item in found):
        raise InvalidRequest(f"{path} holds nothing to import. Name {_KINDS}.")


def _send_notes(
    client: Client, file: File, kind: JsonKind, report: Report, on_read: Callable[[int], None]
) -> None:
    """A file of notes that is named again is meant again, so it brings back what was erased."""
    broken: list[Exception] = []
    for batch in batches(until_broken(read_json(file, kind, on_read), broken), report):
        results = client.add_many(entry.note for entry in batch).results
        for entry, result in zip(batch, results, strict=True):
            report.count(client.namespace, entry.where, result)
    if broken:
        raise InvalidRequest(f"{file.label}: {broken[0]}") from broken[0]
