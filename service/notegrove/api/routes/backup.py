"""Export and import."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from notegrove.api.calls import Call, NamespaceParameter
from notegrove.contract.backup import RestoreRequest
from notegrove.contract.base import DEFAULT_NAMESPACE
from notegrove.contract.notes import WriteReply
from notegrove.transfer.exporting import export_all, export_namespace
from notegrove.transfer.restoring import restore_records

router = APIRouter(prefix="/v1", tags=["backup"])


class JsonLines(StreamingResponse):
    media_type = "application/x-ndjson"


@router.get("/export", response_class=JsonLines)
async def export(
    call: Call,
    namespace: NamespaceParameter = DEFAULT_NAMESPACE,
    everything: Annotated[bool, Query(alias="all")] = False,
) -> JsonLines:
    """Streams a namespace, or all that the key covers, as JSON Lines. A whole export ends with a line `end`."""
    if everything:
        return JsonLines(await export_all(call.in_no_namespace(), call.grant))
    return JsonLines(await export_namespace(call.reading(namespace), namespace))


@router.post("/import")
async def restore(call: Call, request: RestoreRequest) -> WriteReply:
    """Restores records of an export, and gives a result for each note. Sending them again changes nothing."""
    return WriteReply(
        results=await restore_records(
            call.writing(request.namespace), request.namespace, request.records, call.actor
        )
    )
