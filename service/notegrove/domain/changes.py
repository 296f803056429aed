"""Puts the note that says what holds now before the one that it has made out of date."""

import math
from collections.abc import Iterator, Mapping, Sequence

from notegrove.domain.candidates import Candidate, Lead, Scored
from notegrove.domain.following import Replacement
from notegrove.domain.question import Question
from notegrove.language.text import terms

OUTDATED_PENALTY = 2.0
MARGIN = 0.01
# For a fact that has ended, by whether the query is about that part of the note.
ASKED_ABOUT, BESIDE_THE_POINT = 0.99, 0.05
CHANGING_LINKS, LINKED = ("UPDATES", "CONTRADICTS"), 0.6
# An outdated answer in first place does more harm than a needless one, so the newer note has its odds doubled.
LEANING = 2.0
# From this chance, context says that the older note may be out of date.
LIKELY = 0.8


def replacement_leads(replacements: Sequence[Replacement], question: Question) -> Iterator[Lead]:
    for each in replacements:
        chance = ASKED_ABOUT if _is_asked_about(each, question) else BESIDE_THE_POINT
        edge = "REPLACES" if each.relation else "SUPERSEDES"
        yield Lead("change", each.new.note_id, chance, edge, each.old.note_id, each.target)


def link_leads(bridges: Sequence[Lead], notes: Mapping[str, Candidate]) -> Iterator[Lead]:
    """A link retires nothing, but one that says a later note updates a hit puts that note first."""
    for lead in bridges:
        if lead.edge in CHANGING_LINKS and notes[lead.note_id].time > notes[lead.origin or ""].time:
            yield Lead("change", lead.note_id, LINKED, lead.edge, lead.origin)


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
        chance = min(lead.strength, ASKED_ABOUT) * (1.0 if old.candidate.superseded else max(present, 0.1))
        ahead = math.log(LEANING * chance / (1 - chance))
        # Just above the old note, and in the order of their odds.
        lift = old.score + min(ahead, MARGIN * ahead) - new.score
        if lift > 0:
            new.add("replaces", lift)
            new.stands_for = old if old.candidate.superseded else new.stands_for
            new.leads.insert(0, lead)
        elif ahead > 0:
            new.leads.append(lead)
        if ahead > 0:
            old.replaced_by = lead.note_id
        old.candidate.is_replaced |= lead.strength >= LIKELY
    for scored in ranked:
        if present and _is_outdated(scored.candidate):
            scored.add("outdated", -OUTDATED_PENALTY * present)
    return sorted(ranked, key=lambda scored: -scored.score)


def _said(scored: Scored | None) -> float:
    return scored.candidate.last_said.timestamp() if scored else 0.0


def _is_outdated(candidate: Candidate) -> bool:
    return bool(ended := candidate.ended) and (candidate.is_replaced or len(ended) == len(candidate.stated))
