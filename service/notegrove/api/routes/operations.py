"""The state of the service."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from notegrove.api.calls import Call, NamespaceParameter
from notegrove.contract.base import DEFAULT_NAMESPACE, Namespace
from notegrove.contract.curation import AuditListing, AuditPage, NamespaceListing, NamespacePage, Receipt
from notegrove.contract.diagnostics import Diagnostics
from notegrove.contract.errors import Unavailable
from notegrove.contract.keys import Access
from notegrove.contract.notes import Status
from notegrove.runtime import metrics

router = APIRouter(tags=["operations"])


@router.get("/healthz")
async def healthy() -> dict[str, str]:
    """200 while the process runs, also with Neo4j away. It needs no key."""
    return {"status": "alive"}


@router.get("/metrics", response_class=PlainTextResponse)
async def prometheus_metrics(call: Call) -> Response:
    """For Prometheus. It needs a key that covers all namespaces."""
    try:
        totals = await call.admin.totals()
    except Unavailable:
        totals = {}
    metrics.NEO4J_UP.set(bool(totals))
    for kind, count in totals.items():
        metrics.STORED.labels(kind).set(count)
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


@router.get("/readyz")
async def ready(call: Call) -> dict[str, str]:
    """200 once the service can store and search. It needs no key."""
    await call.admin.ping()
    return {"status": "ready"}


@router.get("/v1/status")
async def status(call: Call, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> Status:
    """What one namespace holds."""
    return await call.memory(namespace).status()


@router.get("/v1/access")
async def access(call: Call, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> Access:
    """What the caller's key may do in a namespace."""
    return call.memory(namespace).access()


@router.get("/v1/namespaces")
async def list_namespaces(call: Call, query: Annotated[NamespaceListing, Query()]) -> NamespacePage:
    """The namespaces that the key covers, by name."""
    return await call.admin.namespaces(query)


@router.delete("/v1/namespaces/{namespace:path}")
async def erase_namespace(call: Call, namespace: Namespace) -> Receipt:
    """Erases all that a namespace holds, its audit log included."""
    return await call.memory(namespace).forget_namespace()


@router.get("/v1/audit")
async def audit_log(call: Call, query: Annotated[AuditListing, Query()]) -> AuditPage:
    """Who changed what, newest first."""
    return await call.memory(query.namespace).audit(query)


@router.get("/v1/diagnostics")
async def diagnostics(call: Call, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> Diagnostics:
    """Tries the database, indexes, models, queue and sources."""
    return await call.memory(namespace).diagnostics()
