"""Writing, reading, editing and erasing notes."""

from typing import Annotated

from fastapi import APIRouter, Query

from notegrove.api.calls import Call, NamespaceParameter
from notegrove.contract.base import DEFAULT_NAMESPACE, Key
from notegrove.contract.curation import History, NoteEdit, NoteListing, NotePage, Receipt, Revert
from notegrove.contract.notes import LinkedNote, WriteReply, WriteRequest
from notegrove.curate import editing, erasing
from notegrove.ingest.write import write_notes
from notegrove.recall import browse

router = APIRouter(prefix="/v1", tags=["notes"])


@router.post("/notes")
async def add_notes(call: Call, request: WriteRequest) -> WriteReply:
    """Stores notes. Each is safe and findable when the reply arrives."""
    return WriteReply(
        results=await write_notes(
            call.writing(request.namespace), request.namespace, request.notes, call.actor
        )
    )


@router.get("/notes/{note_id}")
async def get_note(call: Call, note_id: str, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> LinkedNote:
    """One note, with its links."""
    return await browse.linked_note(call.reading(namespace), namespace, note_id)


@router.get("/notes")
async def list_notes(call: Call, query: Annotated[NoteListing, Query()]) -> NotePage:
    """Notes, newest first."""
    return await browse.list_notes(call.reading(query.namespace), query)


@router.patch("/notes/{note_id}")
async def edit_note(call: Call, note_id: str, edit: NoteEdit) -> LinkedNote:
    """Changes the fields that are sent, and keeps the old ones in the note's history."""
    engine = call.writing(edit.namespace)
    await editing.edit_note(engine, note_id, edit, call.actor)
    return await browse.linked_note(engine, edit.namespace, note_id)


@router.get("/notes/{note_id}/history")
async def note_history(
    call: Call, note_id: str, namespace: NamespaceParameter = DEFAULT_NAMESPACE
) -> History:
    """What the note held before each change, newest first."""
    return await browse.history(call.reading(namespace), namespace, note_id)


@router.post("/notes/{note_id}/revert")
async def revert_note(call: Call, note_id: str, request: Revert) -> LinkedNote:
    """Makes the note what it was at an earlier version. This is itself a new version."""
    engine = call.writing(request.namespace)
    await editing.revert_note(engine, note_id, request, call.actor)
    return await browse.linked_note(engine, request.namespace, note_id)


@router.delete("/notes/{note_id}")
async def erase_note(call: Call, note_id: str, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> Receipt:
    """Erases a note, its history and all that was made from it."""
    return await erasing.erase_note(call.writing(namespace), namespace, note_id, call.actor)


@router.delete("/sessions/{session:path}")
async def erase_session(
    call: Call, session: Key, namespace: NamespaceParameter = DEFAULT_NAMESPACE
) -> Receipt:
    """Erases every note of a conversation."""
    return await erasing.erase_session(call.writing(namespace), namespace, session, call.actor)
