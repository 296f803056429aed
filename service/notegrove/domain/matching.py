"""How well the candidates, and the turns around them, match the words and the meaning of a query."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from notegrove.domain.candidates import Candidate
from notegrove.language.text import fold, is_unspaced, terms

Column = NDArray[np.float64]
Numbers = NDArray[np.int64]

# How much a term counts when it stands in a turn this many places away.
NEARBY_TERM_SHARE = {-1: 0.6, 1: 0.6, -2: 0.6, 2: 0.4}
GENERATED_TERM_SHARE = 0.3
# What a question lends to the turn after it, beyond what any neighbour does.
ANSWER_SHARE = 0.4
# "Biscuit." means nothing by itself, so it takes nearly the meaning of its question.
# Three of its terms are its speaker and date.
BARE_TERMS, ANSWER_GAP = 6, 0.3
# Term rarity is judged among the candidates, as if they came from a collection of this size. Lucene's own
# statistics would let one namespace's notes change another's order.
NOMINAL_NOTES = 500
# Similarity this far below the best, on the embedder's scale, lends nothing to a neighbour.
LENDING_RANGE = 1.2
# So that the last open word, if it is a common one, does not look like the whole rest of the question.
LEAST_OPEN_RARITY = 4


class Matches:
    def __init__(self, wanted: list[str]) -> None:
        self._wanted = wanted
        self._candidates: list[Candidate] = []
        self._counts = np.zeros((0, len(wanted)))
        self._facts: Numbers = np.zeros((0, 5), np.int64)
        self._sessions: dict[str, int] = {}

    def add(self, fresh: Sequence[Candidate]) -> None:
        sessions = self._sessions
        facts = [
            (
                len(each.own_terms),
                each.role == "user",
                "question" in each.traits,
                sessions.setdefault(each.session, len(sessions)),
                each.position,
            )
            for each in fresh
        ]
        self._candidates += fresh
        self._facts = np.vstack([self._facts, np.array(facts, np.int64).reshape(-1, 5)])
        self._counts = counts = np.vstack([self._counts, _term_counts(fresh, self._wanted)])
        lengths, *_, positions = self._facts.T
        self.is_turn = positions > 0
        # BM25's saturated term frequency.
        damping = 1.2 * (0.7 + 0.3 * lengths / (lengths.mean() or 1.0))
        self._frequency: Column = 2.2 * counts / (counts + damping[:, None])
        self._rarity = np.log1p(NOMINAL_NOTES / (np.maximum((counts > 0).sum(axis=0), 1) + 0.5))
        self.coverage: Column = np.minimum(self._frequency, 1) @ self._rarity / (self._rarity.sum() or 1.0)

    def left_open_by(self, candidate: Candidate) -> list[tuple[str, float]]:
        """The query's terms that it lacks, each with its share of what is still to be found."""
        pairs = zip(self._wanted, self._rarity.tolist(), strict=True)
        lacking = [(term, rarity) for term, rarity in pairs if term not in candidate.held]
        total = LEAST_OPEN_RARITY + sum(rarity for _, rarity in lacking)
        return [(term, rarity / total) for term, rarity in lacking]

    def columns(self) -> dict[str, Column]:
        candidates, rarity = self._candidates, self._rarity
        words = self._frequency @ rarity
        # Between the best match and a match of every word, so that one stray word cannot look perfect.
        full = math.sqrt(words.max() * min(rarity.sum(), 4 * words.max())) or 1.0
        meaning = np.array([candidate.similarity for candidate in candidates])
        closeness = np.maximum(0, 1 + (meaning - meaning.max()) / LENDING_RANGE)
        strength = closeness + 0.6 * words / full

        lengths, is_user, question, sessions, positions = self._facts.T
        rows_at = _rows_at(sessions, positions, strength)

        def neighbour(values: Column, offset: int) -> Column:
            return np.concatenate([values, np.zeros_like(values[:1])]).take(rows_at[offset], axis=0)

        # A program's long turns hold every word of their topic, so only its questions lend any.
        lendable = self._frequency * is_user[:, None]
        lent = [share * neighbour(lendable, offset) for offset, share in NEARBY_TERM_SHARE.items()]
        asked = neighbour(self._frequency * question[:, None], -1)
        window = np.maximum.reduce([self._frequency, asked, *lent]) @ rarity
        best = np.zeros(len(self._sessions))
        np.maximum.at(best, sessions, strength * self.is_turn)
        around = sum(neighbour(closeness, offset) for offset in (-2, -1, 1))
        around += ANSWER_SHARE * neighbour(strength * question, -1)
        is_bare_answer = (lengths <= BARE_TERMS) & (neighbour(question * 1.0, -1) > 0)
        return {
            "meaning": np.where(
                is_bare_answer, np.maximum(meaning, neighbour(meaning, -1) - ANSWER_GAP), meaning
            ),
            "words": words / full,
            "words_nearby": (window - words) / full,
            "session": (best[sessions] - best.max()) * self.is_turn,
            # A note that is no turn stands in for its own neighbours.
            "meaning_nearby": np.where(self.is_turn, around, closeness),
        }


def _rows_at(sessions: Numbers, positions: Numbers, strength: Column) -> dict[int, Numbers]:
    """By offset, the row of each turn's neighbour, or -1. The strongest part stands for a long turn."""
    places = sessions * (positions.max() + 2 * max(NEARBY_TERM_SHARE) + 1) + positions
    order = np.lexsort((-strength, places))
    rows_at = {}
    for offset in NEARBY_TERM_SHARE:
        rows = order.take(np.searchsorted(places[order], places + offset), mode="clip")
        is_there = (places[rows] == places + offset) & (positions > 0) & (positions[rows] > 0)
        rows_at[offset] = np.where(is_there, rows, -1)
    return rows_at


def named_speakers(speakers: set[str], query: str) -> dict[str, str]:
    """The speakers whom the query names, in full or by first name, each with the name that it used."""
    named = {}
    for speaker in filter(None, speakers):
        whole = fold(speaker)
        for name in (whole, *whole.split()[:1]):
            if (
                name in query
                and terms(name)
                and (is_unspaced(name) or re.search(as_word(name), query, re.ASCII))
            ):
                named[speaker] = name
                break
    return named


def as_word(name: str) -> str:
    return rf"(?<!\w){re.escape(name)}(?!\w)"


def _term_counts(candidates: Sequence[Candidate], wanted: list[str]) -> Column:
    """A row for each candidate, and a column for each term."""
    column_of = {term: column for column, term in enumerate(wanted)}
    asked = set(wanted)
    counts = np.zeros((len(candidates), len(wanted)))
    for row, candidate in enumerate(candidates):
        for term in asked & candidate.held:
            counts[row, column_of[term]] = candidate.own_terms.count(term)
        for term in asked & candidate.generated_terms:
            counts[row, column_of[term]] = GENERATED_TERM_SHARE
    return counts
