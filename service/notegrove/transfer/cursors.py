"""Remembers what has been taken in: how far each source was read, and which notes came."""

from collections.abc import Mapping, Sequence

from notegrove.contract.errors import ModelUnavailable, StorageFull, TooLarge, Unavailable
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote, WriteResult
from notegrove.graph import sources
from notegrove.ingest.write import write_notes
from notegrove.runtime.tenant import Tenant

_OUTAGES = (Unavailable.code, StorageFull.code, ModelUnavailable.code)


async def save_cursors(tenant: Tenant, by_name: Mapping[str, str]) -> None:
    await tenant.write(lambda tx: sources.save(tx, by_name))


async def store_once(tenant: Tenant, notes: Sequence[NewNote], mask_secrets: bool) -> list[WriteResult]:
    """Each id or key leaves a mark that outlasts its note, so what was erased does not come back."""
    marks = [f"note:{digest(note.id or note.key)}" if note.id or note.key else "" for note in notes]
    known = await sources.cursors(tenant.reader, filter(None, marks))
    results = {
        at: WriteResult(id=known[mark], status="duplicate") for at, mark in enumerate(marks) if mark in known
    }
    fresh = [at for at in range(len(notes)) if at not in results]
    written = await write_notes(tenant, [notes[at] for at in fresh], mask_secrets)
    results.update(zip(fresh, written, strict=True))
    if made := {marks[at]: note_id for at in fresh if marks[at] and (note_id := results[at].id)}:
        await save_cursors(tenant, made)
    for result in written:
        # The caller must try again, rather than take these for notes that can never be stored.
        if result.error and result.error.code in _OUTAGES:
            raise Unavailable(result.error.message)
        if result.error and result.error.code == TooLarge.code:
            raise TooLarge(result.error.message)
    return [results[at] for at in range(len(notes))]
