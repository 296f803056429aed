"""How well the candidates, and the turns around them, match the words and the meaning of a query."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from notegrove.domain.candidates import Candidate
from notegrove.domain.indexing import GENERATED_MARK
from notegrove.language.text import fold, is_unspaced, terms

Column = NDArray[np.float64]

# How much a term counts when it stands in a turn this many places away.
NEARBY_TERM_SHARE = {-1: 0.6, 1: 0.6, -2: 0.6, 2: 0.4}
GENERATED_TERM_SHARE = 0.3
# Term rarity is judged among the candidates, as if they came from a collection of this size. Lucene's own
# statistics would let one namespace's notes change another's order.
NOMINAL_NOTES = 500
# Similarity this far below the best, on the embedder's scale, lends nothing to a neighbour.
LENDING_RANGE = 1.2
# So that the last open word, if it is a common one, does not look like the whole rest of the question.
LEAST_OPEN_RARITY = 4


class Matches:
    def __init__(self, candidates: Sequence[Candidate], wanted: list[str]) -> None:
        self._candidates, self._wanted = candidates, wanted
        self._frequency = _term_frequencies(candidates, wanted)
        holders = (self._frequency > 0).sum(axis=0)
        self._rarity = np.log1p(NOMINAL_NOTES / (np.maximum(holders, 1) + 0.5))
        self.coverage: Column = np.minimum(self._frequency, 1) @ self._rarity / (self._rarity.sum() or 1.0)

    def left_open_by(self, candidate: Candidate) -> list[tuple[str, float]]:
        """The query's terms that it lacks, each with its share of what is still to be found."""
        held = set(candidate.own_terms)
        pairs = zip(self._wanted, self._rarity.tolist(), strict=True)
        lacking = [(term, rarity) for term, rarity in pairs if term not in held]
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

        turn_at, session_best = {}, {}
        for row in np.argsort(strength).tolist():
            if (candidate := candidates[row]).position:
                turn_at[candidate.session, candidate.position] = row
                session_best[candidate.session] = strength[row]
        rows_at = {
            offset: [
                turn_at.get((c.session, c.position + offset), -1) if c.position else -1 for c in candidates
            ]
            for offset in NEARBY_TERM_SHARE
        }

        def neighbour(values: Column, offset: int) -> Column:
            return np.take(np.concatenate([values, np.zeros_like(values[:1])]), rows_at[offset], axis=0)

        question = trait(candidates, "question")
        # A program's long turns hold every word of their topic, so only its questions lend any.
        lendable = self._frequency * np.array([[c.role == "user"] for c in candidates])
        lent = [share * neighbour(lendable, offset) for offset, share in NEARBY_TERM_SHARE.items()]
        asked = neighbour(self._frequency * question[:, None], -1)
        window = np.maximum.reduce([self._frequency, asked, *lent]) @ rarity
        is_turn = np.array([candidate.position > 0 for candidate in candidates])
        sessions = [session_best.get(candidate.session, 0.0) for candidate in candidates]
        return {
            "meaning": meaning,
            "words": words / full,
            "words_nearby": (window - words) / full,
            "answers_question": neighbour(strength * question, -1),
            # A note that is no turn is its own conversation.
            "session": np.where(is_turn, sessions, strength),
            "meaning_nearby": np.where(is_turn, sum(neighbour(closeness, o) for o in (-2, -1, 1)), closeness),
        }


def trait(candidates: Sequence[Candidate], name: str) -> Column:
    return np.array([name in candidate.traits for candidate in candidates], float)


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


def _term_frequencies(candidates: Sequence[Candidate], wanted: list[str]) -> Column:
    """BM25's saturated term frequency: a row for each candidate, and a column for each term."""
    column_of = {term: column for column, term in enumerate(wanted)}
    asked = set(wanted)
    counts = np.zeros((len(candidates), len(wanted)))
    for row, candidate in enumerate(candidates):
        for term in asked.intersection(candidate.own_terms):
            counts[row, column_of[term]] = candidate.own_terms.count(term)
        for term in asked.intersection(candidate.terms.partition(GENERATED_MARK)[2].split()):
            counts[row, column_of[term]] = GENERATED_TERM_SHARE
    lengths = np.array([len(candidate.own_terms) for candidate in candidates])
    damping = 1.2 * (0.7 + 0.3 * lengths / (lengths.mean() or 1.0))
    return np.asarray(2.2 * counts / (counts + damping[:, None]))
