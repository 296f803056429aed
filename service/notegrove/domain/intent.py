"""What a query is after, by linear models on its vector and its words. `providers/intent` fits them."""

import math
import zlib
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from notegrove.language.reading import Reading
from notegrove.language.text import is_unspaced, words

Array = NDArray[np.float32]

WORD_SLOTS = 8192
# What was said last matters most in a long query.
READ_CHARACTERS = 600
# Only requests and questions about the present have terms to expect.
LEAST_EXPECTING, MOST_EXPECTED = 0.15, 400
# A query with more terms is, more and more, taken for a dialogue.
FOCUSED_TERMS = 50


@dataclass(frozen=True)
class Direction:
    """A way to point in the embedder's space, with a scale for the cosines along it."""

    vector: Array
    zero: float
    one: float

    def of(self, cosine: float) -> float:
        return (cosine - self.zero) / (self.one - self.zero)


@dataclass(frozen=True)
class Intent:
    """The chance of each kind of query. They add up to 1."""

    fact: float = 0.0
    """It asks what holds now."""
    past: float = 0.0
    list: float = 0.0
    assistant: float = 0.0
    """It asks what the assistant said."""
    request: float = 0.0
    general: float = 0.0
    """It asks for common knowledge."""
    smalltalk: float = 0.0
    lookup: float = 0.0
    """It is a few keywords."""
    dialogue: float = 0.0
    """It is so long that a date, a question or a wish is only one thing of many in it."""
    relations: Mapping[str, float] = field(default_factory=dict)
    """The chance that facts of each type are needed."""
    standing: Direction | None = None
    """Towards the lasting things that bear on it, which have 1. A passing remark on its topic has 0."""
    expected: Mapping[str, float] = field(default_factory=dict)
    """The terms that the notes which such queries need tend to have, the most telling first."""
    answering: Direction | None = None
    """Towards the notes that answer such a question, and most of all by telling of a change. They have 1."""
    change_wording: Array | None = None

    def tells_of_change(self, text: str) -> float:
        """By its words, as log odds."""
        return 0.0 if self.change_wording is None else float(_by_words(self.change_wording, text))

    @cached_property
    def _expected_terms(self) -> frozenset[str]:
        return frozenset(self.expected)

    def expectation(self, held: Set[str]) -> float:
        # A long note has some of them by chance.
        return sum(self.expected[term] for term in held & self._expected_terms) / math.sqrt(len(held) + 10)


# With no model, a query may be about anything.
UNKNOWN_INTENT = Intent(fact=0.2, past=0.2, assistant=0.2, lookup=0.4)


@dataclass(frozen=True)
class IntentModel:
    kinds: list[str]
    relations: list[str]
    vocabulary: list[str]
    weights: Array
    """A row for each dimension, each word slot and the bias, and a column for each kind and relation."""
    bearing: Array
    """From a request's vector, with a 1 appended, to where the memories that bear on it lie. The last two
    columns give the scale along that direction."""
    answering: Array
    """The same from a question to its answers."""
    topics: Array
    topic_terms: Array
    """The product of these two leads from a vector, with a 1 appended, to the weight of each term."""
    change_wording: Array

    @property
    def dimensions(self) -> int:
        return len(self.bearing) - 1

    def read(self, reading: Reading, vector: Array) -> Intent:
        by_words = _by_words(self.weights[len(vector) :], reading.text)
        scores = vector @ self.weights[: len(vector)] + by_words + self.weights[-1]
        odds = np.exp(scores[: len(self.kinds)] - scores[: len(self.kinds)].max())
        chances = 1 / (1 + np.exp(-scores[len(self.kinds) :]))
        extended = np.append(vector, np.float32(1))
        focus = (FOCUSED_TERMS / max(FOCUSED_TERMS, len(reading.terms))) ** 2
        kinds = dict(zip(self.kinds, (odds / odds.sum()).tolist(), strict=True))
        # Thanks ask for nothing, however long they are.
        kinds = {kind: chance * (1 if kind == "smalltalk" else focus) for kind, chance in kinds.items()}
        expects = kinds["request"] + kinds["fact"] >= LEAST_EXPECTING
        return Intent(
            **kinds,
            dialogue=max(0.0, 1 - sum(kinds.values())),
            relations=dict(zip(self.relations, chances.tolist(), strict=True)),
            standing=_direction(extended @ self.bearing),
            expected=self._expected(extended @ self.topics @ self.topic_terms) if expects else {},
            answering=_direction(extended @ self.answering),
            change_wording=self.change_wording,
        )

    def _expected(self, weights: Array) -> dict[str, float]:
        best = np.argpartition(-weights, min(MOST_EXPECTED, len(weights) - 1))[:MOST_EXPECTED]
        best = best[np.argsort(-weights[best])]
        best = best[weights[best] > 0]
        return dict(zip(map(self.vocabulary.__getitem__, best.tolist()), weights[best].tolist(), strict=True))


def _by_words(weights: Array, text: str) -> Array:
    slots = word_slots(text)
    return np.asarray(weights[slots].sum(axis=0) / np.sqrt(len(slots) or 1))


def word_slots(query: str) -> NDArray[np.int64]:
    """Hashed words and pairs of them. Small words count too: vectors hardly tell "lived" from "lives"."""
    spelt = words(query[-READ_CHARACTERS:])
    pieces = [piece for word in spelt for piece in (word if is_unspaced(word) else word.split("'"))]
    found = {*pieces, *map(" ".join, pairwise(["^", *pieces, "$"]))}
    return np.array(list({zlib.crc32(each.encode()) % WORD_SLOTS for each in found}), np.int64)


def _direction(scaled: Array) -> Direction | None:
    vector, (zero, one) = scaled[:-2], scaled[-2:].tolist()
    length = float(np.linalg.norm(vector))
    return Direction(vector / length, zero / length, one / length) if length and one > zero else None
