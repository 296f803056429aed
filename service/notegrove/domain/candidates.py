"""What a search has fetched, and how the graph led to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Literal, NamedTuple

from notegrove.contract.graph import Edge
from notegrove.domain.indexing import GENERATED_MARK

LONGEST_KEPT = 1_000


def _split(terms: str) -> tuple[tuple[str, ...], frozenset[str], frozenset[str]]:
    own, _, generated = (part.split() for part in terms.partition(GENERATED_MARK))
    return tuple(own), frozenset(own), frozenset(generated)


# The searches of one conversation meet the same notes again and again.
_split_lately = lru_cache(maxsize=2_048)(_split)


class Stated(NamedTuple):
    """What a note says of one fact."""

    source: str
    relation: str
    target: str
    has_ended: bool
    quote: str | None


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
    role: str = "user"
    heading: str = ""
    made_by: str = ""
    is_extract: bool = False
    """It is an event that was made without an LLM, and so only repeats what turns say."""
    namespace: str = ""
    source: str = ""
    last_hit_at: datetime | None = None
    span: tuple[int, int] | None = None
    repeated_at: datetime | None = None
    stated: Sequence[Stated] = ()
    superseded: bool = False
    is_replaced: bool = False
    """A later note that the search found has probably made it out of date."""
    standing: float = 0.0
    """How much it is like the lasting things that bear on the request."""
    answering: float | None = None
    """How much it is like a new answer to the question, if that was measured."""
    own_terms: Sequence[str] = field(init=False)
    held: frozenset[str] = field(init=False)
    generated_terms: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        split = _split_lately if len(self.terms) < LONGEST_KEPT else _split
        self.own_terms, self.held, self.generated_terms = split(self.terms)

    @property
    def is_own_word(self) -> bool:
        """A person said it, and it has not been superseded."""
        return self.role == "user" and not (self.made_by or self.superseded)

    @property
    def last_said(self) -> datetime:
        return max(self.time, self.repeated_at) if self.repeated_at else self.time

    @property
    def ended(self) -> list[Stated]:
        return [fact for fact in self.stated if fact.has_ended]


@dataclass(frozen=True, slots=True)
class Lead:
    """One way through the graph to a note."""

    kind: Literal["bridge", "fact", "change"]
    note_id: str
    strength: float
    """From 0 to about 1. For a change, the chance that the note replaces its origin."""
    edge: str = "STATES"
    origin: str | None = None
    """The note that it starts from. A chain of facts starts from the query."""
    entity: str | None = None
    facts: tuple[Edge, ...] = ()


@dataclass(slots=True)
class Scored:
    candidate: Candidate
    score: float
    signals: dict[str, float]
    coverage: float
    """The share of the query's words, by rarity, that it holds."""
    leads: list[Lead] = field(default_factory=list)
    """Those that count towards its score, the one that counts most first."""
    stands_for: "Scored | None" = None
    """The superseded note that matched, and which is no hit itself."""
    replaced_by: str | None = None
    """A later note that gives the likelier answer."""

    def add(self, signal: str, value: float) -> None:
        self.signals[signal] = self.signals.get(signal, 0.0) + value
        self.score += value
