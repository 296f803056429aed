"""Search: read the query, fetch candidates, follow the graph from the best, and rank them."""

import asyncio
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pydantic_core import to_json

from notegrove.contract import limits
from notegrove.contract.errors import ModelRefused, ModelUnavailable
from notegrove.contract.search import Hit, Query, SearchReply, SearchRequest
from notegrove.domain.candidates import Lead, Scored
from notegrove.domain.changes import follow_changes, link_leads, replacement_leads
from notegrove.domain.following import OUTDATED, Plan, fact_leads, make_plan, needed_relations
from notegrove.domain.intent import UNKNOWN_INTENT
from notegrove.domain.lines import caveat
from notegrove.domain.merging import merged
from notegrove.domain.question import Question
from notegrove.domain.ranking import Ranking
from notegrove.domain.recency import CONTENDERS, lift_newer_twins
from notegrove.domain.records import StoredNote
from notegrove.domain.selection import Selection
from notegrove.domain.sequels import PossibleChange, possible_change
from notegrove.domain.speakers import USER
from notegrove.graph.following import facts_around, follow
from notegrove.graph.found import Found
from notegrove.graph.notes import get_many, in_light_groups
from notegrove.graph.search import Lookup
from notegrove.language.reading import Reading, read_query
from notegrove.language.text import name_key
from notegrove.providers.embedder import Vector, required, unit_vector
from notegrove.recall.explaining import explain
from notegrove.recall.rerank import POOL, rerank
from notegrove.recall.user import namespace_user
from notegrove.runtime import metrics
from notegrove.runtime.tenant import Tenant

Result = TypeVar("Result")

# When the parts of a few long notes have taken every place, the indexes are asked once more for this many.
CROWDING_PARTS, CROWDED_FETCH = 15, 400
LIGHT_QUERY_CHARACTERS, LIGHT_HITS = 2_000, 60


@dataclass
class Recall:
    """Of one namespace."""

    tenant: Tenant
    query: Query
    ranked: list[Scored]
    found: Found
    question: Question
    degraded: list[str]
    leads: list[Lead] = field(default_factory=list)
    change: PossibleChange | None = None
    named: list[str] = field(default_factory=list)
    """The keys of the entities that the query may name."""

    async def notes(self, ids: Sequence[str]) -> dict[str, StoredNote]:
        """Only large notes cost further queries, and those past what a page holds are left out."""
        tenant, found = self.tenant, self.found.on_cards(ids)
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


async def search(tenants: Sequence[Tenant], request: SearchRequest) -> SearchReply:
    started = time.perf_counter()
    recalls = await recall([(tenant, request) for tenant in tenants], request.top_k)
    best = merged([recalled.ranked for recalled in recalls])[: request.top_k]
    hits: dict[int, Hit] = {}
    for recalled in recalls:
        own = {
            at: scored
            for at, scored in enumerate(best)
            if scored.candidate.namespace == recalled.tenant.namespace
        }
        notes = await recalled.notes([scored.candidate.note_id for scored in own.values()])
        count_hits(recalled.tenant, request, notes)
        hits |= {
            at: _hit(note, scored, recalled.found, request.explain)
            for at, scored in own.items()
            if (note := notes.get(scored.candidate.note_id))
        }
    milliseconds = round(1000 * (time.perf_counter() - started), 2)
    return SearchReply(
        hits=[hits[at] for at in sorted(hits)], degraded=skipped_stages(recalls), timing_ms=milliseconds
    )


async def warm_up(tenant: Tenant) -> None:
    """Neo4j takes a second or more to plan each query, and all together take longer than a hook or an adapter waits."""
    lookup, now = _lookup(tenant, Query(query="warm up"), limit=1), tenant.engine.clock()
    question = Question(read_query("warm up", now.date()), UNKNOWN_INTENT, {}, now)
    found = Found(tenant.namespace, lookup.embedder.scale, lookup.selection)
    vector = required(unit_vector([1.0] * lookup.embedder.dimensions))
    # An empty namespace has no hit to follow.
    nowhere = Plan([], [], {}, {}, ended_too=False, outdated=[""], one_at_a_time=[])
    await asyncio.gather(
        lookup.by_words(question.reading),
        lookup.by_meaning(found, vector, question),
        follow(tenant.reader, lookup.embedder.slot, vector, nowhere, found),
        facts_around(tenant.reader, [], lookup.selection, read=0),
    )


def skipped_stages(recalls: Sequence[Recall]) -> list[str]:
    return list(dict.fromkeys(stage for recalled in recalls for stage in recalled.degraded))


async def recall(asked: Sequence[tuple[Tenant, Query]], limit: int) -> list[Recall]:
    """They differ only in namespace and filters, so the query is read and embedded once."""
    first, query = asked[0]
    engine = first.engine
    large = len(query.query) > LIGHT_QUERY_CHARACTERS or limit * len(asked) > LIGHT_HITS
    reranks_here = query.mode == "deep" and engine.reranker is not None and not engine.reranker.hosted
    if not large:
        engine.traffic.note_search()
    async with (
        engine.traffic.heavy_read(large or reranks_here),
        engine.traffic.giving_way() if large else nullcontext(),
    ):
        now = query.now or query.as_of or engine.clock()
        lookups = [_lookup(*each, limit) for each in asked]

        async def by_words() -> tuple[Reading, list[Found]]:
            reading = await _aside(large, lambda: read_query(query.query, now.date()))
            return reading, [await lookup.by_words(reading) for lookup in lookups]

        vector, (reading, worded) = await asyncio.gather(_embedded(first, query), by_words())
        intent = first.space.intent_of(reading, vector)
        question = Question(reading, intent, needed_relations(reading, intent, first.schema), now)
        return [
            await _recall(
                *each, question, vector, await _completed(lookup, found, vector, question), limit, large
            )
            for each, lookup, found in zip(asked, lookups, worded, strict=True)
        ]


def _lookup(tenant: Tenant, query: Query, limit: int) -> Lookup:
    selection = Selection.of(query.filters, query.as_of, tenant.engine.clock(), tenant.schema)
    return Lookup(tenant.reader, tenant.space.record, selection, limit, query.explain)


async def _embedded(tenant: Tenant, query: Query) -> Vector | None:
    try:
        return await tenant.space.embed_query(query.query)
    except (ModelUnavailable, ModelRefused):
        return None


async def _completed(lookup: Lookup, found: Found, vector: Vector | None, question: Question) -> Found:
    if vector is not None:
        await lookup.by_meaning(found, vector, question)
    is_crowded = len(found.parts) >= CROWDING_PARTS and sum(found.eligible.values()) < lookup.wanted
    if is_crowded and lookup.wanted < CROWDED_FETCH:
        wider = replace(lookup, wanted=CROWDED_FETCH)
        return await _completed(wider, await wider.by_words(question.reading), vector, question)
    return found


async def _recall(
    tenant: Tenant,
    query: Query,
    question: Question,
    vector: Vector | None,
    found: Found,
    limit: int,
    large: bool,
) -> Recall:
    engine, reading = tenant.engine, question.reading
    degraded, deep = ["embedding"] * (vector is None), query.mode == "deep"
    recalled = Recall(tenant, query, [], found, question, degraded)
    if found.notes:
        await _rank(tenant, recalled, vector, max(limit, POOL if deep else CONTENDERS), large)
    ranked = recalled.ranked
    if deep:
        reranked = await rerank(engine, query.query, ranked, found.candidates)
        if reranked is None:
            degraded.append("rerank")
        ranked = reranked or ranked
    for stage in degraded:
        metrics.DEGRADED.labels(stage).inc()
    ranked = follow_changes(ranked, [lead for lead in recalled.leads if lead.kind == "change"], question)
    ranked = [scored for scored in ranked if found.eligible[scored.candidate.note_id]]
    recalled.ranked = (lift_newer_twins(ranked, reading) if engine.decay.enabled else ranked)[:limit]
    return recalled


async def _rank(tenant: Tenant, recalled: Recall, vector: Vector | None, limit: int, large: bool) -> None:
    """Ranks what the indexes found, follows the graph from the best of that, and ranks again."""
    found, question, decay = recalled.found, recalled.question, tenant.engine.decay
    ranking = await _aside(large, lambda: Ranking(found.candidates, question, decay))
    superseded = {note.note_id for note in found.notes.values() if note.superseded}
    user = await _user(tenant, found, question, names_speaker=bool(ranking.speakers))
    best = ranking.best(found.eligible, OUTDATED, superseded)
    plan = make_plan(best, ranking.matches, question, user, tenant.schema, tenant.engine.chat is not None)
    followed = await follow(tenant.reader, tenant.space.record.slot, vector, plan, found)
    facts = list(fact_leads(followed.chains, plan, question, found.selection.facts_at))
    changes = [
        *replacement_leads(followed.replacements, question),
        *link_leads(followed.bridges, found.notes),
    ]
    if old := next((each.candidate for each in best if each.candidate.is_own_word), None):
        recalled.change = possible_change(old, found.candidates, facts, question)
        changes += recalled.change.leads() if recalled.change else []
    leads = [*followed.bridges, *facts, *changes]
    if followed.bridges or facts or followed.replacements:
        await _aside(large, lambda: ranking.update(found.candidates, leads))
    changed = {note_id for lead in changes for note_id in (lead.note_id, lead.origin or "")}
    recalled.ranked, recalled.leads = ranking.best(found.eligible, limit, changed), leads
    recalled.named = [key for key in plan.roots if key != user or key in question.reading.names]


async def _user(tenant: Tenant, found: Found, question: Question, names_speaker: bool) -> str | None:
    """The key of whoever asks, if the query may need their facts. Where only one person speaks, no query is needed."""
    if not question.follows_facts or (names_speaker and not question.reading.is_first_person):
        return None
    people = {
        note.speaker or USER for note in found.notes.values() if note.role == "user" and not note.made_by
    }
    if len(people) == 1 and people != {USER} and not found.selection.is_filtered:
        return name_key(people.pop())
    user = await namespace_user(tenant.reader) if any(note.stated for note in found.notes.values()) else None
    return user.key if user else USER


async def _aside(large: bool, work: Callable[[], Result]) -> Result:
    """A thread costs more than it saves for all but large work."""
    return await asyncio.to_thread(work) if large else work()


def count_hits(tenant: Tenant, query: Query, note_ids: Iterable[str]) -> None:
    if query.track_hits and (hit := list(note_ids)):
        tenant.engine.unsaved_hits[tenant.namespace].update(hit)


def _hit(note: StoredNote, scored: Scored, found: Found, explains: bool) -> Hit:
    candidate = scored.candidate
    return Hit(
        **note.public_fields(),
        namespace=candidate.namespace,
        score=round(scored.score, 4),
        excerpt=candidate.content if candidate.span else None,
        outdated=caveat(candidate),
        explain=explain(scored, found) if explains else None,
    )
