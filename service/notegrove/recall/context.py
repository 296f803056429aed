"""Packs the relevant hits into a token budget, dated and attributed, ready for a prompt."""

from dataclasses import dataclass

from notegrove.core.dates import find_dates
from notegrove.core.indexing import spoken
from notegrove.core.models.graph import Edge
from notegrove.core.models.search import Context, ContextRequest
from notegrove.core.ranking import Candidate, Scored
from notegrove.core.recalled import frame
from notegrove.core.text import count_tokens, cut_to_tokens, one_line
from notegrove.engine import Engine
from notegrove.recall.facts import facts_around
from notegrove.recall.search import Recall, count_hits, recall

# On the embedder's scale, where unrelated texts have 0 and an answer has 1.
RELEVANT_SIMILARITY = 0.65
RELEVANT_COVERAGE = 0.6
# A query that names a speaker is this much nearer to whatever that speaker said.
SPEAKER_HANDICAP = 0.3
# A hit that scores this far below the best only distracts.
WIDEST_SCORE_GAP = 7.0
SHORTEST_USEFUL_LINE = 12
FACT_SHARE = 0.4


@dataclass
class Packed:
    facts: dict[str, Edge]
    """By line."""
    notes: dict[str, str]
    """Lines by note id."""
    degraded: list[str]


async def build_context(engine: Engine, request: ContextRequest) -> Context:
    packed = await gather(engine, request, request.max_tokens - count_tokens(frame([])))
    lines = [*packed.facts, *packed.notes.values()]
    text = frame(lines) if lines else ""
    return Context(
        text=text,
        tokens=count_tokens(text),
        note_ids=list(packed.notes),
        facts=list(packed.facts.values()),
        degraded=packed.degraded,
    )


async def gather(engine: Engine, request: ContextRequest, room: int) -> Packed:
    recalled = await recall(engine, request, request.top_k)
    hits = relevant(recalled)
    facts: dict[str, Edge] = {}
    room_for_facts = int(room * FACT_SHARE) if hits else room
    for edge in await facts_around(
        engine, request, recalled.reading, [recalled.found.note(hit.note_id) for hit in hits[:3]]
    ):
        line = one_line(
            f"[current fact] {edge.source} {edge.type.replace('_', ' ')} {edge.target} (since {edge.valid_from.date()})"
        )
        if (cost := count_tokens(line) + 1) > room_for_facts:
            break
        facts[line] = edge
        room, room_for_facts = room - cost, room_for_facts - cost
    notes = pack(hits, room)
    count_hits(engine, request, notes)
    return Packed(facts, notes, recalled.degraded)


def relevant(recalled: Recall) -> list[Candidate]:
    """The hits that bear on the query: by themselves, or as a turn beside one that does."""
    direct = [scored for scored in recalled.ranked if _bears_on_query(scored)]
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
            _bears_on_query(scored)
            or any(
                (candidate.session, candidate.position + step) in turns
                for step in (-2, -1, 1)
                if candidate.position
            )
        )
    ]


def _bears_on_query(scored: Scored) -> bool:
    # Some shared words make up for some distance in meaning.
    similarity = scored.candidate.similarity - SPEAKER_HANDICAP * bool(scored.signals["speaker"])
    evidence = (
        max(0.0, similarity) / RELEVANT_SIMILARITY,
        scored.coverage / RELEVANT_COVERAGE,
    )
    return max(evidence) + min(evidence) / 2 >= 1 or bool(
        scored.signals["date"] or scored.signals["names_date"]
    )


def pack(hits: list[Candidate], room: int) -> dict[str, str]:
    """A line for each hit that fits, by note id, in order of time. The best hit is cut rather than dropped."""
    lines: list[tuple[Candidate, str]] = []
    for hit in hits:
        line = render(hit)
        if not lines and room > SHORTEST_USEFUL_LINE:
            line = cut_to_tokens(line, room - 1)
        if (cost := count_tokens(line) + 1) <= room:
            lines.append((hit, line))
            room -= cost
    lines.sort(key=lambda entry: (entry[0].last_said, entry[0].session, entry[0].position))
    return {hit.note_id: line for hit, line in lines}


def render(hit: Candidate) -> str:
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
    return f"[{day.isoformat()}] {text}" + (f" ({'; '.join(remarks)})" if remarks else "")
