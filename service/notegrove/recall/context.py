"""Packs the relevant hits and facts into a token budget, ready for a prompt."""

from collections.abc import Iterable
from dataclasses import dataclass

from notegrove.contract.graph import Edge
from notegrove.contract.search import Context, ContextRequest
from notegrove.domain.candidates import Scored
from notegrove.domain.lines import excerpt, fact_line, note_line
from notegrove.domain.question import Question
from notegrove.domain.recalled import frame
from notegrove.domain.relevance import relevant
from notegrove.language.text import count_tokens
from notegrove.recall.facts import facts_for
from notegrove.recall.search import count_hits, recall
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
    notes: dict[str, str]
    """Lines by note id."""
    degraded: list[str]


async def build_context(tenant: Tenant, request: ContextRequest) -> Context:
    packed = await gather(tenant, request, request.max_tokens - count_tokens(frame([])))
    lines = [*packed.facts, *packed.notes.values()]
    text = frame(lines) if lines else ""
    return Context(
        text=text,
        tokens=count_tokens(text),
        note_ids=list(packed.notes),
        facts=list(packed.facts.values()),
        degraded=packed.degraded,
    )


async def gather(tenant: Tenant, request: ContextRequest, room: int) -> Packed:
    recalled = await recall(tenant, request, request.top_k)
    hits = relevant(recalled.ranked, recalled.question)
    edges = await facts_for(tenant, request, recalled, hits)
    supplied = [edge for edge in edges if not edge.quote]
    facts = _fitting(supplied, "", int(room * SUPPLIED_FACT_SHARE) if hits else room)
    notes = pack(hits, recalled.question, room - _cost(facts))
    # No read fact hides a note.
    read = [edge for edge in edges if edge.quote]
    facts |= _fitting(read, "\n".join(notes.values()), room - _cost([*facts, *notes.values()]))
    count_hits(tenant, request, notes)
    return Packed(facts, notes, recalled.degraded)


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


def pack(hits: list[Scored], question: Question, room: int) -> dict[str, str]:
    """A line for each hit that fits, by note id. The best hit is cut rather than dropped."""
    lines: dict[str, str] = {}
    for rank, scored in enumerate(hits):
        hit = scored.candidate
        text = excerpt(hit, question, BEST_TOKENS if rank < BEST_HITS else FURTHER_TOKENS)
        line = note_line(hit, text, room - 1 if not lines and room > SHORTEST_USEFUL_LINE else None)
        if (cost := count_tokens(line) + 1) <= room:
            lines[hit.note_id] = line
            room -= cost
    for hit in (scored.candidate for scored in hits[BEST_HITS:] if scored.candidate.note_id in lines):
        fuller = note_line(hit, excerpt(hit, question, BEST_TOKENS))
        if (more := count_tokens(fuller) - count_tokens(lines[hit.note_id])) <= room:
            lines[hit.note_id] = fuller
            room -= more

    def place(scored: Scored) -> tuple[object, ...]:
        """In order of time, but what is out of date comes last, unless the query asks for the past."""
        hit = scored.candidate
        is_outdated = question.wants_present >= 0.5 and bool(scored.replaced_by or hit.ended)
        return is_outdated, hit.last_said, hit.session, hit.position

    ordered = (scored.candidate.note_id for scored in sorted(hits, key=place))
    return {note_id: lines[note_id] for note_id in ordered if note_id in lines}
