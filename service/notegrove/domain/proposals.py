"""Facts as a reader proposes them, before code has decided who is meant and what may stand."""

from dataclasses import dataclass
from typing import TypeVar

SAME_AS = "same_as"
PERSON = "Person"
EITHER_WAY = frozenset({"has_partner", "has_sibling"})
LEAD_CHARACTERS = 12

_Side = TypeVar("_Side")


def orders(source: _Side, relation: str, target: _Side) -> list[tuple[_Side, _Side]]:
    """The ways round in which this fact may stand."""
    return [(source, target), (target, source)] if relation in EITHER_WAY else [(source, target)]


def lead(text: str, start: int) -> str:
    return text[max(0, start - LEAD_CHARACTERS) : start]


@dataclass(frozen=True)
class End:
    """One end of a fact, in the words of the text."""

    words: str
    type: str | None
    lead: str = ""
    """The few characters before the words, which tell "my sister" from a name."""
    note_id: str | None = None
    """The note that holds the words, if that is not the one that states the fact."""


SPEAKER = End("", PERSON)


@dataclass(frozen=True)
class Proposal:
    source: End | None
    relation: str
    target: End | None
    """An ending may leave one end unnamed, as "I quit" does."""
    quote: str
    confidence: float
    ended: bool = False
    also: bool = False
    """It holds beside others of its kind, as a second job does."""


@dataclass(frozen=True)
class Tie:
    """A fact that the graph holds."""

    source: str
    source_type: str | None
    relation: str
    target: str
    target_type: str | None
    quote: str | None
    note_id: str
    begun: bool = True
    """False if it only began after the note in hand."""
