"""What a query is after, by linear models on its vector and its words. `providers/intent` fits them."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from notegrove.language.text import is_unspaced, words

Array = NDArray[np.float32]

WORD_SLOTS = 8192
# What was said last matters most in a long query.
READ_CHARACTERS = 600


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
    relations: Mapping[str, float] = field(default_factory=dict)
    """The chance that facts of each type are needed."""
    standing: Direction | None = None
    """Towards the lasting things that bear on it, which have 1. A passing remark on its topic has 0."""
    change: Direction | None = None
    """Towards notes that tell of a change, which have 1. Others have 0."""


# With no model, a query may be about anything.
UNKNOWN_INTENT = Intent(fact=0.6, past=0.2, assistant=0.2)


@dataclass(frozen=True)
class IntentModel:
    kinds: list[str]
    relations: list[str]
    weights: Array
    """A row for each dimension, each word slot and the bias, and a column for each kind and relation."""
    bearing: Array
    """From a request's vector, with a 1 appended, to where the memories that bear on it lie."""
    bearing_scale: Array
    """The same input, to the products that a passing and a lasting memory have with that."""
    change: Array
    change_scale: Array

    def read(self, query: str, vector: Array) -> Intent:
        slots = word_slots(query)
        by_words = self.weights[len(vector) + slots].sum(axis=0) / np.sqrt(len(slots) or 1)
        scores = vector @ self.weights[: len(vector)] + by_words + self.weights[-1]
        odds = np.exp(scores[: len(self.kinds)] - scores[: len(self.kinds)].max())
        chances = 1 / (1 + np.exp(-scores[len(self.kinds) :]))
        extended = np.append(vector, np.float32(1))
        return Intent(
            **dict(zip(self.kinds, (odds / odds.sum()).tolist(), strict=True)),
            relations=dict(zip(self.relations, chances.tolist(), strict=True)),
            standing=_direction(extended @ self.bearing, extended @ self.bearing_scale),
            change=_direction(self.change, self.change_scale),
        )


def word_slots(query: str) -> NDArray[np.int64]:
    """Hashed words and pairs of them. Small words count too: vectors hardly tell "lived" from "lives"."""
    spelt = words(query[-READ_CHARACTERS:])
    pieces = [piece for word in spelt for piece in (word if is_unspaced(word) else word.split("'"))]
    found = {*pieces, *map(" ".join, pairwise(["^", *pieces, "$"]))}
    return np.unique(np.array([zlib.crc32(each.encode()) % WORD_SLOTS for each in found], np.int64))


def _direction(vector: Array, products: Array) -> Direction | None:
    length = float(np.linalg.norm(vector))
    zero, one = products.tolist()
    return Direction(vector / length, zero / length, one / length) if length and one > zero else None
