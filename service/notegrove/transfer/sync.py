"""Takes in what other programs keep: the configured folders, and the turns that the plugin captures."""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from notegrove.contract import limits
from notegrove.contract.base import DEFAULT_NAMESPACE, describe_problems
from notegrove.contract.errors import InvalidRequest, ModelUnavailable, StorageFull, Unavailable
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote, WriteResult
from notegrove.contract.sources import Capture, Captured, SyncReport
from notegrove.formats.folders import find_sources
from notegrove.formats.importing import Report, import_sources
from notegrove.formats.jsonl import Skipped
from notegrove.formats.openclaw.chats import agent_of, namespace_of
from notegrove.formats.openclaw.messages import turn_of
from notegrove.formats.sources import Source, place_name
from notegrove.graph import sources
from notegrove.ingest.write import write_notes
from notegrove.runtime.engine import Engine

_ONE_SYNC = asyncio.Lock()


@dataclass(frozen=True)
class LocalMemory:
    engine: Engine
    actor: str

    async def cursors(self, namespace: str, names: Sequence[str]) -> dict[str, str]:
        return await sources.cursors(self.engine.database.reader(namespace), names)

    async def save_cursor(self, namespace: str, name: str, cursor: str) -> None:
        await self.engine.database.write(namespace, lambda tx: sources.save(tx, {name: cursor}))

    async def store_once(self, namespace: str, notes: Sequence[NewNote]) -> list[WriteResult]:
        """Each id or key leaves a mark that outlasts its note, so what was erased does not come back."""
        marks = [f"note:{digest(note.id or note.key)}" if note.id or note.key else "" for note in notes]
        known = await self.cursors(namespace, [mark for mark in marks if mark])
        results = {
            at: WriteResult(id=known[mark], status="duplicate")
            for at, mark in enumerate(marks)
            if mark in known
        }
        fresh = [at for at in range(len(notes)) if at not in results]
        written = await write_notes(self.engine, namespace, [notes[at] for at in fresh], self.actor)
        results.update(zip(fresh, written, strict=True))
        if made := {marks[at]: note_id for at in fresh if marks[at] and (note_id := results[at].id)}:
            await self.engine.database.write(namespace, lambda tx: sources.save(tx, made))
        for result in written:
            # The caller must try again, rather than take these for notes that can never be stored.
            if result.error and result.error.code in (
                Unavailable.code,
                StorageFull.code,
                ModelUnavailable.code,
            ):
                raise Unavailable(result.error.message)
        return [results[at] for at in range(len(notes))]


async def sync_folders(engine: Engine, actor: str) -> SyncReport:
    """Imports what is new in the configured folders. A second caller waits for the first."""
    memory = LocalMemory(engine, actor)
    turns, notes = Report(DEFAULT_NAMESPACE), Report(DEFAULT_NAMESPACE)
    async with _ONE_SYNC:
        with ExitStack() as resources:
            found = await asyncio.to_thread(_find, engine.policies.sync_folders, resources)
            markdown = [item for item in found if isinstance(item, Source) and item.markdown]
            others = [item for item in found if not (isinstance(item, Source) and item.markdown)]
            await import_sources(others, memory, turns)
            await import_sources(markdown, memory, notes)
    return SyncReport(
        stored=turns.stored,
        skipped=_not_stored(turns),
        sources_read=turns.sources_read + notes.sources_read,
        markdown_stored=notes.stored,
        markdown_skipped=_not_stored(notes) + notes.sources_unchanged,
        problems=[": ".join(problem.values()) for problem in turns.problems + notes.problems],
    )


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
        if isinstance(item, Skipped) or any(map(item.path.resolve().is_relative_to, roots))
        else Skipped(str(item.path), "it lies outside the folders of sync_folders")
        for item in found
    ]


def namespaces_of(request: Capture) -> tuple[str, str]:
    """The chat's, and that of its agent, which keeps a note of where each of its sessions went."""
    agent = agent_of(request.agent_id, request.session_key)
    return namespace_of(request.agent_id, request.session_key), namespace_of(agent, None)


async def capture(engine: Engine, request: Capture, actor: str) -> Captured:
    namespace, home = namespaces_of(request)
    reply = Captured(namespace=namespace, stored=0, duplicate=0)
    memory = LocalMemory(engine, actor)
    turns = await asyncio.to_thread(_turns, request, reply.problems)
    for start in range(0, len(turns), limits.NOTES_PER_BATCH):
        some = turns[start : start + limits.NOTES_PER_BATCH]
        for result in await memory.store_once(reply.namespace, some):
            reply.stored += result.status == "stored"
            reply.duplicate += result.status == "duplicate"
            if result.error:
                reply.problems.append(result.error.message)
    if reply.stored and reply.namespace != home:
        await memory.save_cursor(home, place_name(request.session_id), reply.namespace)
    return reply


def _turns(request: Capture, problems: list[str]) -> list[NewNote]:
    turns = []
    for at, message in enumerate(request.messages):
        try:
            if turn := turn_of(message, request.session_id):
                turns.append(turn)
        except ValidationError as error:
            problems.append(f"messages[{at}]: {describe_problems(error.errors())}")
    return turns
