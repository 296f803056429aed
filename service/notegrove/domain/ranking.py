"""Scores the candidates of one search. A score is a sum of named signals; docs/retrieval.md has each."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from notegrove.domain.decay import SECONDS_PER_DAY, Decay
from notegrove.domain.indexing import GENERATED_MARK
from notegrove.language.reading import Reading
from notegrove.language.text import fold, is_unspaced, terms

Column = NDArray[np.float64]

WEIGHTS = {
    "meaning": 1.6,
    "words": 0.55,
    "words_nearby": 3.7,
    "exact_token": 10.0,
    "meaning_nearby": 0.16,
    "answers_question": 0.58,
    "session": 2.3,
    "link": 0.3,
    "speaker": 1.76,
    "date": 3.2,
    "soon_after_date": 0.8,
    "names_date": 1.1,
    "gives_time": 1.8,
    "gives_number": 1.0,
    "opening": 1.1,
    "names": 0.6,
    "length": 0.27,
    "asks": -0.5,
    "addresses": -0.44,
    "freshness": 0.6,
    "outdated": -2.0,
}
# More than all other signals can add up to, so it is not among the fitted weights.
NAMED_BY_ID = 50.0
# How much a term counts when it stands in a turn this many places away.
NEARBY_TERM_SHARE = {-1: 0.6, 1: 0.6, -2: 0.6, 2: 0.4}
GENERATED_TERM_SHARE = 0.3
# Term rarity is judged among the candidates, as if they came from a collection of this size. Lucene's own
# statistics would let one namespace's notes change another's order.
NOMINAL_NOTES = 500
# Similarity this far below the best, on the embedder's scale, lends nothing to a neighbour.
LENDING_RANGE = 1.2
# A note that is no turn has nothing around it, and is scored as an ordinary turn would be.
STANDALONE = {"opening": 0.5, "names": 0.3, "length": 2.7, "asks": 0.0, "addresses": 0.0}


@dataclass(slots=True)
class Candidate:
    """A note, or one part of a long note."""

    note_id: str
    similarity: float
    """On the embedder's scale."""
    terms: str
    traits: str
    content: str
    time: datetime
    speaker: str = ""
    session: str = ""
    position: int = 0
    type: str = ""
    pinned: bool = False
    hits: int = 0
    last_hit_at: datetime | None = None
    span: tuple[int, int] | None = None
    repeated_at: datetime | None = None
    facts: int = 0
    ended_facts: int = 0
    linked_from: list[str] = field(default_factory=list)

    @property
    def last_said(self) -> datetime:
        return max(self.time, self.repeated_at) if self.repeated_at else self.time


@dataclass(slots=True)
class Scored:
    candidate: Candidate
    score: float
    signals: dict[str, float]
    coverage: float
    """The share of the query's words, by rarity, that it holds."""


def rank(
    candidates: Sequence[Candidate],
    reading: Reading,
    decay: Decay,
    now: datetime,
    eligible: Mapping[str, bool],
    limit: int,
) -> list[Scored]:
    """The best part of each eligible note, best first. The other candidates only lend context."""
    if not candidates:
        return []
    speakers = named_speakers({candidate.speaker for candidate in candidates}, reading.text)
    columns, coverage = _relevance(candidates, reading, speakers)
    columns |= _fit_to_query(candidates, reading, speakers) | _substance(candidates)
    columns["freshness"] = _freshness(candidates, decay, now)
    table = np.column_stack([columns[name] * weight for name, weight in WEIGHTS.items()])
    named = NAMED_BY_ID * np.array([candidate.note_id in reading.ids for candidate in candidates])
    scores = table.sum(axis=1) + named
    best: dict[str, Scored] = {}
    for row in np.argsort(-scores, kind="stable").tolist():
        candidate = candidates[row]
        if eligible[candidate.note_id] and candidate.note_id not in best:
            signals = dict(zip(WEIGHTS, table[row].tolist(), strict=True)) | {"id": float(named[row])}
            best[candidate.note_id] = Scored(candidate, float(scores[row]), signals, float(coverage[row]))
            if len(best) == limit:
                break
    return list(best.values())


def named_speakers(speakers: set[str], query: str) -> dict[str, str]:
    """The speakers whom the query names, in full or by first name, each with the name that it used."""
    named = {}
    for speaker in filter(None, speakers):
        whole = fold(speaker)
        for name in (whole, *whole.split()[:1]):
            if (
                name in query
                and terms(name)
                and (is_unspaced(name) or re.search(_word(name), query, re.ASCII))
            ):
                named[speaker] = name
                break
    return named


def _word(name: str) -> str:
    return rf"(?<!\w){re.escape(name)}(?!\w)"


def _relevance(
    candidates: Sequence[Candidate], reading: Reading, speakers: Mapping[str, str]
) -> tuple[dict[str, Column], Column]:
    """How well each candidate, and what surrounds it, matches the query."""
    names = {term for name in speakers.values() for term in terms(name)}
    matches = _term_matches(
        candidates, [term for term in reading.terms if term not in names] or reading.terms
    )
    holders = (matches > 0).sum(axis=0)
    rarity = np.log1p(NOMINAL_NOTES / (np.maximum(holders, 1) + 0.5))
    words = matches @ rarity
    # Between the best match and a match of every word, so that one stray word cannot look perfect.
    full = math.sqrt(words.max() * min(rarity.sum(), 4 * words.max())) or 1.0
    meaning = np.array([candidate.similarity for candidate in candidates])
    closeness = np.maximum(0, 1 + (meaning - meaning.max()) / LENDING_RANGE)
    strength = closeness + 0.6 * words / full

    turn_at, note_at, session_best = {}, {}, {}
    for row in np.argsort(strength).tolist():
        candidate = candidates[row]
        note_at[candidate.note_id] = row
        if candidate.position:
            turn_at[candidate.session, candidate.position] = row
            session_best[candidate.session] = strength[row]

    def neighbour(values: Column, offset: int) -> Column:
        padded = np.concatenate([values, np.zeros_like(values[:1])])
        return np.take(padded, rows_at[offset], axis=0)

    rows_at = {
        offset: np.array(
            [turn_at.get((c.session, c.position + offset), -1) if c.position else -1 for c in candidates]
        )
        for offset in NEARBY_TERM_SHARE
    }
    question = _trait(candidates, "question")
    lent = [share * neighbour(matches, offset) for offset, share in NEARBY_TERM_SHARE.items()]
    window = np.maximum.reduce([matches, neighbour(matches * question[:, None], -1), *lent])
    around = 4 * sum(neighbour(closeness, offset) for offset in (-2, -1, 1))
    is_turn = np.array([candidate.position > 0 for candidate in candidates])
    columns = {
        "meaning": meaning,
        "words": words / full,
        "words_nearby": window @ rarity / full,
        "meaning_nearby": np.where(is_turn, around, 4 * closeness),
        "answers_question": neighbour(strength * question, -1),
        "session": np.where(is_turn, [session_best.get(c.session, 0.0) for c in candidates], strength),
        # A link counts as much as its origin matches, and only for a note that is itself near the query.
        "link": closeness
        * [
            max((strength[note_at[at]] for at in c.linked_from if at in note_at), default=0.0)
            if c.linked_from
            else 0.0
            for c in candidates
        ],
    }
    return columns, np.minimum(matches, 1) @ rarity / (rarity.sum() or 1.0)


def _term_matches(candidates: Sequence[Candidate], wanted: list[str]) -> Column:
    """BM25's saturated term frequency: a row for each candidate, and a column for each term."""
    column_of = {term: column for column, term in enumerate(wanted)}
    asked = set(wanted)
    counts = np.zeros((len(candidates), len(wanted)))
    lengths = np.empty(len(candidates))
    for row, candidate in enumerate(candidates):
        own, _, generated = candidate.terms.partition(GENERATED_MARK)
        held = own.split()
        lengths[row] = len(held)
        for term in asked.intersection(held):
            counts[row, column_of[term]] = held.count(term)
        for term in asked.intersection(generated.split()) if generated else ():
            counts[row, column_of[term]] = GENERATED_TERM_SHARE
    damping = 1.2 * (0.7 + 0.3 * lengths / (lengths.mean() or 1.0))
    return 2.2 * counts / (counts + damping[:, None])


def _fit_to_query(
    candidates: Sequence[Candidate], reading: Reading, speakers: Mapping[str, str]
) -> dict[str, Column]:
    """Whether each candidate has the person, the date and the kind of answer that the query asks for."""
    nothing = np.zeros(len(candidates))
    columns = dict.fromkeys(("speaker", "date", "soon_after_date", "names_date"), nothing)
    columns["exact_token"] = _exact_tokens(candidates, reading.terms)
    columns["gives_time"] = _trait(candidates, "date") if reading.wants_time else nothing
    columns["gives_number"] = _trait(candidates, "number") if reading.wants_number else nothing
    columns["outdated"] = np.array(
        [0 < c.facts == c.ended_facts and not reading.looks_back for c in candidates], float
    )
    if speakers:
        # Talk about a person counts like their own words. "Thanks, Ana!" is not about her.
        about = re.compile(
            "|".join(
                re.escape(name) + "(?![，！。,!])"
                if is_unspaced(name)
                else _word(name) + r"(?:['’]s| (?!i\b)\w|[^ -~])"
                for name in speakers.values()
            ),
            re.IGNORECASE | re.ASCII,
        )
        columns["speaker"] = np.array(
            [c.speaker in speakers or bool(about.search(c.content)) for c in candidates], float
        )
    if spans := reading.dates:
        days = [candidate.time.date() for candidate in candidates]
        week = timedelta(7)
        named = {f"@{term}" for span in spans for term in span.terms()}
        columns["date"] = np.array([any(s.first <= day <= s.last for s in spans) for day in days], float)
        columns["soon_after_date"] = np.array(
            [any(timedelta(0) < day - s.last <= week for s in spans) for day in days], float
        )
        columns["names_date"] = np.array([not named.isdisjoint(c.terms.split()) for c in candidates], float)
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
    asks = _trait(candidates, "asks")
    lengths = [candidate.terms.partition(GENERATED_MARK)[0].count(" ") - 1 for candidate in candidates]
    columns = {
        "opening": (positions == 1).astype(float),
        "names": _trait(candidates, "name"),
        "length": np.log(np.clip(lengths, 1, 40)),
        "asks": asks,
        "addresses": _trait(candidates, "addresses"),
    }
    return {name: np.where(positions > 0, values, STANDALONE[name]) for name, values in columns.items()}


def _trait(candidates: Sequence[Candidate], trait: str) -> Column:
    return np.array([trait in candidate.traits for candidate in candidates], float)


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
