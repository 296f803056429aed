"""Writing and reading notes."""

from fastapi import APIRouter

from notegrove.api.calls import Call, NamespaceParameter
from notegrove.core.models.base import DEFAULT_NAMESPACE
from notegrove.core.models.notes import LinkedNote, WriteReply, WriteRequest
from notegrove.ingest.write import write_notes
from notegrove.recall import browse

router = APIRouter(prefix="/v1", tags=["notes"])


@router.post("/notes")
async def add_notes(call: Call, request: WriteRequest) -> WriteReply:
    """Stores notes. Each is safe and findable when the reply arrives."""
    return WriteReply(results=await write_notes(call.engine, request.namespace, request.notes, call.actor))


@router.get("/notes/{note_id}")
async def get_note(call: Call, note_id: str, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> LinkedNote:
    """One note, with its links."""
    return await browse.linked_note(call.engine, namespace, note_id)
