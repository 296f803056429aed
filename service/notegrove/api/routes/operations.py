"""The state of the service."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from notegrove.api.calls import Call, NamespaceParameter
from notegrove.core.models.base import DEFAULT_NAMESPACE, Namespace
from notegrove.core.models.curation import AuditListing, AuditPage, NamespacePage, Paged, Receipt
from notegrove.core.models.notes import Status
from notegrove.curate import erasing
from notegrove.graph import store
from notegrove.recall import browse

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


@router.get("/v1/namespaces")
async def list_namespaces(call: Call, query: Annotated[Paged, Query()]) -> NamespacePage:
    """Namespaces, by name."""
    return await browse.list_namespaces(call.engine, query)


@router.delete("/v1/namespaces/{namespace:path}")
async def erase_namespace(call: Call, namespace: Namespace) -> Receipt:
    """Erases all that a namespace holds, its audit log included."""
    return await erasing.erase_namespace(call.engine, namespace, call.actor)


@router.get("/v1/audit")
async def audit_log(call: Call, query: Annotated[AuditListing, Query()]) -> AuditPage:
    """Who changed what, newest first."""
    return await browse.audit_log(call.engine, query)
