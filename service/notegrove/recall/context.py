"""Packs the relevant hits into a token budget, dated and attributed, ready for a prompt."""

from collections.abc import Iterable
from dataclasses import dataclass

from notegrove.contract.graph import Edge
from notegrove.contract.search import Context, ContextRequest
from notegrove.domain.indexing import spoken
from notegrove.domain.ranking import Candidate, Scored
from notegrove.domain.recalled import frame
from notegrove.language.dates import find_dates
from notegrove.language.reading import Reading
from notegrove.language.text import count_tokens, cut_to_tokens, one_line, terms
from notegrove.recall.facts import facts_around
from notegrove.recall.search import Recall, count_hits, recall
from notegrove.runtime.tenant import Tenant

# On the embedder's scale, where unrelated texts have 0 and an answer has 1.
RELEVANT_SIMILARITY = 0.65
RELEVANT_COVERAGE = 0.6
# A query that names a speaker is this much nearer to whatever that speaker said.
SPEAKER_HANDICAP = 0.3
# A hit that scores this far below the best only distracts.
WIDEST_SCORE_GAP = 7.0
SHORTEST_USEFUL_LINE = 12
FACT_SHARE = 0.4
QUOTE_TOKENS = 70
MOST_UNASKED_FACTS = 8
_ANY_TOPIC = set(
    terms("happen discuss talk say tell mention work go remember summarize recap news anything everything")
    + terms(
        "发生了什么事 做了什么 干了什么 聊了什么 说了什么 讨论了什么 我们 我做了 我说了 我们聊了 我们讨论了"
    )
)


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
    hits = relevant(recalled)
    around = await facts_around(tenant, request, recalled.reading, [hit.note_id for hit in hits[:3]])
    # A read fact that was not asked for only takes the room that the notes leave.
    first = [edge for edge, is_asked in around if is_asked or not edge.quote]
    facts = _fitting(first, int(room * FACT_SHARE) if hits else room)
    notes = pack(hits, room - _cost(facts))
    further = [edge for edge, is_asked in around if edge.quote and not is_asked][:MOST_UNASKED_FACTS]
    facts |= _fitting(further, room - _cost([*facts, *notes.values()]))
    count_hits(tenant, request, notes)
    return Packed(facts, notes, recalled.degraded)


def _cost(lines: Iterable[str]) -> int:
    return sum(count_tokens(line) + 1 for line in lines)


def _fitting(edges: list[Edge], room: int) -> dict[str, Edge]:
    """By line. A read fact comes with its words, so that the agent can see a misreading."""
    facts = {}
    for edge in edges:
        words = f'; read from "{cut_to_tokens(edge.quote, QUOTE_TOKENS)}"' if edge.quote else ""
        relation, since = edge.type.replace("_", " "), edge.valid_from.date()
        line = one_line(f"[current fact] {edge.source} {relation} {edge.target} (since {since}{words})")
        if line not in facts and (room := room - _cost([line])) < 0:
            break
        facts[line] = edge
    return facts


def relevant(recalled: Recall) -> list[Candidate]:
    """The hits that bear on the query: by themselves, or as a turn beside one that does."""
    direct = [scored for scored in recalled.ranked if _bears_on_query(scored, recalled.reading)]
    if not direct:
        return []
    turns = {
        (scored.candidate.session, scored.candidate.position)
        for scored in direct
        if scored.candidate.position
    }
    return [
        candidate
        for scored in recalled.ranked
        if scored.score >= direct[0].score - WIDEST_SCORE_GAP
        and (candidate := scored.candidate)
        and (
            _bears_on_query(scored, recalled.reading)
            or any(
                (candidate.session, candidate.position + step) in turns
                for step in (-2, -1, 1)
                if candidate.position
            )
        )
    ]


def _bears_on_query(scored: Scored, reading: Reading) -> bool:
    if scored.signals["id"]:
        return True
    similarity = scored.candidate.similarity - SPEAKER_HANDICAP * bool(scored.signals["speaker"])
    evidence = max(0.0, similarity) / RELEVANT_SIMILARITY, scored.coverage / RELEVANT_COVERAGE
    # Some shared words make up for some distance in meaning.
    strength = max(evidence) + min(evidence) / 2
    if scored.signals["date"] or scored.signals["names_date"]:
        # "What happened yesterday?" asks for the whole day. "I need my passport today" does not.
        return (
            strength >= 0.6
            or set(reading.terms) <= _ANY_TOPIC
            or bool(scored.signals["speaker"] and len(reading.terms) <= 2)
        )
    return strength >= 1


def pack(hits: list[Candidate], room: int) -> dict[str, str]:
    """A line for each hit that fits, by note id, in order of time. The best hit is cut rather than dropped."""
    lines: list[tuple[Candidate, str]] = []
    for hit in hits:
        line = render(hit)
        if not lines and room > SHORTEST_USEFUL_LINE:
            line = render(hit, room - 1)
        if (cost := count_tokens(line) + 1) <= room:
            lines.append((hit, line))
            room -= cost
    lines.sort(key=lambda entry: (entry[0].last_said, entry[0].session, entry[0].position))
    return {hit.note_id: line for hit, line in lines}


def render(hit: Candidate, budget: int | None = None) -> str:
    """One line, so that no note can pass itself off as several. Relative dates are spelt out."""
    day = hit.time.date()
    text = one_line(spoken(hit.speaker, f"…{hit.content}" if hit.span and hit.span[0] else hit.content))
    relative = [
        span
        for span in find_dates(hit.content, day)
        if span.relative and (span.first, span.last) != (day, day)
    ]
    remarks = list(dict.fromkeys(f"{span.phrase} = {span}" for span in relative[:3]))
    if hit.last_said.date() > day:
        remarks.append(f"said again on {hit.last_said.date()}")
    if hit.ended_facts:
        remarks.append("no longer true" if hit.ended_facts == hit.facts else "partly out of date")
    line, ending = f"[{day.isoformat()}] {text}", f" ({'; '.join(remarks)})" if remarks else ""
    return (line if budget is None else cut_to_tokens(line, budget - count_tokens(ending))) + ending
