"""The tools that read."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Any

from notegrove.api.cortex.arguments import GetAutoContext, GetHotContext, QueryGraph, SearchMemory
from notegrove.api.cortex.call import ToolCall
from notegrove.contract import limits
from notegrove.contract.characters import is_blank
from notegrove.contract.graph import GraphQuery
from notegrove.contract.ids import new_id
from notegrove.contract.search import Filters, Query
from notegrove.domain.ranking import WEIGHTS, Scored
from notegrove.domain.records import StoredNote
from notegrove.domain.selection import Selection
from notegrove.graph import notes, reflection
from notegrove.ingest.rules_file import FILE_NAME
from notegrove.language.text import count_tokens, cut_to_tokens
from notegrove.recall.context import relevant
from notegrove.recall.fusion import Fused, fuse
from notegrove.recall.paths import query_graph
from notegrove.recall.search import Recall, count_hits, recall

Data = dict[str, Any]

SOURCES = {"rule": FILE_NAME, "message": "sessions_active", "event": "sessions_archive"}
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
    engine, fusion = call.engine, call.engine.policies.read_fusion
    top_k = min(arguments.top_k, limits.TOP_K) if arguments.top_k > 0 else 3
    mode = arguments.fusion_mode
    if mode == "auto":
        mode = "off" if not fusion.enabled else "authoritative" if fusion.authoritative else "candidates"
    pool = min(max(fusion.max_candidates, 4), 20) if engine.chat and mode != "off" else 0
    query = Query(
        namespace=call.namespace,
        query=arguments.query,
        # Cortex reranks whenever an endpoint for that is configured.
        mode="deep" if engine.reranker and engine.reranker.hosted else "fast",
        filters=filters,
        track_hits=arguments.track_hits,
        explain=True,
    )
    recalled = await recall(engine, query, max(top_k, pool))
    kept = {hit.note_id for hit in relevant(recalled)}
    ranked = [scored for scored in recalled.ranked if scored.candidate.note_id in kept]
    fused = None
    if pool and len(ranked) > 1:
        fused = await fuse(
            engine, call.namespace, query.query, [scored.candidate for scored in ranked[:pool]]
        )
        recalled.degraded += [] if fused else ["fusion"]
    hits = [_hit(scored, recalled) for scored in ranked[:top_k]]
    if fused and mode == "authoritative":
        count_hits(engine, query, fused.evidence_ids)
        return [_fused_hit(fused, recalled, "llm_fused_authoritative")]
    hits = hits[: top_k - bool(fused)]
    count_hits(engine, query, (hit["id"] for hit in hits))
    return [_fused_hit(fused, recalled, "llm_fused"), *hits] if fused else hits


def _hit(scored: Scored, recalled: Recall) -> Data:
    note = recalled.found.note(scored.candidate.note_id)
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
            "vector_hit"
            if note.id in recalled.found.by_meaning
            else "lexical_hit"
            if scored.coverage
            else "graph_hit",
            "recent" if recalled.now - note.time < timedelta(1) else "historical",
            "high_quality" if quality >= 0.7 else "normal_quality",
            f"decay:{scored.signals['freshness'] / WEIGHTS['freshness']:.3f}",
            f"source:{SOURCES[note.layer]}",
            *(["outdated"] if scored.signals["outdated"] else []),
            *(f"degraded:{stage}" for stage in recalled.degraded),
        ],
    }


def _fused_hit(fused: Fused, recalled: Recall, tag: str) -> Data:
    """Only the answer is the model's. The lists are made from the notes that it cites."""
    evidence = sorted(map(recalled.found.note, fused.evidence_ids), key=lambda note: note.time)

    def item(note: StoredNote, field: str, **more: str) -> Data:
        return {field: cut_to_tokens(note.content, HOT_ITEM_TOKENS), **more, "evidence_ids": [note.id]}

    names = {mention.name: mention.type or "" for note in evidence for mention in note.entities}
    return {
        "id": f"fusion_{new_id()}",
        "text": fused.answer,
        "source": "llm_fusion",
        "event_type": "fusion",
        "quality_score": fused.confidence,
        "timestamp": timestamp(recalled.now),
        "score": round(recalled.ranked[0].score + 1, 4),
        "reason_tags": [tag, f"evidence:{len(evidence)}"],
        "fused_coverage_note": "",
        "fused_evidence_ids": fused.evidence_ids,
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
    query = GraphQuery.model_validate(
        {"namespace": call.namespace, "entity": arguments.entity, "max_depth": max_depth, **asked}
    )
    reply = await query_graph(call.engine, query)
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


async def _latest(call: ToolCall, limit: int, **filters: Any) -> list[StoredNote]:
    selection = Selection.of(Filters(**filters), None, call.engine.clock(), call.engine.schema)
    return await notes.page(call.engine.database.reader(call.namespace), selection, None, limit)


async def hot_context(call: ToolCall, arguments: GetHotContext) -> list[Data]:
    """Rules take up to a third, then come the two latest troubles, then the latest events."""
    limit = min(arguments.limit, limits.TOP_K) if arguments.limit > 0 else 20
    rules = await reflection.newest(call.engine.database.reader(call.namespace), "rule", limits.TOP_K)
    rules.sort(key=lambda rule: (not rule.pinned, -rule.hits))
    events = await _latest(call, limits.TOP_K, layer="event")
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
    turns = await _latest(call, 20, layer="message", session=call.session)
    turns.sort(key=lambda turn: (turn.time, turn.sequence), reverse=True)
    if latest := next((turn for turn in turns if turn.speaker != "assistant"), None):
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
