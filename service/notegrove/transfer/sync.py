"""Takes in what is new in the configured folders."""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from notegrove.contract.base import DEFAULT_NAMESPACE
from notegrove.contract.errors import InvalidRequest
from notegrove.contract.sources import SyncReport
from notegrove.formats.folders import find_sources
from notegrove.formats.importing import Destination, import_sources
from notegrove.formats.jsonl import Skipped
from notegrove.formats.report import Report
from notegrove.formats.sources import LeftOut, Source

_ONE_SYNC = asyncio.Lock()


async def sync_folders(folders: Sequence[Path], destination: Destination) -> SyncReport:
    """A second caller waits for the first."""
    turns, notes = Report(namespace=DEFAULT_NAMESPACE), Report(namespace=DEFAULT_NAMESPACE)
    async with _ONE_SYNC:
        with ExitStack() as resources:
            found = await asyncio.to_thread(_find, folders, resources)
            await import_sources([item for item in found if not _is_file(item)], destination, turns)
            await import_sources(list(filter(_is_file, found)), destination, notes)
    return SyncReport(
        stored=turns.stored,
        skipped=_not_stored(turns),
        sources_read=turns.sources_read + notes.sources_read,
        markdown_stored=notes.stored,
        markdown_skipped=_not_stored(notes) + notes.sources_unchanged,
        masked_secrets=turns.masked_secrets + notes.masked_secrets,
        problems=[f"{each.where}: {each.kind}: {each.reason}" for each in turns.problems + notes.problems],
    )


def _is_file(item: Source | Skipped) -> bool:
    return isinstance(item, LeftOut) or (isinstance(item, Source) and bool(item.label or item.listing))


def _not_stored(report: Report) -> int:
    return report.duplicate + report.refused + report.skipped + report.left_out


def _find(folders: Sequence[Path], resources: ExitStack) -> list[Source | Skipped]:
    found: list[Source | Skipped] = []
    for folder in folders:
        try:
            found += find_sources(folder, DEFAULT_NAMESPACE, resources)
        except (InvalidRequest, OSError) as error:
            found.append(Skipped(str(folder), str(error)))
    # A link, or a workspace that openclaw.json names, may lead elsewhere.
    roots = [folder.resolve() for folder in folders]
    return [
        item
        if isinstance(item, Skipped)
        else replace(item, captured=True)
        if any(map(item.path.resolve().is_relative_to, roots))
        else Skipped(str(item.path), "it lies outside the folders of sync_folders")
        for item in found
    ]
