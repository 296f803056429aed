"""Decides where a search goes on from its first hits, and what the facts that it finds there are worth."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from notegrove.contract.graph import Edge
from notegrove.domain.candidates import Candidate, Lead, Scored
from notegrove.domain.intent import Intent
from notegrove.domain.matching import Matches
from notegrove.domain.question import Question
from notegrove.domain.schema import Schema
from notegrove.language.headings import capitalised_keys
from notegrove.language.reading import Reading
from notegrove.language.text import is_unspaced, name_key, terms

SEEDS = 3
# A seed that scores this much less than the best counts for a third.
SEED_SPREAD = 1.8
MOST_OPEN_TERMS = 20
LEAST_RELATION, MOST_RELATIONS = 0.25, 5
# The chance that a relation is needed if the query has a word of its name, by whether the model knows it better.
NAMED_KNOWN, NAMED_UNKNOWN = 0.4, 0.9
# The best hits whose ended facts are followed.
OUTDATED = 10
# How sure it is that a chain starts from the right entity, if the query names only a part of it, or nobody.
PARTLY_NAMED, UNNAMED_USER = 0.8, 0.7
# Types that callers use for what the reader calls otherwise.
_ALIKE = {
    "has_spouse": "has_partner",
    "assigned_to": "owned_by",
    "prefers": "likes",
    "planned_for": "scheduled_for",
}


@dataclass(frozen=True)
class Seed:
    note_id: str
    weight: float
    names: list[str]
    """The keys of what it may name."""
    open_terms: list[tuple[str, float]]


@dataclass(frozen=True)
class Plan:
    seeds: list[Seed]
    asked: list[str]
    """What the query names itself is no bridge."""
    roots: Mapping[str, float]
    """The keys that chains of facts may start from, each with how sure that is."""
    relations: Mapping[str, float]
    ended_too: bool
    outdated: list[str]
    one_at_a_time: list[str]


@dataclass(frozen=True)
class Chain:
    keys: list[str]
    """The roots that stand for the entity at its start."""
    facts: tuple[Edge, ...]


@dataclass(frozen=True)
class Replacement:
    new: Candidate
    old: Candidate
    relation: str | None
    """Of the fact that ended. None if the whole note was superseded."""
    target: str | None


def needed_relations(reading: Reading, intent: Intent, schema: Schema) -> dict[str, float]:
    """By the query's meaning, or because it names one, as it must for a type of the user's own."""
    asked = {term for term in reading.terms if len(term) > 1 or not is_unspaced(term)}
    named = {name for name, words in schema.relation_terms.items() if asked & words}
    named |= {
        name
        for alias, name in schema.relations.aliases.items()
        if alias in reading.text and is_unspaced(alias) and len(alias) > 1
    }
    by_meaning = sorted(intent.relations, key=lambda name: -intent.relations[name])[:MOST_RELATIONS]
    chances = {
        name: intent.relations[alike]
        for name in schema.relation_terms
        if (alike := _ALIKE.get(name, name)) in by_meaning
    }
    for name in sorted(named)[:MOST_RELATIONS]:
        is_known = _ALIKE.get(name, name) in intent.relations
        chances[name] = max(chances.get(name, 0.0), NAMED_KNOWN if is_known else NAMED_UNKNOWN)
    return {name: chance for name, chance in chances.items() if chance >= LEAST_RELATION}


def make_plan(
    best: Sequence[Scored],
    matches: Matches,
    question: Question,
    user: str | None,
    schema: Schema,
    has_llm: bool,
) -> Plan:
    """`best` has the superseded notes too. `user` is a key, if the query may be about the namespace's user."""
    reading = question.reading
    hits = [scored for scored in best if not scored.candidate.superseded]
    has_headings = any(scored.candidate.heading for scored in best)
    relations = question.relations if question.follows_facts else {}
    # What was said of one event lies in its conversation, which the first query has brought. Only an LLM's
    # links add to that.
    bridges = has_llm or bool(relations) or not all(scored.candidate.position for scored in hits[:SEEDS])
    seeds = [
        Seed(
            (hit := scored.candidate).note_id,
            math.exp((scored.score - hits[0].score) / SEED_SPREAD),
            list(capitalised_keys(hit.content) - reading.names - {hit.heading}) if has_headings else [],
            matches.left_open_by(hit)[:MOST_OPEN_TERMS],
        )
        for scored in hits[:SEEDS]
        if bridges
    ]
    outdated = [c.note_id for scored in best if (c := scored.candidate).superseded or c.ended]
    # "The launch" names "Atlas launch" if a note that matches the query is about it.
    asked = {term for term in reading.terms if len(term) > 1}
    ends = {
        end for hit in hits[:SEEDS] for fact in hit.candidate.stated for end in (fact.source, fact.target)
    }
    roots = {user: 1.0 if reading.is_first_person else UNNAMED_USER} if user else {}
    roots |= {name_key(end): PARTLY_NAMED for end in ends if not asked.isdisjoint(terms(end))}
    roots |= dict.fromkeys(sorted(reading.names, key=len, reverse=True), 1.0)
    return Plan(
        seeds,
        list(reading.names),
        roots,
        relations,
        question.wants_present < 0.7,
        outdated,
        sorted(schema.single_valued | schema.usually_single) if outdated else [],
    )


def fact_leads(chains: Sequence[Chain], plan: Plan, question: Question, at: datetime) -> Iterator[Lead]:
    """A chain is worth as much as its relations are needed, and the first of two gains from the second."""

    def need(fact: Edge) -> float:
        has_ended = fact.valid_to is not None and fact.valid_to <= at
        return plan.relations[fact.type] * (
            1 - (question.wants_present if has_ended else question.intent.past / 3)
        )

    for chain in chains:
        start = max((plan.roots[key] for key in chain.keys if terms(key)), default=0.0)
        strength = start * math.prod(map(need, chain.facts)) ** (1 / len(chain.facts))
        for steps, fact in enumerate(chain.facts if strength else (), 1):
            for note_id in {*fact.note_ids[:1], *fact.note_ids[-1:]}:
                yield Lead("fact", note_id, strength, facts=chain.facts[:steps])
