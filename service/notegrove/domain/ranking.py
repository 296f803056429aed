"""Scores the candidates of one search. A score is a sum of named signals; docs/retrieval.md has each."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from notegrove.domain.candidates import Candidate, Lead, Scored
from notegrove.domain.decay import SECONDS_PER_DAY, Decay
from notegrove.domain.intent import Intent
from notegrove.domain.matching import Column, Matches, as_word, named_speakers
from notegrove.language.dates import Span
from notegrove.language.reading import Reading
from notegrove.language.text import is_unspaced, terms

# Fitted by `benchmarks.signals`, so that a point more means about e times the odds of being wanted.
WEIGHTS = {
    "meaning": 1.8,
    "words": 2.9,
    "words_nearby": 2.95,
    "answers_question": 0.4,
    "meaning_nearby": 0.47,
    "session": 1.35,
    "subject": 1.7,
    "date": 1.95,
    "answer_kind": 1.5,
    "substance": 0.62,
    "role": -3.3,
    "standing": 2.3,
    "bridge": 4.1,
    "fact": 1.3,
    "freshness": 0.6,
    "exact_token": 10.0,
}
# More than all other signals can add up to, so it is not among the fitted weights.
NAMED_BY_ID = 50.0
# What each sign adds to a turn's substance. A note that is no turn counts as an ordinary one.
SUBSTANCE = {"name": 0.6, "date": 0.3, "asks": -0.4, "addresses": -0.3}
OPENING, LENGTH, STANDALONE = 1.0, 0.55, 2.2
# A heading says more about a note's subject than its speaker does.
HEADING = 1.5
# A program's words count against it in full only if the user asks about themselves.
IMPERSONAL_SHARE = 0.33
# In talk, names are shared by chance more often than in passages.
TURN_BRIDGE_SHARE = 0.4
# Of a fact of a needed type that no chain leads to.
UNREACHED_FACT_SHARE = 0.7
SOON_AFTER_SHARE, NAMED_DATE_SHARE = 0.4, 0.35


@dataclass(frozen=True)
class Question:
    """All that is known of a query before any note is looked at."""

    reading: Reading
    intent: Intent
    relations: Mapping[str, float]
    """The chance that each type of the schema is needed, for those that may be."""
    now: datetime

    @property
    def wants_present(self) -> float:
        return (
            0.0
            if self.reading.looks_back
            else max(0.0, 1 - self.intent.past - self.intent.list - self.intent.assistant)
        )


class Ranking:
    def __init__(
        self, candidates: Sequence[Candidate], leads: Sequence[Lead], question: Question, decay: Decay
    ) -> None:
        reading, intent = question.reading, question.intent
        self._candidates = candidates
        self.speakers = named_speakers({candidate.speaker for candidate in candidates}, reading.text)
        names = {term for name in self.speakers.values() for term in terms(name)}
        self.matches = Matches(
            candidates, [term for term in reading.terms if term not in names] or reading.terms
        )
        self._leads = _strongest(leads)
        is_turn = np.array([candidate.position > 0 for candidate in candidates])
        aloof = (1.0 if reading.is_personal else IMPERSONAL_SHARE) * (
            1 - intent.assistant
        ) - intent.assistant / 2
        needed = np.array([_asked(c, question.relations) if c.stated else 0.0 for c in candidates])
        columns = self.matches.columns() | {
            "subject": _by_or_about(candidates, self.speakers) + HEADING * _headed(candidates, reading),
            "date": _dates(candidates, reading.dates),
            "answer_kind": _answer_kind(candidates, reading),
            "substance": np.where(is_turn, _substance(candidates), STANDALONE),
            "role": np.array([c.role != "user" for c in candidates]) * aloof,
            "standing": np.array([max(0.0, c.standing) for c in candidates]) * intent.request,
            "bridge": self._led("bridge") * np.where(is_turn, TURN_BRIDGE_SHARE, 1),
            "fact": self._led("fact") + UNREACHED_FACT_SHARE * needed,
            "freshness": _freshness(candidates, decay, question.now),
            "exact_token": _exact_tokens(candidates, reading.terms),
        }
        self._table = np.column_stack([columns[name] for name in WEIGHTS]) * list(WEIGHTS.values())
        self._named = NAMED_BY_ID * np.array([candidate.note_id in reading.ids for candidate in candidates])

    def best(self, eligible: Mapping[str, bool], limit: int, besides: Collection[str] = ()) -> list[Scored]:
        """The best part of each of the best eligible notes, and of those `besides`. The others only lend context."""
        scores = self._table.sum(axis=1) + self._named
        best: dict[str, Scored] = {}
        for row in np.argsort(-scores, kind="stable").tolist():
            candidate = self._candidates[row]
            note_id = candidate.note_id
            if note_id not in best and (note_id in besides or (limit > 0 and eligible[note_id])):
                signals = dict(zip(WEIGHTS, self._table[row].tolist(), strict=True))
                signals["id"] = float(self._named[row])
                leads = sorted(self._leads.get(note_id, {}).values(), key=lambda lead: -signals[lead.kind])
                coverage = float(self.matches.coverage[row])
                best[note_id] = Scored(candidate, float(scores[row]), signals, coverage, leads)
                limit -= eligible[note_id]
        return list(best.values())

    def _led(self, kind: str) -> Column:
        leads = (self._leads.get(candidate.note_id, {}).get(kind) for candidate in self._candidates)
        return np.array([lead.strength if lead else 0.0 for lead in leads])


def _strongest(leads: Sequence[Lead]) -> dict[str, dict[str, Lead]]:
    """By note and kind."""
    found: dict[str, dict[str, Lead]] = defaultdict(dict)
    for lead in sorted(leads, key=lambda lead: lead.strength):
        if lead.kind in WEIGHTS:
            found[lead.note_id][lead.kind] = lead
    return found


def _asked(candidate: Candidate, relations: Mapping[str, float]) -> float:
    return max(relations.get(fact.relation, 0.0) for fact in candidate.stated)


def _by_or_about(candidates: Sequence[Candidate], speakers: Mapping[str, str]) -> Column:
    """Talk about a person counts like their own words. "Thanks, Ana!" is not about her."""
    if not speakers:
        return np.zeros(len(candidates))
    about = re.compile(
        "|".join(
            re.escape(name) + "(?![，！。,!])"
            if is_unspaced(name)
            else as_word(name) + r"(?:['’]s| (?!i\b)\w|[^ -~])"
            for name in speakers.values()
        ),
        re.IGNORECASE | re.ASCII,
    )
    return np.array([c.speaker in speakers or bool(about.search(c.content)) for c in candidates], float)


def _headed(candidates: Sequence[Candidate], reading: Reading) -> Column:
    """Under a heading that the query names, and not just as part of a longer one."""
    headings = {candidate.heading for candidate in candidates if candidate.heading}
    named = headings and headings & reading.names
    whole = {heading for heading in named if sum(heading in other for other in named) == 1}
    return np.array([candidate.heading in whole for candidate in candidates], float)


def _dates(candidates: Sequence[Candidate], spans: Sequence[Span]) -> Column:
    """Written on a date that the query names, in the week after it, or about it."""
    if not spans:
        return np.zeros(len(candidates))
    named = {f"@{term}" for span in spans for term in span.terms()}

    def fit(candidate: Candidate) -> float:
        day = candidate.time.date()
        after = [(day - span.last).days for span in spans if span.first <= day]
        written = max((1.0 if days <= 0 else SOON_AFTER_SHARE * (days <= 7) for days in after), default=0.0)
        return written + NAMED_DATE_SHARE * (not named.isdisjoint(candidate.own_terms))

    return np.array(list(map(fit, candidates)))


def _answer_kind(candidates: Sequence[Candidate], reading: Reading) -> Column:
    """It holds a date or a number, and the query asks for one."""
    wanted = ["date"] * reading.wants_time + ["number"] * reading.wants_number
    return np.array([any(name in candidate.traits for name in wanted) for candidate in candidates], float)


def _exact_tokens(candidates: Sequence[Candidate], asked: list[str]) -> Column:
    """Whoever types 2.4.1 or config.yaml means just that. Each such token counts by its share of the query."""
    shares = {term: (term.count(".") + 2) / len(asked) for term in asked if "." in term}
    if not shares:
        return np.zeros(len(candidates))
    return np.minimum(1, [sum(shares[term] for term in shares.keys() & c.terms.split()) for c in candidates])


def _substance(candidates: Sequence[Candidate]) -> Column:
    """Whether a turn is likely to tell something, whatever the query."""
    # Two of its terms are its date.
    lengths = np.log(np.clip([len(candidate.own_terms) - 2 for candidate in candidates], 1, 40))
    signs = [
        OPENING * (c.position == 1) + sum(SUBSTANCE.get(name, 0.0) for name in c.traits.split())
        for c in candidates
    ]
    return np.asarray(LENGTH * lengths + signs)


def _freshness(candidates: Sequence[Candidate], decay: Decay, now: datetime) -> Column:
    def days_since(moment: datetime) -> float:
        return (now - moment).total_seconds() / SECONDS_PER_DAY

    return np.array(
        [
            decay.factor(
                c.type,
                0.0 if c.pinned else days_since(c.last_said),
                c.hits,
                days_since(c.last_hit_at) if c.last_hit_at else math.inf,
            )
            for c in candidates
        ]
    )
