"""The schema, entities and conflicts."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from notegrove.api.bodies import Route
from notegrove.api.calls import Call, NamespaceParameter
from notegrove.contract.base import DEFAULT_NAMESPACE, Name
from notegrove.contract.curation import (
    ConflictListing,
    ConflictPage,
    Decision,
    Entity,
    EntityListing,
    EntityPage,
    FactConflict,
    Merge,
    Receipt,
    Rejected,
    Rejection,
    TwinListing,
    TwinPage,
    Unmerge,
)
from notegrove.contract.timeline import Timeline, TimelineQuery

router = APIRouter(route_class=Route, prefix="/v1", tags=["knowledge"])


@router.get("/schema")
async def get_schema(call: Call) -> dict[str, Any]:
    """The schema in force, in the form of a schema file."""
    return call.admin.schema()


@router.get("/entities")
async def list_entities(call: Call, query: Annotated[EntityListing, Query()]) -> EntityPage:
    """Entities by name, with their aliases."""
    return await call.memory(query.namespace).entities(query)


@router.get("/entities/twins")
async def suggest_twins(call: Call, query: Annotated[TwinListing, Query()]) -> TwinPage:
    """Pairs of names that may be one entity."""
    return await call.memory(query.namespace).twins(query)


@router.post("/entities/merge")
async def merge_entities(call: Call, request: Merge) -> Entity:
    """Makes one name an alias of another."""
    return await call.memory(request.namespace).merge(request)


@router.post("/entities/unmerge")
async def unmerge_entity(call: Call, request: Unmerge) -> Entity:
    """Makes an alias an entity of its own again, with the facts that were stated under that name."""
    return await call.memory(request.namespace).unmerge(request)


@router.delete("/entities/{name:path}")
async def erase_entity(
    call: Call, name: Name, namespace: NamespaceParameter = DEFAULT_NAMESPACE, dry_run: bool = False
) -> Receipt:
    """Erases an entity, its aliases, and every note that mentions or holds one of those names."""
    return await call.memory(namespace).forget_entity(name, dry_run)


@router.get("/timeline")
async def timeline(call: Call, query: Annotated[TimelineQuery, Query()]) -> Timeline:
    """Every fact that held around an entity, with when it held and the words behind it."""
    return await call.memory(query.namespace).timeline(query)


@router.get("/conflicts")
async def list_conflicts(call: Call, query: Annotated[ConflictListing, Query()]) -> ConflictPage:
    """Clashes between facts, most recently changed first."""
    return await call.memory(query.namespace).conflicts(query)


@router.post("/conflicts/{conflict_id}")
async def decide_conflict(call: Call, conflict_id: str, decision: Decision) -> FactConflict:
    """Accepts or rejects the fact that waits. The opposite decision undoes it."""
    return await call.memory(decision.namespace).decide(conflict_id, decision)


@router.post("/facts/reject")
async def reject_fact(call: Call, request: Rejection) -> Rejected:
    """Takes away a fact that was misread from text, for good."""
    return await call.memory(request.namespace).reject(request)
