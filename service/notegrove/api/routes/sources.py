"""Importing files and message lists."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, UploadFile
from pydantic import Field, Json

from notegrove.api.bodies import Route
from notegrove.api.calls import Call
from notegrove.contract.base import DEFAULT_NAMESPACE, Metadata, Namespace
from notegrove.contract.errors import InvalidRequest
from notegrove.contract.notes import WriteReply, WriteRequest
from notegrove.contract.sources import (
    Captured,
    CursorQuery,
    Cursors,
    Given,
    HookTurn,
    ImportReport,
    Messages,
    MessagesReply,
    NewCursor,
    SyncReport,
)

router = APIRouter(route_class=Route, prefix="/v1", tags=["sources"])


class Upload(Given):
    file: list[UploadFile]
    """One or more. A document replaces an earlier one of its name."""
    namespace: Namespace | None = None
    metadata: Json[Metadata] = Field(default_factory=dict)
    """A JSON object that every note gets."""


@router.post("/documents")
async def add_documents(
    call: Call,
    upload: Annotated[Upload, Form(media_type="multipart/form-data")],
    namespace: Annotated[Namespace | None, Query()] = None,
) -> ImportReport:
    """Imports documents, chat exports or zips, as `notegrove import` does."""
    if namespace and upload.namespace and namespace != upload.namespace:
        raise InvalidRequest("namespace: the address and the form name different ones")
    files = [(each.filename or "upload", each.file) for each in upload.file]
    return await call.memory(upload.namespace or namespace or DEFAULT_NAMESPACE).add_documents(files, upload)


@router.post("/messages")
async def add_messages(call: Call, request: Messages) -> MessagesReply:
    """Stores the turns of an OpenAI- or Anthropic-style message list that are not stored yet."""
    return await call.memory(request.namespace).add_messages(request)


@router.post("/hooks/capture")
async def capture_turn(call: Call, request: HookTurn) -> Captured:
    """Stores a turn that a coding agent's hook reports, once, however often it is sent."""
    return await call.memory(request.namespace).capture_turn(request)


@router.post("/sync")
async def sync(call: Call) -> SyncReport:
    """Imports what is new in the folders that the configuration names."""
    return await call.admin.sync()


@router.post("/sources/query")
async def read_cursors(call: Call, request: CursorQuery) -> Cursors:
    """How far these sources have been imported."""
    return Cursors(cursors=await call.memory(request.namespace).cursors(request.names))


@router.post("/sources")
async def save_cursor(call: Call, request: NewCursor) -> Cursors:
    """Records how far a source has been imported."""
    await call.memory(request.namespace).save_cursor(request.name, request.cursor)
    return Cursors(cursors={request.name: request.cursor})


@router.post("/sources/notes")
async def import_notes(call: Call, request: WriteRequest) -> WriteReply:
    """Stores notes, except those whose id or key came this way before, even if they were erased since."""
    return await call.memory(request.namespace).add_once(request.notes, request.mask_secrets)
