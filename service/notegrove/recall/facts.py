"""The facts that bear on a query: those within two hops of the entities that it names."""

from collections.abc import Sequence

from notegrove.contract.graph import Edge
from notegrove.contract.search import Query
from notegrove.domain.records import StoredNote
from notegrove.graph import entities
from notegrove.language.reading import Reading
from notegrove.language.text import is_unspaced, name_key, possible_names, terms
from notegrove.recall.paths import make_lens, neighbourhood
from notegrove.runtime.tenant import Tenant

HOPS = 2
MOST_ENTITIES = 10
MOST_FACTS = 200


async def facts_around(
    tenant: Tenant, query: Query, reading: Reading, best_hits: Sequence[StoredNote]
) -> list[Edge]:
    """The most useful come first."""
    filters = query.filters
    if filters and any(
        value for name, value in filters if name not in ("exclude_session", "include_superseded")
    ):
        return []  # a fact has no speaker, tag or session to filter by
    asked = {term for term in reading.terms if len(term) > 1 or not is_unspaced(term)}
    # "The launch" names "Atlas launch" if a note that matches the query is about it.
    ends = [
        name
        for note in best_hits
        for relation in note.relations
        for name in (relation.source, relation.target)
    ]
    keys = possible_names(query.query) | {name_key(name) for name in ends if asked & set(terms(name))}
    reader = tenant.reader
    known = await entities.get_many(reader, keys)
    named = sorted(
        (entity for entity in known.values() if terms(entity.name)), key=lambda entity: -len(entity.key)
    )
    roots = list(dict.fromkeys(entity.root for entity in named))[:MOST_ENTITIES]
    if not roots:
        return []
    lens = await make_lens(tenant, reader, None, "both", query.as_of)
    steps = (await neighbourhood(reader, roots, lens, HOPS, MOST_FACTS)).steps.values()
    asked_of = {step.far for step in steps if step.near in roots and asked & set(terms(step.edge.type))}
    ordered = sorted(
        steps,
        key=lambda step: (
            step.near not in roots and step.near not in asked_of,
            not asked & set(terms(step.edge.type)),
            step.near not in roots,
        ),
    )
    return [step.edge for step in ordered]
