"""Weighs whether a later note has changed what the best hit says: a new price, dose or decision."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from notegrove.domain.candidates import Candidate, Lead
from notegrove.domain.question import Question
from notegrove.language.text import is_unspaced, sentences, terms

# Fitted by `training.sequels`. The sum is the log odds that the later note, and not the hit, is the answer.
WEIGHTS = {
    "bias": -5.98,
    "answer": 4.47,
    "similar": 0.29,
    "wording": 0.31,
    "expected": 2.94,
    "shared": 1.6,
    "fact": 1.47,
    "relation": 1.93,
    "kind": 0.36,
    "speaker": 0.79,
    "later": 0.24,
    "length": -0.42,
    "present": 1.19,
    "two_steps": -1.09,
}
LONGEST_GAP_DAYS = 180
LEAST_CHANCE, MOST_LEADS = 0.02, 4
# A term that more of the candidates have ties no two of them together.
RARE_AMONG = 8
# Chinese has about this many terms to a word.
TERMS_PER_WORD = 3

Signs = dict[str, float]


@dataclass(frozen=True)
class PossibleChange:
    old: str
    signs: dict[str, Signs]
    """By the id of each later note."""

    def leads(self) -> Iterator[Lead]:
        log_odds = {
            note_id: sum(weight * own[name] for name, weight in WEIGHTS.items())
            for note_id, own in self.signs.items()
        }
        for note_id in sorted(log_odds, key=log_odds.__getitem__, reverse=True)[:MOST_LEADS]:
            if (chance := (1 + math.tanh(log_odds[note_id] / 2)) / 2) >= LEAST_CHANCE:
                yield Lead("change", note_id, chance, "MAY_REPLACE", self.old)


def possible_change(
    old: Candidate, candidates: Sequence[Candidate], fact_leads: Sequence[Lead], question: Question
) -> PossibleChange | None:
    """`old` is the best hit among the user's own words."""
    measured = [each.answering for each in candidates if each.answering is not None]
    # A reference page is not changed by what is said after it.
    if old.heading or not measured:
        return None
    intent, usual, least = question.intent, fmean(measured), min(measured)
    ties = _ties(old, set(question.reading.terms), candidates)
    reached = {lead.note_id: lead.strength for lead in sorted(fact_leads, key=lambda lead: lead.strength)}
    # Where a chain of facts goes on from it, the next note adds to it and changes nothing.
    onward = {lead.note_id for lead in fact_leads if lead.facts[1:] and old.note_id in lead.facts[0].note_ids}
    later = [
        (new, least if new.answering is None else new.answering)
        for new in candidates
        if new.time > old.time and new.is_own_word and new.note_id not in onward
        if new.answering is not None or new.note_id in reached or not new.held.isdisjoint(ties)
    ]
    relations = {fact.relation for fact in old.stated} & question.relations.keys()
    kinds = {"number", "date", "name"}.intersection(old.traits.split())
    signs = {
        new.note_id: {
            "bias": 1.0,
            "answer": answering - usual,
            "similar": new.similarity - old.similarity,
            "wording": intent.tells_of_change(new.content),
            "expected": intent.expectation(new.held),
            "shared": math.log1p(sum(ties[term] for term in ties.keys() & new.held)),
            "fact": reached.get(new.note_id, 0.0),
            "relation": any(fact.relation in relations for fact in new.stated),
            "kind": len(kinds.intersection(new.traits.split())),
            "speaker": new.speaker == old.speaker,
            "later": math.log1p(min(max(0, (new.time - old.time).days), LONGEST_GAP_DAYS)),
            "length": math.log1p(len(new.held)),
            "present": intent.fact,
            "two_steps": question.two_steps,
        }
        for new, answering in sorted(later, key=lambda pair: pair[1])
    }
    return PossibleChange(old.note_id, signs)


def _ties(old: Candidate, asked: set[str], candidates: Sequence[Candidate]) -> dict[str, float]:
    """The rare terms of the sentence that answers, such as the old value, each with what sharing it is worth."""
    said = [set(terms(sentence)) for sentence in sentences(old.content)]
    answer = max(said, key=lambda held: len(held & asked), default=asked)
    holders = {term: sum(term in other.held for other in candidates) for term in answer - asked}
    return {
        term: math.log(RARE_AMONG / count) / (TERMS_PER_WORD if is_unspaced(term) else 1)
        for term, count in holders.items()
        if 1 < count < RARE_AMONG
    }
