"""Search: read the query, fetch candidates in one round trip, rank them."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from pydantic_core import to_json

from notegrove.contract import limits
from notegrove.contract.errors import ModelRefused, ModelUnavailable
from notegrove.contract.search import Explanation, Hit, Query, SearchReply, SearchRequest, Via
from notegrove.domain.ranking import Scored, rank
from notegrove.domain.recency import CONTENDERS, lift_newer_twins
from notegrove.domain.records import StoredNote
from notegrove.domain.selection import Selection
from notegrove.graph.notes import get_many, in_light_groups
from notegrove.graph.search import Found, candidates
from notegrove.language.reading import Reading, read_query
from notegrove.recall.rerank import POOL, rerank
from notegrove.runtime import metrics
from notegrove.runtime.tenant import Tenant

# When the parts of a few long notes have taken every place, the indexes are asked once more for this many.
CROWDED_FETCH = 400
LIGHT_QUERY_CHARACTERS, LIGHT_HITS = 2_000, 50


@dataclass
class Recall:
    ranked: list[Scored]
    found: Found
    reading: Reading
    now: datetime
    degraded: list[str]

    async def notes(self, tenant: Tenant, ids: Sequence[str]) -> dict[str, StoredNote]:
        """Only large notes cost further queries, and those past what a page holds are left out."""
        found = self.found.on_cards(ids)
        if large := [note_id for note_id in ids if note_id not in found]:
            groups = await in_light_groups(tenant.reader, large) if len(large) > 1 else [large]
            async with tenant.engine.traffic.heavy_read(len(groups) > 1):
                for group in groups:
                    if sum(map(_size, found.values())) > limits.PAGE_CHARACTERS:
                        self.degraded.append("size")
                        break
                    found |= await get_many(tenant.reader, group)
        return found


def _size(note: StoredNote) -> int:
    return len(note.content) + (len(to_json(note.metadata)) if note.metadata else 0)


async def search(tenant: Tenant, request: SearchRequest) -> SearchReply:
    started = time.perf_counter()
    recalled = await recall(tenant, request, request.top_k)
    notes = await recalled.notes(tenant, [scored.candidate.note_id for scored in recalled.ranked])
    hits = [
        _hit(note, scored, recalled.found, request.explain)
        for scored in recalled.ranked
        if (note := notes.get(scored.candidate.note_id))
    ]
    count_hits(tenant, request, (hit.id for hit in hits))
    return SearchReply(
        hits=hits, degraded=recalled.degraded, timing_ms=round(1000 * (time.perf_counter() - started), 2)
    )


async def recall(tenant: Tenant, query: Query, limit: int) -> Recall:
    engine = tenant.engine
    large = len(query.query) > LIGHT_QUERY_CHARACTERS or limit > LIGHT_HITS
    reranks_here = query.mode == "deep" and engine.reranker is not None and not engine.reranker.hosted
    if not large:
        engine.traffic.note_search()
    async with (
        engine.traffic.heavy_read(large or reranks_here),
        engine.traffic.giving_way() if large else nullcontext(),
    ):
        return await _recall(tenant, query, limit, large)


async def _recall(tenant: Tenant, query: Query, limit: int, large: bool) -> Recall:
    selection = Selection.of(query.filters, query.as_of, tenant.engine.clock(), tenant.schema)
    now = query.now or query.as_of or tenant.engine.clock()
    read = partial(read_query, query.query, now.date())
    reading = await asyncio.to_thread(read) if large else read()
    space = tenant.space
    degraded, deep = [], query.mode == "deep"
    try:
        vector = await space.embed_query(query.query)
    except (ModelUnavailable, ModelRefused):
        vector = None
        degraded.append("embedding")
    reader = tenant.reader
    fetch = partial(candidates, reader, space.record, vector, reading, selection, explain=query.explain)
    found = await fetch(limit)
    if found.crowded and sum(found.eligible.values()) < limit:
        found = await fetch(CROWDED_FETCH)
    order = partial(
        rank,
        found.candidates,
        reading,
        tenant.engine.decay,
        now,
        found.eligible,
        max(limit, POOL if deep else CONTENDERS),
    )
    ranked = await asyncio.to_thread(order) if large else order()
    if deep:
        reranked = await rerank(tenant.engine, query.query, ranked, found.candidates)
        if reranked is None:
            degraded.append("rerank")
        ranked = reranked or ranked
    for stage in degraded:
        metrics.DEGRADED.labels(stage).inc()
    if tenant.engine.decay.enabled:
        ranked = lift_newer_twins(ranked, reading)
    return Recall(ranked[:limit], found, reading, now, degraded)


def count_hits(tenant: Tenant, query: Query, note_ids: Iterable[str]) -> None:
    if query.track_hits and (hit := list(note_ids)):
        tenant.engine.unsaved_hits[tenant.namespace].update(hit)


def _hit(note: StoredNote, scored: Scored, found: Found, explain: bool) -> Hit:
    candidate = scored.candidate
    return Hit(
        **note.public_fields(),
        score=round(scored.score, 4),
        excerpt=candidate.content if candidate.span else None,
        explain=_explanation(scored, found) if explain else None,
    )


def _explanation(scored: Scored, found: Found) -> Explanation:
    note_id = scored.candidate.note_id
    indexes = {"meaning": found.by_meaning, "words": found.by_words}
    found_by = [name for name, note_ids in indexes.items() if note_id in note_ids]
    found_by += ["id"] * bool(scored.signals["id"])
    via = _edge_to(scored, found)
    signals = {name: round(value, 4) for name, value in scored.signals.items() if value}
    return Explanation(signals=signals, found_by=found_by + ["graph"] * bool(via), via=via)


def _edge_to(scored: Scored, found: Found) -> Via | None:
    """The edge from a directly found note that brought this one in, or spoke for it."""
    turn = scored.candidate
    direct = {*found.by_meaning, *found.by_words}
    before_or_after = [
        other
        for other in found.candidates
        if turn.position
        and other.position
        and other.session == turn.session
        and other.note_id in direct
        and turn.position - other.position in (-1, 1, 2)
        and (turn.note_id not in direct or other.similarity > turn.similarity)
    ]
    if before_or_after:
        return Via(edge="NEXT", note_id=max(before_or_after, key=lambda other: other.similarity).note_id)
    edge = found.edges.get(turn.note_id)
    return edge and Via(edge=edge[0], note_id=edge[1], entity=edge[2])
