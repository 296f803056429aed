"""The current facts that bear on a query."""

from notegrove.contract.graph import Edge
from notegrove.domain.candidates import Scored
from notegrove.domain.relevance import RELEVANT_FACT, needs_no_memory
from notegrove.graph import entities
from notegrove.graph.paths import Step
from notegrove.language.text import terms
from notegrove.recall.paths import make_lens, neighbourhood
from notegrove.recall.search import Recall

HOPS = 2
MOST_ENTITIES = 10
MOST_FACTS = 200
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
    around = await _around(recalled)
    further = [step.edge for step in around if not step.edge.quote]
    # A reader finds many facts, and they only distract from a question that is answered already.
    if not needed and question.intent.request < 0.5:
        further += [step.edge for step in around if step.edge.quote and not question.relations][
            :MOST_UNASKED_FACTS
        ]
    return [*needed, *further]


async def _around(recalled: Recall) -> list[Step]:
    """Within two hops of the entities that the query names, the nearer first."""
    tenant, reader = recalled.tenant, recalled.tenant.reader
    known = await entities.get_many(reader, recalled.named)
    named = sorted(
        (entity for entity in known.values() if terms(entity.name)), key=lambda entity: -len(entity.key)
    )
    roots = list(dict.fromkeys(entity.root for entity in named))[:MOST_ENTITIES]
    if not roots:
        return []
    lens = await make_lens(tenant, reader, None, "both", recalled.query.as_of)
    steps = (await neighbourhood(reader, roots, lens, HOPS, MOST_FACTS)).steps.values()
    return [step for step in steps if step.near in roots or not step.edge.quote]
