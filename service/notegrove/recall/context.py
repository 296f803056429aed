"""Packs the relevant hits and facts into a token budget, ready for a prompt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from notegrove.contract.graph import Edge
from notegrove.contract.search import Citation, Context, ContextRequest
from notegrove.domain.candidates import Candidate, Scored
from notegrove.domain.lines import excerpt, fact_line, note_line
from notegrove.domain.merging import merged
from notegrove.domain.question import Question
from notegrove.domain.recalled import defused, frame
from notegrove.domain.relevance import relevant
from notegrove.language.text import count_tokens
from notegrove.recall.facts import facts_for
from notegrove.recall.search import count_hits, recall, skipped_stages
from notegrove.recall.sight import out_of_sight
from notegrove.runtime.tenant import Tenant

SHORTEST_USEFUL_LINE = 12
SUPPLIED_FACT_SHARE = 0.4
# Of a note that is longer than this, only the sentences that matter are quoted. Further hits get as much as
# the best if there is room left.
BEST_HITS, BEST_TOKENS, FURTHER_TOKENS = 2, 80, 40


@dataclass
class Packed:
    facts: dict[str, Edge]
    """By line."""
    notes: list[tuple[Candidate, str]]
    """Each with its line."""
    degraded: list[str]


async def build_context(tenants: Sequence[Tenant], request: ContextRequest) -> Context:
    packed = await gather(tenants, request, request.max_tokens - count_tokens(frame([])))
    lines = [*packed.facts, *(line for _, line in packed.notes)]
    text = frame(lines) if lines else ""
    return Context(
        text=text,
        tokens=count_tokens(text),
        note_ids=[hit.note_id for hit, _ in packed.notes],
        notes=[
            Citation(id=hit.note_id, namespace=hit.namespace, source=hit.source or None, line=defused(line))
            for hit, line in packed.notes
        ],
        facts=list(packed.facts.values()),
        degraded=packed.degraded,
    )


async def gather(tenants: Sequence[Tenant], request: ContextRequest, room: int) -> Packed:
    asked = [(tenant, part) for tenant in tenants for part in await out_of_sight(tenant, request)]
    recalls = await recall(asked, request.top_k)
    chosen = [relevant(recalled.ranked, recalled.question) for recalled in recalls]
    by_namespace = [await facts_for(*pair) for pair in zip(recalls, chosen, strict=True)]
    # In turns, so that no namespace takes all the room.
    edges = [edge for rank in zip_longest(*by_namespace) for edge in rank if edge]
    hits = merged(chosen)[: request.top_k]
    supplied = [edge for edge in edges if not edge.quote]
    facts = _fitting(supplied, "", int(room * SUPPLIED_FACT_SHARE) if hits else room)
    notes = pack(hits, recalls[0].question, room - _cost(facts))
    lines = [line for _, line in notes]
    # No read fact hides a note.
    read = [edge for edge in edges if edge.quote]
    facts |= _fitting(read, "\n".join(lines), room - _cost([*facts, *lines]))
    for tenant in tenants:
        count_hits(tenant, request, (hit.note_id for hit, _ in notes if hit.namespace == tenant.namespace))
    return Packed(facts, notes, skipped_stages(recalls))


def _cost(lines: Iterable[str]) -> int:
    return sum(count_tokens(line) + 1 for line in lines)


def _fitting(edges: list[Edge], shown: str, room: int) -> dict[str, Edge]:
    facts = {}
    for edge in edges:
        line = fact_line(edge, shown)
        if line not in facts and (room := room - _cost([line])) < 0:
            break
        facts[line] = edge
    return facts


def pack(hits: list[Scored], question: Question, room: int) -> list[tuple[Candidate, str]]:
    """A line for each hit that fits. The best hit is cut rather than dropped."""
    lines: dict[int, str] = {}
    shortened: dict[int, int] = {}
    for rank, scored in enumerate(hits):
        hit = scored.candidate
        text = excerpt(hit, question, BEST_TOKENS if rank < BEST_HITS else FURTHER_TOKENS)
        line = note_line(hit, text, room - 1 if not lines and room > SHORTEST_USEFUL_LINE else None)
        if (cost := count_tokens(line) + 1) <= room:
            lines[rank] = line
            room -= cost
            if rank >= BEST_HITS and text != hit.content:
                shortened[rank] = cost
    for rank, cost in shortened.items():
        fuller = note_line(hit := hits[rank].candidate, excerpt(hit, question, BEST_TOKENS))
        if (more := count_tokens(fuller) + 1 - cost) <= room:
            lines[rank] = fuller
            room -= more

    def place(rank: int) -> tuple[object, ...]:
        """In order of time, but what is out of date comes last, unless the query asks for the past."""
        hit = hits[rank].candidate
        is_outdated = question.wants_present >= 0.5 and bool(hits[rank].replaced_by or hit.ended)
        return is_outdated, hit.last_said, hit.session, hit.position

    return [(hits[rank].candidate, lines[rank]) for rank in sorted(lines, key=place)]
