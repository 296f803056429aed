"""The tools that read."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Any

from notegrove.api.cortex.arguments import GetAutoContext, GetHotContext, QueryGraph, SearchMemory
from notegrove.api.cortex.call import ToolCall
from notegrove.contract import limits
from notegrove.contract.characters import is_blank
from notegrove.contract.curation import NoteListing
from notegrove.contract.graph import GraphQuery
from notegrove.contract.ids import new_id
from notegrove.contract.notes import Note
from notegrove.contract.search import Filters, SearchRequest
from notegrove.domain.findings import Finding, Findings, Fused
from notegrove.domain.policies import RULES_FILE
from notegrove.domain.ranking import WEIGHTS
from notegrove.domain.records import StoredNote
from notegrove.language.text import count_tokens, cut_to_tokens

Data = dict[str, Any]

SOURCES = {"rule": RULES_FILE, "message": "sessions_active", "event": "sessions_archive"}
HOT_TOKENS, HOT_ITEM_TOKENS = 2_000, 200
AUTO_QUERY_CHARACTERS = 1_000
# Each list of a fused hit, with the event types that fill it and the two fields of its items.
_FUSED_LISTS = {
    "fused_decisions": (("decision",), "decision", "rationale"),
    "fused_fixes": (("fix",), "fix", "issue"),
    "fused_preferences": (("preference",), "preference", "subject"),
    "fused_risks": (("risk",), "risk", "mitigation"),
    "fused_action_items": (("action_item", "follow_up"), "item", "status"),
}


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


async def search_memory(
    call: ToolCall, arguments: SearchMemory, filters: Filters | None = None
) -> list[Data]:
    if is_blank(arguments.query):
        return []
    top_k = min(arguments.top_k, limits.TOP_K) if arguments.top_k > 0 else 3
    request = SearchRequest(
        query=arguments.query, top_k=top_k, filters=filters, track_hits=arguments.track_hits
    )
    found = await call.memory.find(request, arguments.fusion_mode)
    hits = [_hit(finding, found) for finding in found.hits]
    return [_fused_hit(found.fused, found.now), *hits] if found.fused else hits


def _hit(finding: Finding, found: Findings) -> Data:
    note, scored = finding.note, finding.scored
    # Only an imported memory has a quality. The others get Cortex's default.
    quality = note.metadata.get("quality_score")
    quality = quality if isinstance(quality, int | float) else 0.5
    return {
        "id": note.id,
        "text": scored.candidate.content,
        "source": SOURCES[note.layer],
        "event_type": note.type or "",
        "quality_score": quality,
        "timestamp": timestamp(note.time),
        "score": round(scored.score, 4),
        "reason_tags": [
            "vector_hit" if finding.by_meaning else "lexical_hit" if scored.coverage else "graph_hit",
            "recent" if found.now - note.time < timedelta(1) else "historical",
            "high_quality" if quality >= 0.7 else "normal_quality",
            f"decay:{scored.signals['freshness'] / WEIGHTS['freshness']:.3f}",
            f"source:{SOURCES[note.layer]}",
            *(["outdated"] if "outdated" in scored.signals else []),
            *(f"degraded:{stage}" for stage in found.degraded),
        ],
    }


def _fused_hit(fused: Fused, now: datetime) -> Data:
    """Only the answer is the model's. The lists are made from the notes that it cites."""
    evidence = sorted(fused.evidence, key=lambda note: note.time)

    def item(note: StoredNote, field: str, **more: str) -> Data:
        return {field: cut_to_tokens(note.content, HOT_ITEM_TOKENS), **more, "evidence_ids": [note.id]}

    names = {mention.name: mention.type or "" for note in evidence for mention in note.entities}
    return {
        "id": f"fusion_{new_id()}",
        "text": fused.answer,
        "source": "llm_fusion",
        "event_type": "fusion",
        "quality_score": fused.confidence,
        "timestamp": timestamp(now),
        "score": round(fused.score, 4),
        "reason_tags": [
            "llm_fused_authoritative" if fused.authoritative else "llm_fused",
            f"evidence:{len(evidence)}",
        ],
        "fused_coverage_note": "",
        "fused_evidence_ids": [note.id for note in fused.evidence],
        "fused_entities": [{"name": name, "role": role} for name, role in names.items()],
        "fused_conflicts": [],
        "fused_facts": [item(note, "text") for note in evidence],
        "fused_timeline": [item(note, "event", when=timestamp(note.time)) for note in evidence],
        **{
            name: [
                item(note, field, **{other: note.context or note.outcome or ""})
                for note in evidence
                if note.type in types
            ]
            for name, (types, field, other) in _FUSED_LISTS.items()
        },
    }


async def graph(call: ToolCall, arguments: QueryGraph) -> Data:
    max_depth = min(max(arguments.max_depth, 2), 4)
    asked = {
        "rel": arguments.rel.strip() or None,
        "path_to": arguments.path_to.strip() or None,
        "dir": arguments.dir,
    }
    query = GraphQuery.model_validate({"entity": arguments.entity, "max_depth": max_depth, **asked})
    reply = await call.memory.graph(query)
    edges, path = (
        [edge.model_dump(include={"source", "target", "type"}) for edge in found]
        for found in (reply.edges, reply.path)
    )
    return {
        **arguments.model_dump(),
        "max_depth": max_depth,
        "nodes": [{"id": node.name, "type": "entity"} for node in reply.nodes],
        "edges": edges,
        "path": path,
        "relation_type_distribution": [
            {"type": name, "count": count}
            for name, count in Counter(edge.type for edge in reply.edges).most_common()
        ],
        **reply.model_dump(include={"truncated", "suggestions"}, exclude_defaults=True),
    }


async def _latest(call: ToolCall, **listing: Any) -> list[Note]:
    return (await call.memory.list_notes(NoteListing(**listing))).notes


async def hot_context(call: ToolCall, arguments: GetHotContext) -> list[Data]:
    """Rules take up to a third, then come the two latest troubles, then the latest events."""
    limit = min(arguments.limit, limits.TOP_K) if arguments.limit > 0 else 20
    rules = await call.memory.newest_rules(limits.TOP_K)
    rules.sort(key=lambda rule: (not rule.pinned, -rule.hits))
    events = await _latest(call, limit=limits.TOP_K, layer="event")
    troubles = [event for event in events if event.type in ("issue", "fix")][:2]
    items: dict[str, Data] = {}
    room = HOT_TOKENS
    for note in (*rules[: max(1, limit // 3)], *troubles, *events):
        text = cut_to_tokens(note.content, HOT_ITEM_TOKENS)
        if note.id not in items and len(items) < limit and (cost := count_tokens(text)) <= room:
            items[note.id] = {"id": note.id, "text": text, "source": SOURCES[note.layer]}
            room -= cost
    return list(items.values())


async def auto_context(call: ToolCall, arguments: GetAutoContext) -> Data:
    data: Data = {}
    turns = await _latest(call, limit=20, layer="message", session=call.session)
    turns.sort(key=lambda turn: (turn.time, turn.recorded_at), reverse=True)
    if latest := next((turn for turn in turns if turn.role == "user"), None):
        search = SearchMemory(
            query=latest.content[:AUTO_QUERY_CHARACTERS], top_k=4, fusion_mode="off", track_hits=False
        )
        hits = await search_memory(call, search, Filters(exclude_session=latest.session))
        if results := [hit for hit in hits if hit["id"] != latest.id][:3]:
            data["auto_search"] = {"query": search.query, "results": results, "age_seconds": 0}
    if arguments.include_hot and (hot := await hot_context(call, GetHotContext())):
        data["hot_context"] = hot
    return data or {
        "message": "Nothing in memory bears on this yet.",
        "suggestion": "Try search_memory with a query.",
    }
