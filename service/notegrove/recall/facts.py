"""The facts that bear on a query: those within two hops of the entities that it names."""

import re

from notegrove.contract.graph import Edge
from notegrove.contract.search import Query
from notegrove.graph import entities, paths
from notegrove.graph.paths import Step
from notegrove.graph.reading import ends_in
from notegrove.language.reading import Reading
from notegrove.language.text import is_unspaced, name_key, possible_names, terms
from notegrove.recall.paths import make_lens, neighbourhood
from notegrove.recall.user import namespace_user
from notegrove.runtime.tenant import Tenant

HOPS = 2
MOST_ENTITIES = 10
MOST_FACTS = 200
_FIRST_PERSON = re.compile(r"\b(?:i|my|me|we|our)\b|我")


async def facts_around(
    tenant: Tenant, query: Query, reading: Reading, best_hits: list[str]
) -> list[tuple[Edge, bool]]:
    """The most useful come first. Each comes with whether the query asks for its relation."""
    filters = query.filters
    if filters and any(
        value for name, value in filters if name not in ("exclude_session", "include_superseded")
    ):
        return []  # a fact has no speaker, tag or session to filter by
    asked = {term for term in reading.terms if len(term) > 1 or not is_unspaced(term)}
    reader = tenant.reader

    def is_asked(step: Step) -> bool:
        aliases = (alias for alias, name in tenant.schema.relations.aliases.items() if name == step.edge.type)
        return not asked.isdisjoint(terms(step.edge.type)) or any(
            is_unspaced(alias) and len(alias) > 1 and alias in reading.text for alias in aliases
        )

    # "The launch" names "Atlas launch" if a note that matches the query is about it.
    ends = await ends_in(reader, best_hits)
    keys = possible_names(query.query) | {name_key(name) for name in ends if asked & set(terms(name))}
    known = await entities.get_many(reader, keys)
    named = sorted(
        (entity for entity in known.values() if terms(entity.name)), key=lambda entity: -len(entity.key)
    )
    roots = list(dict.fromkeys(entity.root for entity in named))[:MOST_ENTITIES]
    user = await namespace_user(reader) if _FIRST_PERSON.search(reading.text) else None
    if not roots and not user:
        return []
    lens = await make_lens(tenant, reader, None, "both", query.as_of)
    steps = list((await neighbourhood(reader, roots, lens, HOPS, MOST_FACTS)).steps.values()) if roots else []
    if user and user.key not in roots:
        roots.append(user.key)
        steps += filter(is_asked, await paths.hop(reader, [user.key], lens, MOST_FACTS))
    asked_of = {step.far for step in steps if step.near in roots and is_asked(step)}
    ordered = sorted(
        steps,
        key=lambda step: (
            step.near not in roots and step.near not in asked_of,
            not is_asked(step),
            step.near not in roots,
        ),
    )
    return [(step.edge, is_asked(step)) for step in ordered]
