"""The tools that change the memory, or look after it."""

from typing import Any

from pydantic import ValidationError

from notegrove.api.cortex.arguments import (
    DeleteMemory,
    ListGraphConflicts,
    ReflectMemory,
    ResolveGraphConflict,
    RunDiagnostics,
    StoreEvent,
    SyncMemory,
)
from notegrove.api.cortex.call import Declined, ToolCall
from notegrove.api.cortex.reading import Data, timestamp
from notegrove.contract.base import describe_problems
from notegrove.contract.characters import is_blank
from notegrove.contract.curation import ConflictListing, Decision, FactConflict
from notegrove.contract.errors import Conflict, NotFound
from notegrove.contract.notes import NewNote, NewRelation
from notegrove.domain.signatures import matching_stage


async def store_event(call: ToolCall, arguments: StoreEvent) -> Data:
    if is_blank(arguments.summary):
        raise Declined(error="empty_summary")
    relations = [(sent, _relation(sent)) for sent in arguments.relations]
    entities = [{"name": entity} if isinstance(entity, str) else entity for entity in arguments.entities]
    types = {
        str(entity.get("name") or entity.get("id") or "").strip(): entity.get("type") for entity in entities
    }
    note = NewNote.model_validate(
        {
            "content": arguments.summary,
            "type": arguments.event_type,
            "outcome": arguments.outcome or arguments.result,
            "context": " ".join(filter(None, (arguments.cause, arguments.process))) or None,
            "entities": [
                {"name": name, "type": kind or None}
                for name, kind in (types | arguments.entity_types).items()
                if name
            ],
            "relations": [relation for _, relation in relations if isinstance(relation, NewRelation)],
        }
    )
    [result] = (await call.memory.add_many([note])).results
    if result.error or result.id is None:
        raise Declined(error=result.error and result.error.message)
    if result.status == "duplicate":
        original = await call.memory.get(result.id)
        raise Declined(
            error=f"duplicate_{matching_stage(note.content, original.content)}", data={"event_id": result.id}
        )
    told = result.model_dump(mode="json", include={"rejected_relations", "conflicts", "warnings"})
    told["rejected_relations"] += [
        {"relation": sent, "reason": why} for sent, why in relations if isinstance(why, str)
    ]
    return {"event_id": result.id, **{name: entries for name, entries in told.items() if entries}}


def _relation(sent: str | dict[str, Any]) -> NewRelation | str:
    """The relation, or what is wrong with it."""
    if isinstance(sent, str):
        if sent.count("|") != 2:
            return 'expected "source|type|target"'
        sent = dict(zip(("source", "type", "target"), sent.split("|"), strict=True))
    try:
        ends = {name: sent[name] for name in ("source", "target", "valid_to") if name in sent}
        return NewRelation(type=sent.get("type") or "related_to", **ends)
    except ValidationError as error:
        return describe_problems(error.errors())


async def delete_memory(call: ToolCall, arguments: DeleteMemory) -> Data:
    try:
        receipt = await call.memory.forget(arguments.memory_id)
    except NotFound:
        raise Declined(data={"removed": 0}) from None
    return {"removed": receipt.notes}


async def reflect_memory(call: ToolCall, arguments: ReflectMemory) -> Data:
    reflected = await call.memory.reflect()
    message = "Reflection completed" if reflected.finished else "Reflection goes on in the background"
    return {"status": "ok", "message": message, "reflected_count": reflected.rules}


async def sync_memory(call: ToolCall, arguments: SyncMemory) -> Data:
    report = await call.admin.sync()
    return {
        "imported": report.stored,
        "skipped": report.skipped,
        "filesProcessed": report.sources_read,
        "summaryImported": report.markdown_stored,
        "summarySkipped": report.markdown_skipped,
        **({"maskedSecrets": report.masked_secrets} if report.masked_secrets else {}),
        **({"problems": report.problems} if report.problems else {}),
    }


async def diagnostics(call: ToolCall, arguments: RunDiagnostics) -> Data:
    return (await call.memory.diagnostics()).model_dump()


async def list_graph_conflicts(call: ToolCall, arguments: ListGraphConflicts) -> Data:
    limit = min(arguments.limit, 500) if arguments.limit > 0 else 50
    listing = ConflictListing(status=arguments.status, limit=limit)
    found = (await call.memory.conflicts(listing)).conflicts
    return {"status": arguments.status, "count": len(found), "items": list(map(_conflict_item, found))}


def _conflict_item(conflict: FactConflict) -> Data:
    candidate, existing = conflict.candidate, conflict.existing
    kind = (
        f"{existing.type}<->{candidate.type}"
        if existing and existing.type != candidate.type
        else candidate.type
    )
    decided = {"action": conflict.status.removesuffix("ed"), "resolved_at": timestamp(conflict.updated_at)}
    return {
        "conflict_id": conflict.id,
        "status": conflict.status,
        "created_at": timestamp(conflict.recorded_at),
        "updated_at": timestamp(conflict.updated_at),
        "source_event_id": candidate.note_id,
        "session_id": "",
        "conflict_reason": f"current_state_relation_conflict:{kind}",
        "conflict_types": [kind],
        "existing_relation_keys": [f"{existing.source}|{existing.type}|{existing.target}".lower()]
        if existing
        else [],
        "candidate_relations": [candidate.model_dump(include={"source", "type", "target"})],
        **({} if conflict.status == "pending" else {"resolution": decided}),
    }


async def resolve_graph_conflict(call: ToolCall, arguments: ResolveGraphConflict) -> Data:
    decision = Decision(action=arguments.action)
    try:
        conflict = await call.memory.decide(arguments.conflict_id, decision, final=True)
    except NotFound:
        raise Declined(error="conflict_not_found") from None
    except Conflict as error:
        raise Declined(error=f"conflict_already_{str(error).split()[-1]}") from None
    applied = {"applied_record_id": conflict.candidate.note_id} if arguments.action == "accept" else {}
    return {"conflict_id": conflict.id, "action": arguments.action, **applied}
