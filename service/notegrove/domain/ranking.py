"""Scores the candidates of one search. A score is a sum of named signals; docs/retrieval.md has each."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from notegrove.domain.candidates import Candidate, Lead, Scored
from notegrove.domain.decay import Decay
from notegrove.domain.intent import Intent
from notegrove.domain.matching import Column, Matches, named_speakers
from notegrove.domain.merits import merits
from notegrove.domain.question import Question
from notegrove.language.reading import Reading
from notegrove.language.text import terms

# Fitted by `benchmarks.signals`, so that a point more means about e times the odds of being wanted.
WEIGHTS = {
    "meaning": 2.25,
    "words": 1.3,
    "words_nearby": 0.8,
    "meaning_nearby": 0.45,
    "session": 4.4,
    "subject": 2.0,
    "date": 2.7,
    "answer_kind": 1.3,
    "substance": 0.6,
    "novelty": 2.4,
    "role": -3.4,
    "standing": 2.3,
    "expected": 7.3,
    "bridge": 4.1,
    "fact": 1.25,
    "freshness": 0.6,
    "exact_token": 10.0,
}
# The share of its weight that a signal has for most kinds of query, and for the others.
EMPHASIS: dict[str, tuple[float, dict[str, float]]] = {
    "meaning": (1, {"list": 1.5, "dialogue": 1.5}),
    # What bears on a request seldom shares its words.
    "words": (1, {"request": 0.4, "list": 1.35, "lookup": 3.5, "dialogue": 5.5}),
    "words_nearby": (1, {"request": 0.4}),
    # An event is told in one conversation. A list is gathered from many, and a fact is dropped in any.
    "session": (0, {"past": 1}),
    "date": (1, {"dialogue": 0}),
    "answer_kind": (1, {"dialogue": 0}),
    "substance": (1, {"request": 0}),
    "novelty": (0, {"list": 1}),
    "fact": (1, {"list": 1.6}),
    "standing": (0, {"request": 1}),
    "expected": (0, {"request": 1, "fact": 0.25}),
}
# A speaker's name outweighs the rest of a query's vector, and all that they said is near it. So words decide.
WITH_NAMED_SPEAKER = {"meaning": 0.5, "words": 2.35, "words_nearby": 4.3, "bridge": 0.5, "fact": 0.5}
NAMED_SPEAKER_SESSION = 0.5
# More than all other signals can add up to, so it is not among the fitted weights.
NAMED_BY_ID = 50.0
# A signal that weighs less for this kind of query is not worked out.
SLIGHT_SHARE = 0.03
STANDALONE_NOVELTY = 0.5
# A heading says more about a note's subject than its speaker does.
HEADING = 1.5
# In talk, names are shared by chance more often than in passages.
TURN_BRIDGE_SHARE = 0.4
# Of a fact of a needed type that no chain leads to.
UNREACHED_FACT_SHARE = 0.7


class Ranking:
    def __init__(self, candidates: Sequence[Candidate], question: Question, decay: Decay) -> None:
        self._reading = reading = question.reading
        self.speakers = named_speakers({candidate.speaker for candidate in candidates}, reading.text)
        self._weights = _weights(question.intent, bool(self.speakers))
        names = {term for name in self.speakers.values() for term in terms(name)}
        self.matches = Matches([term for term in reading.terms if term not in names] or reading.terms)
        self._merits = {
            name: merit
            for name, merit in merits(question, self.speakers, decay).items()
            if self._weights[name]
        }
        self._own: dict[str, list[float]] = {name: [] for name in self._merits}
        self._candidates: list[Candidate] = []
        self.update(candidates, [])

    def update(self, candidates: Sequence[Candidate], leads: Sequence[Lead]) -> None:
        """Takes in those candidates that are new, and scores all again."""
        known = set(map(id, self._candidates))
        fresh = [candidate for candidate in candidates if id(candidate) not in known]
        self._candidates += fresh
        self.matches.add(fresh)
        for name, merit in self._merits.items():
            self._own[name] += map(merit, fresh)
        self._leads = _strongest(leads)
        columns = self._columns()
        self._table = np.column_stack([columns[name] for name in WEIGHTS]) * list(self._weights.values())
        self._named = NAMED_BY_ID * np.array([each.note_id in self._reading.ids for each in self._candidates])

    def _columns(self) -> dict[str, Column]:
        candidates, is_turn = self._candidates, self.matches.is_turn
        columns = dict.fromkeys(WEIGHTS, np.zeros(len(candidates))) | self.matches.columns()
        columns |= {name: np.array(values, float) for name, values in self._own.items()}
        if self._weights["novelty"]:
            columns["novelty"] = np.where(is_turn, _novelty(candidates), STANDALONE_NOVELTY)
        return columns | {
            "subject": columns["subject"] + HEADING * _headed(candidates, self._reading),
            "bridge": self._led("bridge") * np.where(is_turn, TURN_BRIDGE_SHARE, 1),
            "fact": self._led("fact") + UNREACHED_FACT_SHARE * columns["fact"],
        }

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
        strengths = {note_id: own[kind].strength for note_id, own in self._leads.items() if kind in own}
        return np.array([strengths.get(candidate.note_id, 0.0) for candidate in self._candidates])


def _weights(intent: Intent, names_speaker: bool) -> dict[str, float]:
    def share(usual: float, others: dict[str, float]) -> float:
        mixed: float = usual + sum(getattr(intent, kind) * (own - usual) for kind, own in others.items())
        return mixed if mixed >= SLIGHT_SHARE else 0.0

    shares = {name: share(*EMPHASIS.get(name, (1, {}))) for name in WEIGHTS}
    if names_speaker:
        shares |= {name: shares[name] * factor for name, factor in WITH_NAMED_SPEAKER.items()}
        shares["session"] += NAMED_SPEAKER_SESSION * intent.fact
    return {name: weight * shares[name] for name, weight in WEIGHTS.items()}


def _strongest(leads: Sequence[Lead]) -> dict[str, dict[str, Lead]]:
    """By note and kind."""
    found: dict[str, dict[str, Lead]] = defaultdict(dict)
    for lead in sorted(leads, key=lambda lead: lead.strength):
        if lead.kind in WEIGHTS:
            found[lead.note_id][lead.kind] = lead
    return found


def _headed(candidates: Sequence[Candidate], reading: Reading) -> Column:
    """Under a heading that the query names, and not just as part of a longer one."""
    headings = {candidate.heading for candidate in candidates if candidate.heading}
    named = headings and headings & reading.names
    whole = {heading for heading in named if sum(heading in other for other in named) == 1}
    return np.array([candidate.heading in whole for candidate in candidates], float)


def _novelty(candidates: Sequence[Candidate]) -> Column:
    """The share of its terms that no earlier candidate has. News is told once, and then only talked about."""
    seen: set[str] = set()
    shares = [0.0] * len(candidates)
    order = [(candidate.time.timestamp(), candidate.position) for candidate in candidates]
    for row in sorted(range(len(candidates)), key=order.__getitem__):
        held, before = candidates[row].held, len(seen)
        seen |= held
        shares[row] = (len(seen) - before) / (len(held) + 3)
    return np.array(shares)
