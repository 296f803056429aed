"""Scores the candidates of one search. A score is a sum of named signals; docs/retrieval.md has each."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from notegrove.domain.candidates import Candidate, Lead, Scored
from notegrove.domain.decay import SECONDS_PER_DAY, Decay
from notegrove.domain.intent import Intent
from notegrove.domain.matching import Column, Matches, as_word, named_speakers, trait
from notegrove.language.reading import Reading
from notegrove.language.text import is_unspaced, terms

# Fitted by `benchmarks.signals`, so that a point more means about e times the odds of being wanted.
WEIGHTS = {
    "meaning": 1.8,
    "words": 3.0,
    "words_nearby": 3.0,
    "answers_question": 0.5,
    "meaning_nearby": 0.3,
    "session": 1.5,
    "lsession": -0.5,
    "subject": 1.8,
    "heading": 2.5,
    "date": 3.2,
    "soon_after_date": 0.8,
    "names_date": 1.1,
    "gives_time": 1.5,
    "gives_number": 1.0,
    "opening": 0.8,
    "names": 0.4,
    "dated": 0.2,
    "length": 0.1,
    "asks": -0.4,
    "addresses": -0.3,
    "states": 0.2,
    "role": -3.0,
    "standing": 5.0,
    "bridge": 4.0,
    "fact": 2.5,
    "fact_kind": 1.5,
    "freshness": 0.6,
    "exact_token": 10.0,
}
# More than all other signals can add up to, so it is not among the fitted weights.
NAMED_BY_ID = 50.0
STANDALONE = {"opening": 0.5, "names": 0.3, "dated": 0.3, "length": 2.7, "asks": 0.0, "addresses": 0.0}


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
        columns = self.matches.columns() | _answer_kinds(candidates, reading) | _substance(candidates)
        columns |= {
            "lsession": columns["session"] * intent.list,
            "subject": _by_or_about(candidates, self.speakers),
            "heading": _headed(candidates, reading),
            "role": np.array([c.role != "user" for c in candidates]) * (1 - 1.5 * intent.assistant),
            "standing": np.array([max(0.0, c.standing) for c in candidates]) * intent.request,
            "bridge": self._led("bridge"),
            "fact": self._led("fact"),
            "fact_kind": np.array([_asked(c, question.relations) if c.stated else 0.0 for c in candidates]),
            "states": np.array([bool(c.stated) for c in candidates], float),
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


def _answer_kinds(candidates: Sequence[Candidate], reading: Reading) -> dict[str, Column]:
    """Whether each candidate has the date and the kind of answer that the query asks for."""
    nothing = np.zeros(len(candidates))
    columns = dict.fromkeys(("date", "soon_after_date", "names_date"), nothing)
    columns["gives_time"] = trait(candidates, "date") if reading.wants_time else nothing
    columns["gives_number"] = trait(candidates, "number") if reading.wants_number else nothing
    if spans := reading.dates:
        days = [candidate.time.date() for candidate in candidates]
        week = timedelta(7)
        named = {f"@{term}" for span in spans for term in span.terms()}
        columns["date"] = np.array([any(s.first <= day <= s.last for s in spans) for day in days], float)
        columns["soon_after_date"] = np.array(
            [any(timedelta(0) < day - s.last <= week for s in spans) for day in days], float
        )
        columns["names_date"] = np.array([not named.isdisjoint(c.own_terms) for c in candidates], float)
    return columns


def _exact_tokens(candidates: Sequence[Candidate], asked: list[str]) -> Column:
    """Whoever types 2.4.1 or config.yaml means just that. Each such token counts by its share of the query."""
    shares = {term: (term.count(".") + 2) / len(asked) for term in asked if "." in term}
    if not shares:
        return np.zeros(len(candidates))
    return np.minimum(1, [sum(shares[term] for term in shares.keys() & c.terms.split()) for c in candidates])


def _substance(candidates: Sequence[Candidate]) -> dict[str, Column]:
    """Whether a turn is likely to tell something, whatever the query."""
    positions = np.array([candidate.position for candidate in candidates])
    columns = {
        "opening": (positions == 1).astype(float),
        "names": trait(candidates, "name"),
        "dated": trait(candidates, "date"),
        "length": np.log(np.clip([len(c.own_terms) - 2 for c in candidates], 1, 40)),
        "asks": trait(candidates, "asks"),
        "addresses": trait(candidates, "addresses"),
    }
    return {name: np.where(positions > 0, values, STANDALONE[name]) for name, values in columns.items()}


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
