"""Puts the note that says what holds now before the one that it has made out of date."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from notegrove.domain.candidates import Candidate, Lead, Scored
from notegrove.domain.following import Replacement, Sequel
from notegrove.domain.ranking import Question
from notegrove.language.text import terms

OUTDATED_PENALTY = 2.0
MARGIN = 0.01
# For a fact that has ended, by whether the query is about that part of the note.
ASKED_ABOUT, BESIDE_THE_POINT = 0.99, 0.1
SEQUEL_WEIGHTS = {
    "bias": -12.2,
    "nearer": 4.6,
    "change": 1.5,
    "numbers": 1.35,
    "later": 1.25,
    "needed": 2.9,
    "present": 1.8,
}
LONGEST_GAP_DAYS = 180
LEAST_CHANCE = 0.03


def change_leads(
    replacements: Sequence[Replacement], sequels: Sequence[Sequel], question: Question
) -> Iterator[Lead]:
    for each in replacements:
        chance = ASKED_ABOUT if _is_asked_about(each, question) else BESIDE_THE_POINT
        edge = "REPLACES" if each.relation else "SUPERSEDES"
        yield Lead("change", each.new.note_id, chance, edge, each.old.note_id, each.target)
    for sequel in sequels:
        if sequel.new.role == "user":
            signs = _signs(sequel, [other for other in sequels if other.old is sequel.old], question)
            chance = 1 / (1 + math.exp(-sum(weight * signs[name] for name, weight in SEQUEL_WEIGHTS.items())))
            if chance >= LEAST_CHANCE:
                yield Lead("change", sequel.new.note_id, chance, "MAY_REPLACE", sequel.old.note_id)


def _signs(sequel: Sequel, rivals: Sequence[Sequel], question: Question) -> dict[str, float]:
    new, old = sequel.new, sequel.old
    return {
        "bias": 1.0,
        "nearer": sequel.nearness - fmean(rival.nearness for rival in rivals),
        "change": sequel.change,
        "numbers": "number" in new.traits and "number" in old.traits,
        "later": math.log1p(min((new.time - old.time).days, LONGEST_GAP_DAYS)),
        "needed": max((question.relations.get(fact.relation, 0.0) for fact in new.stated), default=0.0),
        "present": question.intent.fact,
    }


def _is_asked_about(replacement: Replacement, question: Question) -> bool:
    old, asked = replacement.old, set(question.reading.terms)
    if replacement.relation is None or replacement.relation in question.relations:
        return True
    quotes = [fact.quote for fact in old.ended if fact.relation == replacement.relation]
    if None in quotes:
        return len(old.ended) == len(old.stated)
    return 2 * len(asked.intersection(terms(" ".join(filter(None, quotes))))) >= len(
        asked.intersection(old.own_terms)
    )


def follow_changes(ranked: list[Scored], leads: Sequence[Lead], question: Question) -> list[Scored]:
    """A note is as likely to be wanted as the one that it replaces, times the odds that it does."""
    by_id = {scored.candidate.note_id: scored for scored in ranked}
    present = question.wants_present
    for lead in sorted(leads, key=lambda lead: _said(by_id.get(lead.origin or ""))):
        old, new = by_id.get(lead.origin or ""), by_id.get(lead.note_id)
        if not (old and new):
            continue
        chance = min(lead.strength, ASKED_ABOUT) * (1.0 if old.candidate.superseded else max(present, 0.2))
        lift = old.score + min(MARGIN, math.log(chance / (1 - chance))) - new.score
        if lift > 0:
            new.add("replaces", lift)
            new.leads.insert(0, lead)
        elif lead.strength > 0.5:
            new.leads.append(lead)
        if lead.strength > 0.5:
            old.replaced_by, old.candidate.is_replaced = lead.note_id, True
    for scored in ranked:
        if present and _is_outdated(scored.candidate, scored.replaced_by):
            scored.add("outdated", -OUTDATED_PENALTY * present)
    return sorted(ranked, key=lambda scored: -scored.score)


def _said(scored: Scored | None) -> float:
    return scored.candidate.last_said.timestamp() if scored else 0.0


def _is_outdated(candidate: Candidate, replaced_by: str | None) -> bool:
    return bool(ended := candidate.ended) and (bool(replaced_by) or len(ended) == len(candidate.stated))
