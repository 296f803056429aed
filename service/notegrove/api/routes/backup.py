"""Export and import."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from notegrove.api.bodies import Route
from notegrove.api.calls import Call, NamespaceParameter
from notegrove.contract.backup import RestoreRequest
from notegrove.contract.base import DEFAULT_NAMESPACE
from notegrove.contract.notes import WriteReply

router = APIRouter(route_class=Route, prefix="/v1", tags=["backup"])


class JsonLines(StreamingResponse):
    media_type = "application/x-ndjson"


@router.get("/export", response_class=JsonLines)
async def export(
    call: Call,
    namespace: NamespaceParameter = DEFAULT_NAMESPACE,
    everything: Annotated[bool, Query(alias="all")] = False,
) -> JsonLines:
    """Streams a namespace, or all that the key covers, as JSON Lines. A whole export ends with a line `end`."""
    return JsonLines(await (call.admin if everything else call.memory(namespace)).export())


@router.post("/import")
async def restore(call: Call, request: RestoreRequest) -> WriteReply:
    """Restores records of an export, and gives a result for each note. Sending them again changes nothing."""
    return await call.memory(request.namespace).restore(request.records)
