"""Follows the graph from a search's best hits and from the entities that its query names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from notegrove.contract.graph import Edge
from notegrove.domain.candidates import Lead
from notegrove.domain.following import Chain, Plan, Replacement
from notegrove.domain.intent import Array
from notegrove.domain.selection import Selection
from notegrove.graph.database import Reader, Row, in_utc, packed
from notegrove.graph.found import Found
from notegrove.graph.paths import fact_edge

# An entity that more notes than this mention says nothing about any of them.
HUB_MENTIONS = 30
LINKS_PER_SEED = 4
# A link that only says "related" counts like an entity that this many notes share.
VAGUE_LINK = 25
MOST_BRIDGES = 20
# What a bridge is worth before the open terms at its far end are added.
PLAIN_WORTH, HEADING_WORTH = 0.3, 0.8
LEAST_BRIDGE = 0.08
MOST_ROOTS, FACTS_PER_TYPE, MOST_CHAINS = 8, 10, 60
CLAIMS_SCANNED = 5_000
MOST_NAMED, FACTS_AROUND = 10, 200


@dataclass(frozen=True)
class Followed:
    bridges: Sequence[Lead] = ()
    chains: Sequence[Chain] = ()
    replacements: Sequence[Replacement] = ()


class Around(NamedTuple):
    names: list[str]
    """Those that the query has for the entity."""
    supplied: list[Edge]
    second_hop: list[Edge]
    """Also supplied by callers."""
    read: list[Edge]


async def follow(reader: Reader, slot: str, vector: Array | None, plan: Plan, found: Found) -> Followed:
    """Adds the notes that it reaches to `found`."""
    if not (plan.seeds or plan.relations or plan.outdated):
        return Followed()
    return await reader.read(
        "search.follow",
        lambda rows: _followed(rows[0], found),
        slot=slot,
        vector=packed(vector),
        seeds=[
            {
                "id": seed.note_id,
                "weight": seed.weight,
                "names": seed.names,
                "open": [[f" {term} ", share] for term, share in seed.open_terms],
            }
            for seed in plan.seeds
        ],
        varying={
            "fetched": list(found.notes),
            "compared": list(found.compared),
            "asked": plan.asked,
            "roots": list(plan.roots) if plan.relations else [],
            "types": [name.upper() for name in plan.relations],
            "outdated": plan.outdated,
            "single": plan.one_at_a_time,
        },
        hub=HUB_MENTIONS,
        links=LINKS_PER_SEED,
        vague_link=VAGUE_LINK,
        bridges=MOST_BRIDGES,
        plain_worth=PLAIN_WORTH,
        heading_worth=HEADING_WORTH,
        least_bridge=LEAST_BRIDGE,
        ended_too=plan.ended_too,
        present=found.selection.is_present,
        most_roots=MOST_ROOTS,
        per_type=FACTS_PER_TYPE,
        chains=MOST_CHAINS,
        scan=CLAIMS_SCANNED,
        **found.parameters,
    )


async def facts_around(reader: Reader, keys: Sequence[str], selection: Selection, read: int) -> list[Around]:
    """For each entity that has one of the keys, the longest first. Each gets up to `read` facts that were read."""
    return await reader.read(
        "search.facts_around",
        lambda rows: [Around(list(filter(None, row["names"])), *map(_edges, row["facts"])) for row in rows],
        varying={"keys": list(keys)},
        facts_at=in_utc(selection.facts_at).isoformat(),
        present=selection.is_present,
        most_roots=MOST_NAMED,
        limit=FACTS_AROUND,
        scan=10 * FACTS_AROUND,
        read=read,
    )


def _edges(facts: list[list[Any]]) -> list[Edge]:
    return [fact_edge(*fact[:-1], **fact[-1]) for fact in facts]


def _followed(row: Row, found: Found) -> Followed:
    chains = [Chain(keys, tuple(_edges(facts))) for keys, facts in row["chains"]]
    found.add_notes(row["notes"])
    found.add_scores(row["scores"])
    notes = found.notes
    return Followed(
        [Lead("bridge", *bridge) for bridge in row["bridges"] if bridge[0] in notes],
        chains,
        [
            Replacement(notes[new], notes[old], *fact)
            for new, old, *fact in row["replacements"]
            if new in notes
        ],
    )
