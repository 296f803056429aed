"""Writing, reading, editing and erasing notes."""

from typing import Annotated

from fastapi import APIRouter, Query

from notegrove.api.bodies import Route
from notegrove.api.calls import Call, NamespaceParameter
from notegrove.contract.base import DEFAULT_NAMESPACE, Key
from notegrove.contract.curation import Erasure, History, NoteEdit, NoteListing, NotePage, Receipt, Revert
from notegrove.contract.notes import LinkedNote, WriteReply, WriteRequest

router = APIRouter(route_class=Route, prefix="/v1", tags=["notes"])


@router.post("/notes")
async def add_notes(call: Call, request: WriteRequest) -> WriteReply:
    """Stores notes. Each is safe and findable when the reply arrives."""
    return await call.memory(request.namespace).add_many(request.notes, request.mask_secrets)


@router.get("/notes/{note_id}")
async def get_note(call: Call, note_id: str, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> LinkedNote:
    """One note, with its links."""
    return await call.memory(namespace).get(note_id)


@router.get("/notes")
async def list_notes(call: Call, query: Annotated[NoteListing, Query()]) -> NotePage:
    """Notes, newest first."""
    return await call.memory(query.namespace).list_notes(query)


@router.patch("/notes/{note_id}")
async def edit_note(call: Call, note_id: str, edit: NoteEdit) -> LinkedNote:
    """Changes the fields that are sent, and keeps the old ones in the note's history."""
    return await call.memory(edit.namespace).edit(note_id, edit)


@router.get("/notes/{note_id}/history")
async def note_history(
    call: Call, note_id: str, namespace: NamespaceParameter = DEFAULT_NAMESPACE
) -> History:
    """What the note held before each change, newest first."""
    return await call.memory(namespace).history(note_id)


@router.post("/notes/{note_id}/revert")
async def revert_note(call: Call, note_id: str, request: Revert) -> LinkedNote:
    """Makes the note what it was at an earlier version. This is itself a new version."""
    return await call.memory(request.namespace).revert(note_id, request)


@router.delete("/notes/{note_id}")
async def erase_note(call: Call, note_id: str, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> Receipt:
    """Erases a note, its history and all that was made from it."""
    return await call.memory(namespace).forget(note_id)


@router.post("/erase")
async def erase_matching(call: Call, request: Erasure) -> Receipt:
    """Erases every note that passes the filters, and all that was made from those."""
    return await call.memory(request.namespace).forget_matching(request)


@router.delete("/sessions/{session:path}")
async def erase_session(
    call: Call, session: Key, namespace: NamespaceParameter = DEFAULT_NAMESPACE
) -> Receipt:
    """Erases every note of a conversation."""
    return await call.memory(namespace).forget_session(session)
