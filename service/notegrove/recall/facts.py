"""The current facts that bear on a query."""

from collections.abc import Iterable

from notegrove.contract.graph import Edge
from notegrove.domain.candidates import Scored
from notegrove.domain.relevance import RELEVANT_FACT, needs_no_memory
from notegrove.graph.following import FACTS_AROUND, facts_around
from notegrove.language.text import terms
from notegrove.recall.search import Recall

MOST_UNASKED_FACTS = 8


async def facts_for(recalled: Recall, hits: list[Scored]) -> list[Edge]:
    """Those that it needs come first, and then others about the entities that it names."""
    filters, question = recalled.query.filters, recalled.question
    if filters and any(
        value for name, value in filters if name not in ("exclude_session", "include_superseded")
    ):
        return []  # a fact has no speaker, tag or session to filter by
    if needs_no_memory(question) or (not hits and question.intent.general > 0.5):
        return []
    shown = {scored.candidate.note_id for scored in hits}
    at = recalled.found.selection.facts_at
    needed = [
        fact
        for lead in sorted(recalled.leads, key=lambda lead: (-lead.strength, len(lead.facts)))
        if lead.strength >= RELEVANT_FACT and (lead.note_id in shown or not any(f.quote for f in lead.facts))
        for fact in lead.facts
        if fact.valid_to is None or fact.valid_to > at
    ]
    # A reader finds many facts, and they only distract from a question that is answered already.
    wants_read = not (needed or question.relations) and question.intent.request < 0.5
    return [*needed, *await _around(recalled, MOST_UNASKED_FACTS * wants_read)]


async def _around(recalled: Recall, most_read: int) -> list[Edge]:
    """About the entities that the query names, the nearer first."""
    found = await facts_around(recalled.tenant.reader, recalled.named, recalled.found.selection, most_read)
    named = [each for each in found if any(map(terms, each.names))]
    supplied = [*(each.supplied for each in named), *(each.second_hop for each in named)]
    return _distinct(supplied)[:FACTS_AROUND] + _distinct(each.read for each in named)[:most_read]


def _distinct(groups: Iterable[list[Edge]]) -> list[Edge]:
    return list({(edge.source, edge.type, edge.target): edge for group in groups for edge in group}.values())
