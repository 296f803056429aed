"""The state of the service."""

from fastapi import APIRouter, Request

from notegrove.api.calls import Call, NamespaceParameter
from notegrove.core.models.base import DEFAULT_NAMESPACE
from notegrove.core.models.notes import Status
from notegrove.graph import store

router = APIRouter(tags=["operations"])


@router.get("/readyz")
async def ready(request: Request) -> dict[str, str]:
    """200 once the service can store and search. It needs no key."""
    await store.ping(request.app.state.engine.database)
    return {"status": "ready"}


@router.get("/v1/status")
async def status(call: Call, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> Status:
    """What one namespace holds."""
    return await store.status(call.engine.database.reader(namespace))
