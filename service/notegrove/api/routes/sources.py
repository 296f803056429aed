"""Importing from files."""

from fastapi import APIRouter

from notegrove.api.bodies import Route
from notegrove.api.calls import Call
from notegrove.contract.notes import WriteReply, WriteRequest
from notegrove.contract.sources import CursorQuery, Cursors, NewCursor, SyncReport

router = APIRouter(route_class=Route, prefix="/v1", tags=["sources"])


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
